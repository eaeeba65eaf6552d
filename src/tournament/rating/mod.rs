//! Rates one player on a fixed scale, by games against the skill levels.

#[cfg(feature = "cli")]
pub(crate) mod games;
mod scale;

use std::convert::Infallible;
use std::fmt;

use serde::Serialize;

use self::scale::{Rung, SCALE};
use super::stats::expected_score;
use crate::board::{Color, Game};
use crate::engine::balanced;
use crate::engine::{Batch, Level};
use crate::search::Stop;
use crate::util::random::derive_seed;

/// The games in each of the first two batches, which only find the right part of the ladder.
const SCOUTING_GAMES: u64 = 16;
/// By default it plays until the interval reaches no further than this from the estimate.
const TARGET_ERROR: f64 = 58.0;
/// A rating further than this beyond an end of the ladder rests on a few stray results, so it is
/// given as a bound.
const MAX_REACH: f64 = 300.0;
/// The games after which more of them would hardly improve a bound.
const BOUND_GAMES: u64 = 64;
/// The 95% interval holds the ratings whose log-likelihood is within this of the best. If [`SLOPE`]
/// were right for everyone, it would be 1.92, which is half the square of 1.96. This also allows for
/// a player whose slope is 0.6, as that of a simple bot can be.
const LIKELIHOOD_DROP: f64 = 3.0;
/// The rungs are all one engine, so they tell each other apart better than they tell a stranger
/// from themselves. A stranger's score changes from rung to rung by about this share of what their
/// ratings predict. Taking it as 1 would make the interval too narrow.
const SLOPE: f64 = 0.75;
/// How far beyond the ladder the ratings are searched for.
const SEARCH_RANGE: f64 = 2000.0;

/// Chooses the games that rate a player, and turns their results into a [`Rating`].
///
/// It plays nothing itself. The games come in batches, which may be played side by side, and each
/// batch is against the opponents nearest to the rating so far.
///
/// ```
/// use reversi::{Level, Limits, Rater, Settings};
///
/// let mut rater = Rater::new(1, Some(8));
/// while let Some(batch) = rater.next_games() {
///     for planned in batch {
///         let mut players = [Level::Easy, planned.opponent].map(|it| it.player(&Settings::default()));
///         players.iter_mut().try_for_each(|player| player.new_game(planned.seed))?;
///         let mut game = planned.opening.clone();
///         while !game.position().is_over() {
///             let player = &mut players[usize::from(game.position().turn() != planned.color)];
///             let mv = match game.position().must_pass() {
///                 true => reversi::Move::Pass,
///                 false => player.choose(&game, &Limits::default())?.mv,
///             };
///             game.play(mv)?;
///         }
///         rater.record(&planned, game.position().margin());
///     }
/// }
/// assert_eq!(rater.rating().games, 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rater {
    seed: u64,
    games_wanted: Option<u64>,
    games_begun: u64,
    /// The games and the points against each rung of the ladder.
    results: Vec<(u64, f64)>,
}

/// A game that a [`Rater`] asks for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RatingGame {
    /// The moves that the game starts with.
    pub opening: Game,
    /// The colour of the player that is being rated.
    pub color: Color,
    /// Its opponent, which plays with the default settings and no limits.
    pub opponent: Level,
    /// The opponent's seed, for [`Player::new_game`](crate::Player::new_game).
    pub seed: u64,
    rung: usize,
}

/// An Elo rating on the scale on which `random` is 0. It serialises as `reversi rate --json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The estimate; `None` if the games give only a bound, which is then in `low` or `high`.
    pub elo: Option<i32>,
    /// The lower end of the 95% interval; `None` if the games give only an upper bound.
    pub low: Option<i32>,
    /// The upper end; `None` if the games give only a lower bound.
    pub high: Option<i32>,
    /// The games played.
    pub games: u64,
    /// The name of the level whose rating is nearest; `None` for a bound, which does not tell.
    pub nearest: Option<String>,
    /// The version of the scale.
    pub scale: u32,
}

impl RatingGame {
    /// The seed of the player that is being rated.
    pub(crate) fn own_seed(&self) -> u64 {
        derive_seed(self.seed, 0)
    }
}

impl Rater {
    /// The most games that a rating should be asked to play.
    pub const MAX_GAMES: u64 = 1_000_000;
    /// The games in a batch, once the first two have found the right part of the ladder.
    pub const BATCH_GAMES: u64 = 32;

    /// Without a number of games, it plays until the interval is within 60 Elo either way.
    pub fn new(seed: u64, games: Option<u64>) -> Self {
        Self {
            seed,
            games_wanted: games,
            games_begun: 0,
            results: vec![(0, 0.0); SCALE.ladder.len()],
        }
    }

