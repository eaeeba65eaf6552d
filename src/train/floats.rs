//! The arithmetic of learning, which gives the same bits on every kernel.

use std::array::from_fn;

use crate::board::kernel::Kernel;
use crate::board::kernel::vector::Floats;

/// `sums` plus each of the matrix's rows times its factor.
#[inline(always)]
pub(super) fn product(
    kernel: impl Kernel,
    mut sums: [Floats; 2],
    factors: &[f32],
    matrix: &[[Floats; 2]],
) -> [Floats; 2] {
    for (&factor, row) in factors.iter().zip(matrix) {
        for half in 0..2 {
            sums[half] = kernel.add_scaled(sums[half], factor, row[half]);
        }
    }
    sums
}

#[inline(always)]
pub(super) fn lane_sum(lanes: Floats) -> f32 {
    let fours: [f32; 4] = from_fn(|n| (lanes[n] + lanes[n + 8]) + (lanes[n + 4] + lanes[n + 12]));
    (fours[0] + fours[2]) + (fours[1] + fours[3])
}

/// Takes a step of Adam (Kingma and Ba), and resets the gradient to zero.
#[inline(always)]
pub(super) fn adam(
    rate: f32,
    weights: &mut [f32],
    gradient: &mut [f32],
    mean: &mut [f32],
    mean_square: &mut [f32],
) {
    /// Keeps the averages from decaying into subnormal numbers, which are slow.
    const TINY: f32 = 1e-20;
    let averages = mean.iter_mut().zip(mean_square);
    for ((weight, slope), (mean, mean_square)) in weights.iter_mut().zip(gradient).zip(averages) {
        let slope = std::mem::take(slope);
        *mean += 0.1 * (slope - *mean) + TINY;
        *mean_square += 0.01 * (slope * slope - *mean_square) + TINY;
        *weight += rate * *mean / (mean_square.sqrt() + 1e-3);
    }
}
