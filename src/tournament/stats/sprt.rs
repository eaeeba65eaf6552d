//! The generalised sequential probability ratio test, on pairs of games.

use std::f64::consts::{LN_10, SQRT_2};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::elo::{Pentanomial, expected_score};

/// A test of "the first player is `elo0` stronger" (H0) against "it is `elo1` stronger" (H1).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
    #[serde(default, skip_serializing_if = "SprtModel::is_logistic")]
    pub model: SprtModel,
}

/// The kind of Elo in which the hypotheses are stated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub(crate) enum SprtModel {
    /// A function of the score.
    #[default]
    Logistic,
    /// The score's lead in standard deviations, so that a test's length does not depend on draws
    /// or openings (Van den Bergh).
    Normalized,
}

impl SprtModel {
    fn is_logistic(&self) -> bool {
        *self == Self::Logistic
    }
}

/// The hypothesis that a [test](crate::Match::sprt) has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// The first player is `elo0` stronger, or less.
    H0,
    /// It is `elo1` stronger, or more.
    H1,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SprtError {
    #[error("expected ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,10")]
    Form,
    #[error("ELO0 must be below ELO1, and both from -1000 to 1000")]
    Elo,
    #[error("ALPHA and BETA must be above 0 and below 0.5")]
    Rates,
}

impl Sprt {
    pub const DEFAULT_RATES: [f64; 2] = [0.05; 2];

    pub fn new([elo0, elo1]: [f64; 2], [alpha, beta]: [f64; 2]) -> Result<Self, SprtError> {
        if !(-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0) {
            return Err(SprtError::Elo);
        }
        if ![alpha, beta].iter().all(|&rate| rate > 0.0 && rate < 0.5) {
            return Err(SprtError::Rates);
        }
        Ok(Self {
            elo0,
            elo1,
            alpha,
            beta,
            model: SprtModel::default(),
        })
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted, by Wald's approximation.
    pub fn bounds(&self) -> [f64; 2] {
        let Self { alpha, beta, .. } = self;
        [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()]
    }

    /// The log-likelihood ratio of the likeliest distribution of pairs under each hypothesis.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        let likelihood = |elo| match self.model {
            SprtModel::Logistic => log_likelihood(pairs, expected_score(elo)),
            SprtModel::Normalized => normalized_log_likelihood(pairs, elo),
        };
        likelihood(self.elo1) - likelihood(self.elo0)
    }

    pub fn decide(&self, pairs: &Pentanomial) -> Option<Decision> {
        let (llr, [lower, upper]) = (self.llr(pairs), self.bounds());
        let h1 = (llr >= upper).then_some(Decision::H1);
        h1.or((llr <= lower).then_some(Decision::H0))
    }
}

/// Up to a constant, the log-likelihood of the likeliest distribution with this mean.
///
/// By Lagrange's method that distribution gives a result `x` its observed frequency divided by
/// `1 + t (x - mean)`, where `t` maximises the concave sum below while no divisor is negative.
fn log_likelihood(pairs: &Pentanomial, mean: f64) -> f64 {
    let offsets = pairs.results().map(|(x, count)| (x - mean, count));
    let t = lagrange_multiplier(&offsets);
    let seen = offsets.iter().filter(|(_, count)| *count > 0.0);
    seen.map(|(d, count)| -count * (t * d).ln_1p()).sum()
}

/// Finds the `t` of [`log_likelihood`] by bisection, from offsets from the mean and their counts.
fn lagrange_multiplier(offsets: &[(f64, f64); 5]) -> f64 {
    /// Enough to bring any starting range below the precision that matters.
    const BISECTIONS: usize = 44;
    let [min, max] =
        [f64::min, f64::max].map(|pick| offsets.iter().map(|&(d, _)| d).fold(0.0, pick));
    let (mut low, mut high) = (-1.0 / max.max(1e-9), -1.0 / min.min(-1e-9));
    for _ in 0..BISECTIONS {
        let t = f64::midpoint(low, high);
        let slope: f64 = offsets
            .iter()
            .map(|(d, count)| count * d / (1.0 + t * d))
            .sum();
        *(if slope > 0.0 { &mut low } else { &mut high }) = t;
    }
    f64::midpoint(low, high)
}

/// Like [`log_likelihood`], for a distribution with this normalized Elo.
///
/// That condition is not linear in the distribution, so it is linearised at the last answer and
/// solved again. Every result counts as seen a little, which keeps the deviation above 0.
fn normalized_log_likelihood(pairs: &Pentanomial, elo: f64) -> f64 {
    const ITERATIONS: usize = 20;
    const MIN_COUNT: f64 = 1e-3;
    if pairs.pairs() == 0 {
        return 0.0;
    }
    let standard_score = elo * LN_10 / 800.0 * SQRT_2;
    let results = pairs.results().map(|(x, count)| (x, count.max(MIN_COUNT)));
    let total: f64 = results.iter().map(|(_, count)| count).sum();
    let mut probabilities = [0.2; 5];
    for _ in 0..ITERATIONS {
        let average = |of: &dyn Fn(f64) -> f64| -> f64 {
            (results.iter().zip(probabilities))
                .map(|(&(x, _), p)| p * of(x))
                .sum()
        };
        let mean = average(&|x| x);
        let deviation = average(&|x| (x - mean).powi(2)).sqrt();
        let offsets = results.map(|(x, count)| {
            (
                x - 0.5 - standard_score * (deviation + (x - mean).powi(2) / deviation) / 2.0,
                count,
            )
        });
        let t = lagrange_multiplier(&offsets);
        probabilities = offsets.map(|(d, count)| count / total / (1.0 + t * d));
    }
    (results.iter().zip(probabilities))
        .map(|(&(_, count), p)| count * p.ln())
        .sum()
}