    /// The next batch, or `None` once the rating is good enough. Record the results of one batch
    /// before asking for another.
    pub fn next_games(&mut self) -> Option<Vec<RatingGame>> {
        self.next_games_for(0, 1, &Stop::default())
    }

    /// Like [`next_games`](Self::next_games), but makes the batch large enough to fill `width`, and
    /// finds its openings on several threads.
    pub(crate) fn next_games_for(
        &mut self,
        width: usize,
        threads: usize,
        stop: &Stop,
    ) -> Option<Vec<RatingGame>> {
        let size = match self.games_begun < 2 * SCOUTING_GAMES {
            true => SCOUTING_GAMES,
            // A pair of games is never split between batches.
            false => (width as u64).next_multiple_of(2).max(Self::BATCH_GAMES),
        };
        let end = match self.games_wanted {
            Some(wanted) => wanted.min(self.games_begun + size),
            None if self.is_precise() => return None,
            None => self.games_begun + size,
        };
        let (start, rungs) = (
            std::mem::replace(&mut self.games_begun, end),
            self.opponents(),
        );
        let mut openings = Vec::new();
        let opening = |round| balanced::opening(derive_seed(self.seed, 0), round);
        let Ok(()) = Batch::map(threads, start / 2..end.div_ceil(2), stop, opening, |game| {
            openings.extend([game.clone(), game]);
            Ok::<_, Infallible>(())
        });
        let games = (start..end).zip(openings).map(|(index, opening)| {
            let rung = rungs[(index - start) as usize / 2 % rungs.len()];
            RatingGame {
                opening,
                color: [Color::Black, Color::White][index as usize % 2],
                opponent: SCALE.ladder[rung].level,
                seed: derive_seed(self.seed, index + 1),
                rung,
            }
        });
        (start < end).then(|| games.collect())
    }

    /// Counts a game, from Black's final margin.
    pub fn record(&mut self, game: &RatingGame, margin: i32) {
        let (games, points) = &mut self.results[game.rung];
        *games += 1;
        *points += f64::from((margin * game.color.sign()).signum() + 1) / 2.0;
    }

    /// The rating from the games so far: the one that makes their results the most likely.
    pub fn rating(&self) -> Rating {
        let (bottom, top) = SCALE.ends();
        let (min, max) = (bottom - SEARCH_RANGE, top + SEARCH_RANGE);
        let best = bisect(min, max, |elo| self.surplus(elo) > 0.0);
        let threshold = self.log_likelihood(best) - LIKELIHOOD_DROP;
        let low = bisect(min, best, |elo| self.log_likelihood(elo) < threshold);
        let high = bisect(best, max, |elo| self.log_likelihood(elo) > threshold);
        let points: f64 = self.results.iter().map(|&(_, points)| points).sum();
        let (low, high) = if best > top + MAX_REACH || points == self.games() as f64 {
            (Some(low), None)
        } else if best < bottom - MAX_REACH {
            (None, Some(high))
        } else {
            (Some(low), Some(high))
        };
        let elo = low.and(high).map(|_| best);
        let whole = |elo: f64| elo.round() as i32;
        Rating {
            elo: elo.map(whole),
            low: low.map(whole),
            high: high.map(whole),
            games: self.games(),
            nearest: elo.map(|elo| SCALE.nearest(elo).to_string()),
            scale: SCALE.version,
        }
    }

    fn games(&self) -> u64 {
        self.results.iter().map(|&(games, _)| games).sum()
    }

    fn is_precise(&self) -> bool {
        let rating = self.rating();
        match (rating.low, rating.elo, rating.high) {
            (Some(low), Some(elo), Some(high)) => {
                f64::from((elo - low).max(high - elo)) <= TARGET_ERROR
            }
            _ => rating.games >= BOUND_GAMES,
        }
    }

    /// The rungs to play next. They take turns, and each plays a pair of games in its turn.
    fn opponents(&self) -> Vec<usize> {
        let last = SCALE.ladder.len() - 1;
        if self.games() == 0 {
            // These cover the ladder, and still do if only the first few are played.
            return [2, 5, 0, 7, 3, 1, 4, 6]
                .map(|step| step * last / 7)
                .to_vec();
        }
        let elo = f64::from(self.rating().estimate_or_bound());
        let distance = |&rung: &usize| (SCALE.ladder[rung].elo - elo).abs() as u64;
        let mut rungs: Vec<_> = (0..=last).collect();
        rungs.sort_by_key(distance);
        // Two opponents even out their styles, but beyond the ladder the second tells too little.
        let (bottom, top) = SCALE.ends();
        rungs.truncate(1 + usize::from((bottom..top).contains(&elo)));
        rungs
    }

    /// Each rung's games, points, and the score that a player of this rating would expect.
    fn expectations(&self, elo: f64) -> impl Iterator<Item = (f64, f64, f64)> {
        let expect = move |(&(games, points), rung): (&(u64, f64), &Rung)| {
            (games as f64, points, expected_against(rung, elo))
        };
        self.results.iter().zip(&SCALE.ladder).map(expect)
    }

