//! One phase's layer in floating point: the way forward, the way back, and its own learning.

use std::array::from_fn;

use super::floats::{adam, lane_sum, product};
use crate::board::kernel::{Floats, Kernel, LANES};
use crate::eval::UNITS;
use crate::eval::v2::{Layer, WIDTH};
use crate::random::Random;

/// The discs in one unit of output.
const OUTPUT_DISCS: f32 = 4.0;
/// The weights start at random, up to this far from 0.
const FIRST_WEIGHTS: f32 = 0.2;
const RATE: f32 = 0.001;
/// Errors count as at most this many discs, since a few labels are far off.
const WORST_ERROR: f32 = 12.0;
/// Samples between steps.
const BATCH: u32 = 128;

/// A row of a table, or a number for each unit.
pub(super) type Row = [Floats; 2];
pub(super) const ZERO: Row = [[0.0; LANES]; 2];
/// As in the evaluation, the first unit is linear and the others are cut off at 0.
const FLOORS: Row = {
    let mut floors = ZERO;
    floors[0][0] = f32::MIN;
    floors
};
const INPUTS: usize = 2 * WIDTH;

/// For each input and then the bias: its weight in each unit.
type Matrix = [Row; INPUTS + 1];

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Phase {
    weights: Matrix,
    /// The weights by half of the inputs and then by unit, for the way back.
    transposed: [[Row; UNITS]; 2],
    gradient: Matrix,
    mean: Matrix,
    mean_square: Matrix,
    samples: u32,
    /// Up to a cache line.
    padding: [u32; 15],
}

impl Phase {
    pub fn new(random: &mut Random) -> Self {
        let mut phase: Self = bytemuck::Zeroable::zeroed();
        for weight in phase.weights.as_flattened_mut().as_flattened_mut() {
            *weight = (random.below(2001) as f32 / 1000.0 - 1.0) * FIRST_WEIGHTS;
        }
        phase.transpose();
        phase
    }

    /// Learns from a sample, and gives its error and the slopes of the output by the inputs. `pace`
    /// scales the steps.
    #[inline(always)]
    pub fn learn(
        &mut self,
        kernel: impl Kernel,
        inputs: &[Row; 2],
        label: f32,
        pace: f32,
    ) -> (f32, [Row; 2]) {
        let inputs: &[f32] = bytemuck::cast_slice(inputs);
        // In two halves, each sum waits for half as many before it.
        let first = product(
            kernel,
            self.weights[INPUTS],
            &inputs[..WIDTH],
            &self.weights[..WIDTH],
        );
        let second = product(kernel, ZERO, &inputs[WIDTH..], &self.weights[WIDTH..INPUTS]);
        let units = [
            kernel.add(first[0], second[0]),
            kernel.add(first[1], second[1]),
        ];
        let (plus, minus) = (
            kernel.max(units[0], FLOORS[0]),
            kernel.max(units[1], FLOORS[1]),
        );
        let output = lane_sum(kernel.add_scaled(plus, -1.0, minus)) * OUTPUT_DISCS;
        let error = (label - output).clamp(-WORST_ERROR, WORST_ERROR) / OUTPUT_DISCS;

        let by_unit = [
            kernel.where_above(units[0], FLOORS[0], [1.0; LANES]),
            kernel.where_above(units[1], FLOORS[1], [-1.0; LANES]),
        ];
        // Read from memory, each factor is spread over a vector for nothing.
        let factors = std::hint::black_box(by_unit.as_flattened());
        let by_input = [
            product(kernel, ZERO, factors, &self.transposed[0]),
            product(kernel, ZERO, factors, &self.transposed[1]),
        ];
        let step = [
            kernel.mul([error; LANES], by_unit[0]),
            kernel.mul([error; LANES], by_unit[1]),
        ];
        for (bias, step) in self.gradient[INPUTS].iter_mut().zip(step) {
            *bias = kernel.add(*bias, step);
        }
        for (gradient, &input) in self.gradient.iter_mut().zip(inputs) {
            for half in 0..2 {
                gradient[half] = kernel.add_scaled(gradient[half], input, step[half]);
            }
        }
        self.samples += 1;
        if self.samples >= BATCH {
            self.update(RATE * pace);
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
        .map(|matrix| matrix.as_flattened_mut().as_flattened_mut());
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
                *row = bytemuck::cast::<[f32; WIDTH], _>(from_fn(|input| {
                    weights[input].as_flattened()[unit]
                }));
            }
        }
    }

    /// In integers, for inputs that are so many times those here.
    pub fn layer(&self, scales: [[f32; WIDTH]; 2]) -> Layer {
        let scaled = |input: usize, unit: usize| {
            self.weights[input].as_flattened()[unit] * OUTPUT_DISCS * Layer::STEPS
        };
        Layer::new(
            |input, unit| scaled(input, unit) / scales.as_flattened()[input],
            |unit| scaled(INPUTS, unit),
        )
    }
}