impl FromStr for Sprt {
    type Err = SprtError;

    fn from_str(text: &str) -> Result<Self, SprtError> {
        let numbers = text.split(',').map(|number| number.trim().parse());
        let numbers: Vec<f64> = (numbers.collect::<Result<_, _>>()).map_err(|_| SprtError::Form)?;
        match numbers[..] {
            [elo0, elo1] => Self::new([elo0, elo1], Self::DEFAULT_RATES),
            [elo0, elo1, alpha, beta] => Self::new([elo0, elo1], [alpha, beta]),
            _ => Err(SprtError::Form),
        }
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{},{},{},{}",
            self.elo0, self.elo1, self.alpha, self.beta
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::stats::assert_near;
    use crate::util::random::Random;

    fn test(text: &str) -> Sprt {
        text.parse().unwrap()
    }

    #[test]
    fn the_bounds_for_five_percent_are_the_logarithm_of_19() {
        let [lower, upper] = test("0,10").bounds();
        assert_near(lower, -2.9444);
        assert_near(upper, 2.9444);
    }

    /// With only two kinds of result the test is Wald's for a coin: 60 ln(p1/p0) + 40 ln(q1/q0).
    #[test]
    fn pairs_that_are_won_or_lost_give_the_binomial_ratio() {
        let p1 = expected_score(50.0);
        let (won, lost) = ((p1 / 0.5).ln(), ((1.0 - p1) / 0.5).ln());
        let llr = |pairs| test("0,50").llr(&Pentanomial(pairs));
        assert_near(llr([40, 0, 0, 0, 60]), 60.0 * won + 40.0 * lost);
        assert_near(llr([0, 0, 0, 0, 10]), 10.0 * won);
        assert_near(llr([0; 5]), 0.0);
    }

    #[test]
    fn many_pairs_give_nearly_the_normal_approximation() {
        let pairs = Pentanomial([1000, 2400, 3000, 2500, 1100]);
        let (mean, variance, s1) = (0.5075, 0.083_068_75, expected_score(5.0));
        let normal = 10_000.0 * (s1 - 0.5) * (2.0 * mean - 0.5 - s1) / (2.0 * variance);
        assert!((test("0,5").llr(&pairs) / normal - 1.0).abs() < 0.005);
    }

    #[test]
    fn normalized_elo_gives_nearly_the_ratio_of_two_normal_means() {
        let pairs = Pentanomial([1000, 2400, 3000, 2500, 1100]);
        let (seen, standard_score) = (0.0075 / 0.083_068_75_f64.sqrt(), 5.0 / 347.436 * SQRT_2);
        let normal = 10_000.0 * standard_score * (2.0 * seen - standard_score) / 2.0;
        let sprt = Sprt {
            model: SprtModel::Normalized,
            ..test("0,5")
        };
        assert!((sprt.llr(&pairs) / normal - 1.0).abs() < 0.005);
        for lopsided in [[0, 0, 0, 0, 300], [0, 0, 1, 0, 0], [900, 0, 0, 0, 0]] {
            let llr = sprt.llr(&Pentanomial(lopsided));
            assert!(
                llr.is_finite() && (llr > 0.0) == (lopsided[4] > 0),
                "{lopsided:?}: {llr}"
            );
        }
    }

    /// How often the test accepts H1 for a player this much stronger, on openings that favour one
    /// colour by up to 15 points in 100, with one game in 20 drawn.
    fn share_of_h1(sprt: &Sprt, elo: f64, random: &mut Random) -> f64 {
        const RUNS: usize = 1000;
        let mut uniform = || random.below(1 << 30) as f64 / f64::from(1 << 30);
        let mut run = || {
            let mut pairs = Pentanomial::default();
            loop {
                let bias = 0.15 * uniform();
                let halves = [bias, -bias].map(|bias| {
                    let luck = expected_score(elo) + bias - uniform();
                    usize::from(luck > -0.025) + usize::from(luck > 0.025)
                });
                pairs.add(halves);
                if let Some(decision) = sprt.decide(&pairs) {
                    return decision;
                }
            }
        };
        (0..RUNS).filter(|_| run() == Decision::H1).count() as f64 / RUNS as f64
    }

    #[test]
    fn simulated_matches_err_at_the_stated_rates() {
        let (sprt, mut random) = (test("0,40,0.05,0.1"), Random::new(1));
        let false_h1 = share_of_h1(&sprt, 0.0, &mut random);
        let false_h0 = 1.0 - share_of_h1(&sprt, 40.0, &mut random);
        assert!((0.025..0.07).contains(&false_h1), "{false_h1}");
        assert!((0.06..0.13).contains(&false_h0), "{false_h0}");
    }
}
