//! Elo differences, with errors that come from pairs of games.

use std::f64::consts::SQRT_2;

use super::interval;

/// The Elo difference at which a player expects this share of the points, if it is finite.
pub(crate) fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

pub(crate) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// How many pairs gave the first player 0, ½, 1, 1½ and 2 points. The two games of a pair share an
/// opening and so are not independent, but one pair is independent of another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// Counts a pair from the half points of its games.
    pub fn add(&mut self, [first, second]: [usize; 2]) {
        self.0[first + second] += 1;
    }

    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// Each result as a share of the points, with how often it came.
    pub(super) fn results(&self) -> [(f64, f64); 5] {
        std::array::from_fn(|index| (index as f64 / 4.0, self.0[index] as f64))
    }

    fn average(&self, of: impl Fn(f64) -> f64) -> f64 {
        let sum: f64 = self.results().iter().map(|&(x, count)| of(x) * count).sum();
        sum / self.pairs() as f64
    }

    pub fn score(&self) -> f64 {
        self.average(|x| x)
    }

    /// Pairs that all ended alike say nothing about the spread.
    fn standard_error(&self) -> Option<f64> {
        let mean = self.score();
        let variance = self.average(|x| (x - mean).powi(2));
        (variance > 0.0).then(|| (variance / self.pairs() as f64).sqrt())
    }

    /// The 95% interval. An end is missing where the interval of the score passes 0 or 1.
    pub fn elo_interval(&self) -> Option<[Option<f64>; 2]> {
        Some(interval(self.score(), self.standard_error()?).map(elo))
    }

    /// The likelihood that the first player is the stronger one.
    pub fn los(&self) -> Option<f64> {
        let pairs = Some(self.pairs() as f64).filter(|&pairs| pairs > 0.0)?;
        // With no spread to go by, assume the largest that a score can have.
        let error = self.standard_error().unwrap_or(0.5 / pairs.sqrt());
        Some(0.5 + 0.5 * libm::erf((self.score() - 0.5) / error / SQRT_2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::stats::assert_near;

    #[test]
    fn three_points_in_four_are_191_elo() {
        assert_near(elo(0.75).unwrap(), 190.8485);
        assert_near(expected_score(-190.8485), 0.25);
        assert_eq!([elo(0.0), elo(0.5), elo(1.0)], [None, Some(0.0), None]);
    }

    /// The mean is 0.5625, the variance 0.07421875 and so the standard error 0.027243.
    #[test]
    fn the_interval_and_the_superiority_match_a_worked_example() {
        let pairs = Pentanomial([5, 20, 35, 25, 15]);
        let [low, high] = pairs.elo_interval().unwrap();
        assert_near(low.unwrap(), 6.3271);
        assert_near(high.unwrap(), 82.0231);
        assert_near(pairs.los().unwrap(), 0.9891);
    }

    #[test]
    fn pairs_that_all_end_alike_claim_no_certainty() {
        assert_eq!(Pentanomial([0, 0, 9, 0, 0]).elo_interval(), None);
        assert_eq!(Pentanomial([0, 0, 9, 0, 0]).los(), Some(0.5));
        assert_near(Pentanomial([0, 0, 0, 0, 1]).los().unwrap(), 0.8413);
        assert_eq!(Pentanomial::default().los(), None);
    }
}
