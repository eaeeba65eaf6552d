//! The last step of the trained evaluation, which turns sums of rows into discs.

use std::array::from_fn;

use super::DISC;
use crate::board::kernel::{Ints, LANES, Vectors};

/// The first half of a layer's units count for, and the others against.
pub(crate) const UNITS: usize = 2 * LANES;
/// No unit's output goes below 0, except the first's, which is linear.
const FLOORS: Ints = {
    let mut floors = [0; LANES];
    floors[0] = i32::MIN;
    floors
};

/// The weights of one pair of inputs: by half of the units, by unit, and by input.
type PairWeights = [[[i16; 2]; LANES]; 2];

/// A layer: the weights of each pair of inputs, and last the units' biases as 32-bit numbers. Its
/// sums have `BITS` bits more than a value.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Layer<const ROWS: usize, const BITS: u32>([PairWeights; ROWS]);

impl<const ROWS: usize, const BITS: u32> Layer<ROWS, BITS> {
    /// The steps of its sums that make a disc.
    pub const STEPS: f32 = (DISC << BITS) as f32;

    /// From each input's weight in each unit and each unit's bias, all in [`STEPS`](Self::STEPS).
    pub fn new(weight: impl Fn(usize, usize) -> f32, bias: impl Fn(usize) -> f32) -> Self {
        let pair = |pair: usize, unit| from_fn(|n| weight(2 * pair + n, unit).round() as i16);
        let mut rows = from_fn(|row| match row + 1 < ROWS {
            true => from_fn(|half| from_fn(|lane| pair(row, half * LANES + lane))),
            false => bytemuck::Zeroable::zeroed(),
        });
        let mut biases: [i32; UNITS] = from_fn(|unit| bias(unit).round() as i32);
        // The evaluation rounds down, so half a step makes that the nearest.
        biases[0] += 1 << (BITS - 1);
        rows[ROWS - 1] = bytemuck::cast(biases);
        Self(rows)
    }

    /// The value for these pairs of inputs.
    #[inline(always)]
    pub fn value(&self, kernel: impl Vectors, inputs: &[[i16; 2]]) -> i32 {
        let mut units: [Ints; 2] = bytemuck::cast(self.0[ROWS - 1]);
        for (weights, &pair) in self.0.iter().zip(&inputs[..ROWS - 1]) {
            for half in 0..2 {
                units[half] = kernel.add_products(units[half], pair, &weights[half]);
            }
        }
        let output = kernel.balance(units[0], FLOORS, units[1]);
        // Only a finished game is worth all 64.
        (output >> BITS).clamp(1 - 64 * DISC, 64 * DISC - 1)
    }
}
