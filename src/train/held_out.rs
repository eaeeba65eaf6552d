//! Measures weights on games that they were not fitted to.

use super::games::Sample;
use crate::eval::{DISC, Weights};

/// One game in this many is never trained on.
pub(super) const EVERY: usize = 50;

/// The mean absolute difference from the labels, in discs.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct HeldOutError {
    pub empties: [u32; 2],
    pub held_out_error: f32,
}

/// Measures the error for each range of six numbers of empty squares.
pub(super) fn errors(weights: &Weights, samples: &[Sample]) -> Vec<HeldOutError> {
    let mut sums = [(0.0, 0.0); 10];
    for sample in samples {
        let estimate = weights.patterns().estimate(sample.discs) as f32 / DISC as f32;
        let (sum, count) = &mut sums[sample.discs.empties().saturating_sub(1) as usize / 6 % 10];
        *sum += f64::from((sample.label - estimate).abs());
        *count += 1.0;
    }
    let measured = (0..).zip(sums).filter(|(_, (_, count))| *count > 0.0);
    let error = |(n, (sum, count)): (u32, (f64, f64))| HeldOutError {
        empties: [6 * n + 1, 6 * n + 6],
        held_out_error: (sum / count) as f32,
    };
    measured.map(error).collect()
}
