//! The last step of the trained evaluation, which turns sums of rows into discs.

use std::array::from_fn;

use super::DISC;
use crate::board::kernel::{Ints, LANES, Pairs, Vectors};

/// No unit's output goes below 0, except the first's, which is linear.
const FLOORS: Ints = {
    let mut floors = [0; LANES];
    floors[0] = i32::MIN;
    floors
};

/// A layer of `GROUPS` times 16 units, of which the first half add to the output and the others
/// subtract from it. It holds the weights of each pair of inputs, followed by the units' biases as
/// 32-bit numbers. Its sums have `BITS` more fractional bits than a value.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Layer<const ROWS: usize, const GROUPS: usize, const BITS: u32>(
    [[Pairs; GROUPS]; ROWS],
);

impl<const ROWS: usize, const GROUPS: usize, const BITS: u32> Layer<ROWS, GROUPS, BITS> {
    /// The value of one disc in the layer's sums.
    #[cfg(feature = "cli")]
    pub const STEPS: f32 = (DISC << BITS) as f32;

    /// From each input's weight in each unit and each unit's bias, all in [`STEPS`](Self::STEPS).
    #[cfg_attr(not(any(test, feature = "cli")), expect(dead_code))]
    pub fn new(weight: impl Fn(usize, usize) -> f32, bias: impl Fn(usize) -> f32) -> Self {
        let pair = |pair: usize, unit| from_fn(|n| weight(2 * pair + n, unit).round() as i16);
        let mut rows = from_fn(|row| match row + 1 < ROWS {
            true => from_fn(|group| from_fn(|lane| pair(row, group * LANES + lane))),
            false => bytemuck::Zeroable::zeroed(),
        });
        let mut biases: [Ints; GROUPS] =
            from_fn(|group| from_fn(|lane| bias(group * LANES + lane).round() as i32));
        // The evaluation rounds down, so adding half a step makes it round to the nearest value.
        biases[0][0] += 1 << (BITS - 1);
        rows[ROWS - 1] = bytemuck::cast(biases);
        Self(rows)
    }

    /// The value for these pairs of inputs.
    #[inline(always)]
    pub fn value(&self, kernel: impl Vectors, inputs: &[[i16; 2]]) -> i32 {
        let mut units: [Ints; GROUPS] = bytemuck::cast(self.0[ROWS - 1]);
        for (group, sums) in units.iter_mut().enumerate() {
            let weights = self.0.iter().map(|row| &row[group]);
            *sums = kernel.add_products(*sums, inputs[..ROWS - 1].iter().zip(weights));
        }
        let (mut plus, mut minus, half) = ([0; LANES], [0; LANES], GROUPS * LANES / 2);
        plus[..half].copy_from_slice(&units.as_flattened()[..half]);
        minus[..half].copy_from_slice(&units.as_flattened()[half..]);
        let output = kernel.balance(plus, FLOORS, minus);
        // Only a finished game is worth all 64.
        (output >> BITS).clamp(1 - 64 * DISC, 64 * DISC - 1)
    }
}
