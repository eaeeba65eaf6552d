//! One phase's layer in floating point, with its forward pass, its backward pass and its optimiser.

use std::array::from_fn;

use super::floats::{adam, lane_sum, product};
use crate::board::kernel::vector::Floats;
use crate::board::kernel::{Kernel, LANES};
use crate::eval::v2::{Layer, UNITS, WIDTH};
use crate::util::random::Random;

/// The discs in one unit of output.
const OUTPUT_DISCS: f32 = 4.0;
/// The weights start at random, up to this far from 0.
const INITIAL_WEIGHTS: f32 = 0.2;
const RATE: f32 = 0.0015;
/// Errors count as at most this many discs, since a few labels are far off.
const MAX_ERROR: f32 = 12.0;
/// Samples between steps.
const BATCH: u32 = 128;

/// A row of a table.
pub(super) type Row = [Floats; 2];
pub(super) const ZERO: Row = [[0.0; LANES]; 2];
/// As in the evaluation, the first unit is linear and the others are cut off at 0.
const FLOORS: Floats = {
    let mut floors = [0.0; UNITS];
    floors[0] = f32::MIN;
    floors
};
/// The first half of the units add to the output, and the others subtract from it.
const SIGNS: Floats = bytemuck::must_cast([[1.0_f32; UNITS / 2], [-1.0; UNITS / 2]]);
const INPUTS: usize = 2 * WIDTH;

/// For each input and then the bias: its weight in each unit.
type Matrix = [Floats; INPUTS + 1];

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Phase {
    weights: Matrix,
    /// The weights by half of the inputs and then by unit, for the backward pass.
    transposed: [[Row; UNITS]; 2],
    gradient: Matrix,
    mean: Matrix,
    mean_square: Matrix,
    samples: u32,
    /// Pads the struct to a whole number of cache lines.
    padding: [u32; 15],
}

impl Phase {
    pub fn new(random: &mut Random) -> Self {
        let mut phase: Self = bytemuck::Zeroable::zeroed();
        for weight in phase.weights.as_flattened_mut() {
            *weight = (random.below(2001) as f32 / 1000.0 - 1.0) * INITIAL_WEIGHTS;
        }
        phase.transpose();
        phase
    }

    /// Learns from a sample, and returns its error and the gradient of the output with respect to
    /// the inputs.
    #[inline(always)]
    pub fn learn(
        &mut self,
        kernel: impl Kernel,
        inputs: &[Row; 2],
        label: f32,
        learning_rate: f32,
    ) -> (f32, [Row; 2]) {
        let inputs: &[f32] = bytemuck::cast_slice(inputs);
        // Four partial sums make the chains of dependent additions a quarter as long.
        let mut parts = [self.weights[INPUTS], ZERO[0], ZERO[0], ZERO[0]];
        for (inputs, weights) in inputs
            .as_chunks::<4>()
            .0
            .iter()
            .zip(self.weights.as_chunks::<4>().0)
        {
            for n in 0..4 {
                parts[n] = kernel.add_scaled(parts[n], inputs[n], weights[n]);
            }
        }
        let units = kernel.add(
            kernel.add(parts[0], parts[1]),
            kernel.add(parts[2], parts[3]),
        );
        let output = lane_sum(kernel.mul(kernel.max(units, FLOORS), SIGNS)) * OUTPUT_DISCS;
        let error = (label - output).clamp(-MAX_ERROR, MAX_ERROR) / OUTPUT_DISCS;

        let by_unit = kernel.where_above(units, FLOORS, SIGNS);
        // Forcing the factors into memory lets each be broadcast to a vector by the load itself.
        let factors = std::hint::black_box(&by_unit);
        let by_input = [
            product(kernel, ZERO, factors, &self.transposed[0]),
            product(kernel, ZERO, factors, &self.transposed[1]),
        ];
        let step = kernel.mul([error; LANES], by_unit);
        self.gradient[INPUTS] = kernel.add(self.gradient[INPUTS], step);
        for (gradient, &input) in self.gradient.iter_mut().zip(inputs) {
            *gradient = kernel.add_scaled(*gradient, input, step);
        }
        self.samples += 1;
        if self.samples >= BATCH {
            self.update(RATE * learning_rate);
        }
        (error, by_input)
    }

    #[inline(always)]
    fn update(&mut self, rate: f32) {
        let [weights, gradient, mean, mean_square] = [
            &mut self.weights,
            &mut self.gradient,
            &mut self.mean,
            &mut self.mean_square,
        ]
        .map(|matrix| matrix.as_flattened_mut());
        adam(rate, weights, gradient, mean, mean_square);
        self.transpose();
        self.samples = 0;
    }

    fn transpose(&mut self) {
        for (half, weights) in self
            .transposed
            .iter_mut()
            .zip(self.weights.as_chunks::<WIDTH>().0)
        {
            for (unit, row) in half.iter_mut().enumerate() {
                *row = bytemuck::cast::<[f32; WIDTH], _>(from_fn(|input| weights[input][unit]));
            }
        }
    }

    /// Quantizes the layer, for sums and squares that are `scales` times those here.
    pub fn layer(&self, scales: [f32; 2]) -> Layer {
        let scaled =
            |input: usize, unit: usize| self.weights[input][unit] * OUTPUT_DISCS * Layer::STEPS;
        Layer::new(
            |input, unit| scaled(input, unit) / scales[input / WIDTH],
            |unit| scaled(INPUTS, unit),
        )
    }
}
