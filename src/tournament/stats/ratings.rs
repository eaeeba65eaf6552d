//! Maximum-likelihood ratings for three or more players, in the Bradley-Terry model.

use std::f64::consts::LN_10;

use super::Z_95;

/// Elo points for each unit of the model's natural scale.
const ELO_SCALE: f64 = 400.0 / LN_10;

/// The games between two players. A draw is half a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeadToHead {
    pub players: [usize; 2],
    pub games: f64,
    /// The first player's points.
    pub points: f64,
}

#[derive(Debug)]
pub(crate) struct Ratings {
    /// Each player's Elo, with the mean at 0, and half the width of its 95% interval.
    pub players: Vec<(f64, f64)>,
    /// Whether every pairing was given one more draw, because some players lost no point to the
    /// rest and so had no finite rating.
    pub has_added_draws: bool,
}

/// For each player, the lowest-numbered player to whom a chain of these pairings links it.
pub(crate) fn player_groups(players: usize, pairs: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    let mut groups: Vec<_> = (0..players).collect();
    for pair in pairs {
        let [a, b] = pair.map(|player| groups[player]);
        for group in groups.iter_mut().filter(|group| **group == a.max(b)) {
            *group = a.min(b);
        }
    }
    groups
}

/// Adds pairings of no games, where some players would otherwise have no link to the first.
pub(crate) fn connect_players(players: usize, pairings: &mut Vec<HeadToHead>) {
    let groups = player_groups(players, pairings.iter().map(|pairing| pairing.players));
    let leaders = (1..players).filter(|&player| groups[player] == player);
    pairings.extend(leaders.map(|player| HeadToHead {
        players: [0, player],
        games: 0.0,
        points: 0.0,
    }));
}

/// Fits the ratings. The pairings must link all of the players, even if some have no games.
pub(crate) fn ratings(players: usize, pairings: &[HeadToHead]) -> Ratings {
    const MAX_STEPS: usize = 200;
    let has_added_draws = !has_finite_ratings(players, pairings);
    let mut pairings = pairings.to_vec();
    for pairing in pairings.iter_mut().filter(|_| has_added_draws) {
        pairing.games += 1.0;
        pairing.points += 0.5;
    }
    let mut strengths = vec![0.0; players];
    let mut variances = Vec::new();
    for _ in 0..MAX_STEPS {
        let step;
        (step, variances) = newton_step(&strengths, &pairings);
        let longest = step.iter().fold(0.0, |most, x| x.abs().max(most));
        // Far from the maximum a whole step can overshoot.
        let damping = longest.max(1.0);
        (strengths.iter_mut().zip(step)).for_each(|(strength, step)| *strength += step / damping);
        if longest < 1e-9 {
            break;
        }
    }
    let in_elo = |(x, variance): (f64, f64)| (ELO_SCALE * x, ELO_SCALE * Z_95 * variance.sqrt());
    let players = strengths.into_iter().zip(variances).map(in_elo).collect();
    Ratings {
        players,
        has_added_draws,
    }
}

/// Whether a chain of points taken leads from every player to every other.
fn has_finite_ratings(players: usize, pairings: &[HeadToHead]) -> bool {
    [0, 1].into_iter().all(|direction| {
        let mut reached = vec![false; players];
        reached[0] = true;
        for pairing in pairings.iter().cycle().take(players * pairings.len()) {
            let taken = [pairing.points, pairing.games - pairing.points];
            for side in [0, 1]
                .into_iter()
                .filter(|side| taken[side ^ direction] > 0.0)
            {
                reached[pairing.players[1 - side]] |= reached[pairing.players[side]];
            }
        }
        !reached.contains(&false)
    })
}

/// Newton's step towards the maximum, and the variance of each strength about the mean.
fn newton_step(strengths: &[f64], pairings: &[HeadToHead]) -> (Vec<f64>, Vec<f64>) {
    // Only differences are known, so the information matrix is singular. With 1/n added to every
    // entry it is not, and its inverse is then the covariance plus the same 1/n.
    let (size, share) = (strengths.len(), 1.0 / strengths.len() as f64);
    let mut information = vec![vec![share; size]; size];
    let mut gradient = vec![0.0; size];
    for pairing in pairings {
        let [a, b] = pairing.players;
        let expected = 1.0 / (1.0 + (strengths[b] - strengths[a]).exp());
        let weight = pairing.games * expected * (1.0 - expected);
        for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
            gradient[own] += sign * (pairing.points - pairing.games * expected);
            information[own][own] += weight;
            information[own][other] -= weight;
        }
    }
    let inverse = invert(information);
    let times_gradient = |row: &Vec<f64>| row.iter().zip(&gradient).map(|(x, y)| x * y).sum();
    let variances = (0..size).map(|player| inverse[player][player] - share);
    (
        inverse.iter().map(times_gradient).collect(),
        variances.collect(),
    )
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no exchange of rows.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut pivot_row[pivot], 1.0);
        pivot_row.iter_mut().for_each(|x| *x /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            (row.iter_mut().zip(&pivot_row)).for_each(|(x, y)| *x -= factor * y);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::stats::assert_near;

    fn rate(players: usize, results: &[(usize, usize, f64, f64)]) -> Ratings {
        let pairing = |&(a, b, points, games)| HeadToHead {
            players: [a, b],
            games,
            points,
        };
        ratings(players, &results.iter().map(pairing).collect::<Vec<_>>())
    }

    /// Odds of 3:1, 3:1 and 9:1 agree with each other, so each step is 400 log10(3).
    #[test]
    fn results_that_agree_give_their_own_differences() {
        let found = rate(
            3,
            &[(0, 1, 75., 100.), (1, 2, 75., 100.), (0, 2, 90., 100.)],
        );
        assert!(!found.has_added_draws);
        for ((elo, _), expected) in found.players.into_iter().zip([190.8485, 0.0, -190.8485]) {
            assert_near(elo, expected);
        }
    }

    /// Each pairing has information 100 × ¼, and each variance is then 2 / (9 × 25).
    #[test]
    fn a_circle_of_wins_leaves_everyone_level() {
        let found = rate(
            3,
            &[(0, 1, 100., 100.), (1, 2, 100., 100.), (0, 2, 0., 100.)],
        );
        assert!(!found.has_added_draws);
        for (elo, error) in found.players {
            assert_near(elo, 0.0);
            assert_near(error, ELO_SCALE * Z_95 * (2.0_f64 / 225.0).sqrt());
        }
    }

    #[test]
    fn an_unbeaten_player_gets_a_finite_rating_from_an_added_draw() {
        let found = rate(3, &[(0, 1, 1e6, 1e6), (0, 2, 0.0, 0.0)]);
        assert!(found.has_added_draws);
        let [first, second, third] = [0, 1, 2].map(|player| found.players[player].0);
        assert_near(first - second, 400.0 * 2_000_001_f64.log10());
        assert_near(first, third);
    }
}