    /// The points that the player has scored beyond what this rating predicts.
    fn surplus(&self, elo: f64) -> f64 {
        let surplus = |(games, points, expected): (f64, f64, f64)| points - games * expected;
        self.expectations(elo).map(surplus).sum()
    }

    fn log_likelihood(&self, elo: f64) -> f64 {
        let term = |(games, points, expected): (f64, f64, f64)| {
            points * expected.ln() + (games - points) * (1.0 - expected).ln()
        };
        self.expectations(elo).map(term).sum()
    }
}

/// The score that a player of this rating expects. Beyond the ladder, Elo's usual slope applies.
fn expected_against(rung: &Rung, elo: f64) -> f64 {
    let (bottom, top) = SCALE.ends();
    let on_ladder = elo.clamp(bottom, top);
    expected_score(SLOPE * (on_ladder - rung.elo) + (elo - on_ladder))
}

/// Finds where `is_below` stops holding, between `low` and `high`.
fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    while high - low > 0.01 {
        let middle = (low + high) / 2.0;
        *(if is_below(middle) {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    low
}

impl Rating {
    fn estimate_or_bound(&self) -> i32 {
        self.elo.or(self.low).or(self.high).unwrap_or_default()
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (elo, Self { games, nearest, .. }) = (self.estimate_or_bound(), self);
        match (self.low, self.high) {
            (Some(low), Some(high)) => write!(f, "{elo} Elo (95%: {low} to {high})")?,
            (_, None) => write!(f, "at least {elo} Elo")?,
            (None, _) => write!(f, "at most {elo} Elo")?,
        }
        let games = super::stats::summary::games_text(*games);
        write!(f, " after {games}")?;
        (nearest.iter()).try_for_each(|level| write!(f, "; the nearest level is {level}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::random::Random;

    /// The percentage that each player scored against the lowest rungs, in `reversi match PLAYER random
    /// skill-1 ... skill-12 --gauntlet --games 2000 --seed 1 --openings balanced`. Against the others it is
    /// taken as 0. `minmax` is as unlike the rungs as a beginner's bot is.
    const MEDIUM: [f64; 13] = [
        99.5, 99.1, 98.0, 95.3, 89.3, 80.7, 63.8, 44.8, 29.8, 16.7, 11.7, 4.7, 2.7,
    ];
    const MINMAX: [f64; 13] = [
        79.8, 77.7, 73.5, 69.2, 59.5, 44.5, 28.2, 17.2, 6.1, 2.9, 2.4, 0.6, 0.1,
    ];

    /// Rates a player that beats each rung with the given chance.
    fn rate(chance: impl Fn(usize) -> f64, seed: u64) -> Rating {
        let (mut rater, mut random) = (Rater::new(seed, None), Random::new(seed));
        while !rater.is_precise() {
            let rungs = rater.opponents();
            for &rung in rungs.iter().cycle().take(Rater::BATCH_GAMES as usize) {
                let has_won = (random.below(10_000) as f64) < 1e4 * chance(rung);
                rater.results[rung].0 += 1;
                rater.results[rung].1 += f64::from(has_won);
            }
        }
        rater.rating()
    }

    /// The place on the ladder at which a player scores half the points.
    fn even_at(scores: &[f64]) -> i32 {
        let above = scores.iter().position(|&score| score < 50.0).unwrap();
        let share = (scores[above - 1] - 50.0) / (scores[above - 1] - scores[above]);
        let [low, high] = [above - 1, above].map(|rung| SCALE.ladder[rung].elo);
        (low + share * (high - low)).round() as i32
    }

    #[test]
    fn the_interval_is_narrow_and_covers_players_of_any_style_about_nineteen_times_in_twenty() {
        for scores in [MEDIUM, MINMAX] {
            let covers = |seed: &u64| {
                let rating = rate(|rung| scores.get(rung).unwrap_or(&0.0) / 100.0, *seed);
                let (low, high) = (rating.low.unwrap(), rating.high.unwrap());
                let estimate = rating.elo.unwrap();
                assert!(estimate - low <= 60 && high - estimate <= 60, "{rating}");
                (low..=high).contains(&even_at(&scores))
            };
            let covered = (0..400).filter(covers).count();
            assert!((368..400).contains(&covered), "{covered}");
        }
    }

    #[test]
    fn far_beyond_the_ladder_it_gives_a_bound() {
        let (bottom, top) = SCALE.ends();
        let (strong, weak) = (rate(|_| 0.995, 1), rate(|_| 0.005, 1));
        assert_eq!([strong.elo, strong.high, weak.elo, weak.low], [None; 4]);
        assert!(f64::from(strong.low.unwrap()) > top && f64::from(weak.high.unwrap()) < bottom);
    }
}
