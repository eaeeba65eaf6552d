//! Means, medians and shares of disc margins.

use std::collections::BTreeMap;

use super::{Z_95, interval};

/// How often each whole number came up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Histogram(BTreeMap<i32, u64>);

impl Histogram {
    pub fn add(&mut self, value: i32) {
        *self.0.entry(value).or_default() += 1;
    }

    /// Each value with its count, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = (i32, u64)> {
        self.0.iter().map(|(&value, &count)| (value, count))
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn above(&self, value: i32) -> u64 {
        self.0.range(value + 1..).map(|(_, count)| count).sum()
    }

    fn sum(&self, of: impl Fn(f64) -> f64) -> f64 {
        let terms = self.iter().map(|(value, n)| of(value.into()) * n as f64);
        terms.sum()
    }

    pub fn mean(&self) -> Option<f64> {
        (self.total() > 0).then(|| self.sum(|value| value) / self.total() as f64)
    }

    pub fn median(&self) -> Option<f64> {
        let nth = |rank: u64| {
            let mut seen = 0;
            let found = self.iter().find(|(_, count)| {
                seen += count;
                seen > rank
            });
            found.map(|(value, _)| f64::from(value))
        };
        let total = self.total();
        Some(nth(total.checked_sub(1)? / 2)?.midpoint(nth(total / 2)?))
    }

    /// The 95% interval of the mean, which takes two values or more.
    pub fn mean_interval(&self) -> Option<[f64; 2]> {
        let (mean, count) = (self.mean()?, self.total() as f64);
        let variance = self.sum(|value| (value - mean).powi(2)) / (count - 1.0);
        (count > 1.0).then(|| interval(mean, (variance / count).sqrt()))
    }
}

/// Wilson's 95% interval for a share, which stays sound near 0 and 1.
pub(crate) fn wilson_interval(successes: u64, trials: u64) -> Option<[f64; 2]> {
    let (successes, trials, z2) = (successes as f64, trials as f64, Z_95 * Z_95);
    let centre = (successes + z2 / 2.0) / (trials + z2);
    let error = (successes * (trials - successes) / trials + z2 / 4.0).sqrt() / (trials + z2);
    (trials > 0.0).then(|| interval(centre, error).map(|end| end.clamp(0.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::stats::assert_near;

    fn histogram(values: &[i32]) -> Histogram {
        let mut histogram = Histogram::default();
        values.iter().for_each(|&value| histogram.add(value));
        histogram
    }

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(histogram(&[64, -2, 4, 10]).median(), Some(7.0));
        assert_eq!(histogram(&[4, 4, 64]).median(), Some(4.0));
        assert_eq!(histogram(&[]).median(), None);
    }

    /// The mean is 5 and the sample variance 32/7, so the standard error is 0.7559.
    #[test]
    fn the_interval_of_a_mean_matches_a_worked_example() {
        let [low, high] = histogram(&[2, 4, 4, 4, 5, 5, 7, 9])
            .mean_interval()
            .unwrap();
        assert_near(low, 3.5184);
        assert_near(high, 6.4816);
        assert_eq!(histogram(&[3]).mean_interval(), None);
    }

    #[test]
    fn wilsons_interval_matches_worked_examples() {
        let [low, high] = wilson_interval(81, 263).unwrap();
        assert_near(low, 0.2553);
        assert_near(high, 0.3662);
        assert_near(wilson_interval(0, 20).unwrap()[1], 0.1611);
        assert_eq!(wilson_interval(0, 0), None);
    }
}
