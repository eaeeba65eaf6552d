//! The trained evaluation in floating point, with one step of learning.
//!
//! The rows of the tables learn from each sample, by steps that are normalised so that they move
//! the output by a known amount. The layers learn from batches, by Adam (Kingma and Ba).

use std::array::from_fn;

use crate::board::Discs;
use crate::board::kernel::{Floats, Kernel, LANES, Pages, prefetch};
use crate::eval::Weights;
use crate::eval::features::{
    CORNER_PATTERNS, COUNT_ROWS, COUNTS, Indexes, OFFSETS, PATTERNS, QUARTER_PATTERNS, counts,
    mirror_classes,
};
use crate::eval::v1::{Layer, PHASES, phase};
use crate::random::Random;
use crate::train::floats::{adam, lane_sum, product};

// These were chosen for the least error against exact scores, on positions from self-play.

/// The discs in one unit of output.
const OUTPUT_DISCS: f32 = 4.0;
/// A layer's weights start at random, up to this far from 0.
const FIRST_WEIGHTS: f32 = 0.2;
/// The share of an error that each row of a rare pattern corrects.
const ROW_RATE: f32 = 0.03;
/// A row that is seen more often than this takes smaller steps.
const COMMON: f32 = 3000.0;
const LAYER_RATE: f32 = 0.001;
/// Errors count as at most this many discs, since a few labels are far off.
const WORST_ERROR: f32 = 12.0;
/// Samples in a layer's batch.
const BATCH: u32 = 128;
const INPUTS: usize = 2 * LANES;
const ZERO: Floats = [0.0; LANES];
/// As in the evaluation, the first unit is linear and the others are cut off at 0.
const FLOORS: [Floats; 2] = {
    let mut floors = [ZERO; 2];
    floors[0][0] = f32::MIN;
    floors
};
const SIGNS: [f32; 2] = [1.0, -1.0];

/// The rows that a board picks: its patterns', then its counts'.
#[derive(Clone, Copy)]
pub(super) struct Active {
    rows: [u32; PATTERNS + COUNTS],
    phase: usize,
}

/// For each input and then the bias: its weights in the units that count for, and against.
type Matrix = [[Floats; 2]; INPUTS + 1];

#[derive(Clone)]
#[repr(align(64))]
struct FloatLayer {
    weights: Matrix,
    /// The weights by unit and then by input, for the way back.
    transposed: [[Floats; 2]; INPUTS],
    gradient: Matrix,
    mean: Matrix,
    mean_square: Matrix,
    samples: u32,
}

/// What the way back needs of the way forward.
struct Forward {
    around: [Floats; 4],
    inputs: [f32; INPUTS],
    units: [Floats; 2],
    output: f32,
}

pub(super) struct Network<K> {
    kernel: K,
    /// By row of the evaluation's pattern tables: its row here, which its mirror image shares.
    classes: Vec<u32>,
    /// The counts' rows, then the patterns', which stay between -1 and 1.
    rows: Pages<f32>,
    /// The size of each row's steps.
    rates: Vec<f32>,
    layers: Vec<FloatLayer>,
}

impl<K: Kernel> Network<K> {
    /// The rows start at 0, so that a pattern that is never seen says nothing.
    pub fn new(kernel: K, random: &mut Random) -> Self {
        let (mut classes, mut count) = (mirror_classes(), COUNT_ROWS);
        for row in 0..classes.len() {
            let first_of_class = classes[row] as usize == row;
            classes[row] = if first_of_class {
                count as u32
            } else {
                classes[classes[row] as usize]
            };
            count += usize::from(first_of_class);
        }
        let mut draw = |_| (random.below(2001) as f32 / 1000.0 - 1.0) * FIRST_WEIGHTS;
        let layer = FloatLayer::new(from_fn(|_| from_fn(|_| from_fn(&mut draw))));
        Self {
            kernel,
            classes,
            rows: Pages::essential(count * LANES),
            rates: vec![1.0; count],
            layers: vec![layer; PHASES],
        }
    }

    #[inline(always)]
    fn rows(&self) -> &[Floats] {
        self.rows.as_chunks().0
    }

    /// Also starts to load the rows, so it pays to call this one sample ahead.
    #[inline(always)]
    pub fn active(&self, discs: Discs) -> Active {
        let indexes = Indexes::new(discs);
        let mut rows = [0; _];
        for n in 0..PATTERNS {
            rows[n] = self.classes[OFFSETS[n % QUARTER_PATTERNS] + usize::from(indexes.0[n])];
        }
        for (row, index) in rows[PATTERNS..]
            .iter_mut()
            .zip(counts(discs, self.kernel.both_moves(discs)))
        {
            *row = index as u32;
        }
        for row in rows {
            prefetch(&self.rows()[row as usize]);
            prefetch(&self.rates[row as usize]);
        }
        Active {
            rows,
            phase: phase(discs.empties()),
        }
    }

    /// Gives smaller steps to the rows that are seen often, or they would never settle. Each of
    /// `boards` stands for `weight` samples.
    #[inline(always)]
    pub fn set_rates(&mut self, boards: impl Iterator<Item = Discs>, weight: u32) {
        let mut seen = vec![0_u32; self.rates.len()];
        for discs in boards {
            for row in self.active(discs).rows {
                seen[row as usize] = seen[row as usize].saturating_add(weight);
            }
        }
        for (rate, seen) in self.rates.iter_mut().zip(seen) {
            *rate = (COMMON / (COMMON + seen as f32)).sqrt();
        }
    }

    #[inline(always)]
    fn forward(&self, active: &Active) -> Forward {
        let kernel = self.kernel;
        let (mut corners, mut edges) = ([ZERO; 4], [ZERO; 4]);
        for quarter in 0..4 {
            for n in 0..QUARTER_PATTERNS {
                let row = self.rows()[active.rows[quarter * QUARTER_PATTERNS + n] as usize];
                let sum = if n < CORNER_PATTERNS {
                    &mut corners[quarter]
                } else {
                    &mut edges[quarter]
                };
                *sum = kernel.add(*sum, row);
            }
        }
        let (mut total, mut rectified, mut around) = (ZERO, ZERO, [ZERO; 4]);
        for &row in &active.rows[PATTERNS..] {
            total = kernel.add(total, self.rows()[row as usize]);
        }
        for quarter in 0..4 {
            let own = kernel.add(corners[quarter], edges[quarter]);
            around[quarter] = kernel.add(own, edges[(quarter + 3) % 4]);
            total = kernel.add(total, own);
            rectified = kernel.add(rectified, kernel.max(around[quarter], ZERO));
        }
        let inputs: [f32; INPUTS] = bytemuck::cast([total, rectified]);
        let weights = &self.layers[active.phase].weights;
        let units = product(kernel, weights[INPUTS], &inputs, &weights[..INPUTS]);
        let (plus, minus) = (
            kernel.max(units[0], FLOORS[0]),
            kernel.max(units[1], FLOORS[1]),
        );
        let output = lane_sum(kernel.add_scaled(plus, -1.0, minus));
        Forward {
            around,
            inputs,
            units,
            output,
        }
    }

    /// Moves the value of a board towards `label`. `pace` falls from 1 to 0 over the training.
    #[inline(always)]
    pub fn learn(&mut self, active: &Active, label: f32, pace: f32) {
        let kernel = self.kernel;
        let forward = self.forward(active);
        let error =
            (label - forward.output * OUTPUT_DISCS).clamp(-WORST_ERROR, WORST_ERROR) / OUTPUT_DISCS;

        // The slopes of the output: by each unit, by each input, and by each group of rows.
        let mut by_unit = [ZERO; 2];
        for half in 0..2 {
            by_unit[half] =
                kernel.where_above(forward.units[half], FLOORS[half], [SIGNS[half]; LANES]);
        }
        let layer = &mut self.layers[active.phase];
        let [by_total, by_rectified] =
            product(kernel, [ZERO; 2], by_unit.as_flattened(), &layer.transposed);
        let (mut by_corner, mut by_edge, mut squares) = ([ZERO; 4], [ZERO; 4], ZERO);
        for quarter in 0..4 {
            let here = kernel.where_above(forward.around[quarter], ZERO, by_rectified);
            let next = kernel.where_above(forward.around[(quarter + 1) % 4], ZERO, by_rectified);
            by_corner[quarter] = kernel.add(by_total, here);
            by_edge[quarter] = kernel.add(by_corner[quarter], next);
            for slope in [by_corner[quarter], by_edge[quarter]] {
                squares = kernel.add(squares, kernel.mul(slope, slope));
            }
        }

        for (gradient, input) in layer
            .gradient
            .iter_mut()
            .zip(forward.inputs.into_iter().chain([1.0]))
        {
            for half in 0..2 {
                gradient[half] = kernel.add_scaled(gradient[half], error * input, by_unit[half]);
            }
        }
        layer.samples += 1;
        if layer.samples == BATCH {
            layer.update(LAYER_RATE * pace);
        }

        let (rows, _) = self.rows.as_chunks_mut();
        let step = error * ROW_RATE * pace / (0.25 + lane_sum(squares) / 8.0);
        for quarter in 0..4 {
            for n in 0..QUARTER_PATTERNS {
                let row = active.rows[quarter * QUARTER_PATTERNS + n] as usize;
                let slope = if n < CORNER_PATTERNS {
                    by_corner[quarter]
                } else {
                    by_edge[quarter]
                };
                let moved = kernel.add_scaled(rows[row], step * self.rates[row], slope);
                rows[row] = kernel.min(kernel.max(moved, [-1.0; LANES]), [1.0; LANES]);
            }
        }
        for row in active.rows[PATTERNS..].iter().map(|&row| row as usize) {
            rows[row] = kernel.add_scaled(rows[row], step * self.rates[row], by_total);
        }
    }

    /// The network in integers.
    pub fn weights(&self) -> Weights {
        let row_scale = f32::from(i8::MAX);
        let output_scale = OUTPUT_DISCS * Layer::STEPS;
        Weights::build_v1(|tables| {
            for (words, row) in tables.counts.iter_mut().zip(self.rows()) {
                *words = row.map(|value| (value * row_scale).round() as i16);
            }
            for (bytes, &class) in tables.patterns.iter_mut().zip(&self.classes) {
                *bytes = self.rows()[class as usize].map(|value| (value * row_scale).round() as i8);
            }
            for (layer, floats) in tables.layers.iter_mut().zip(&self.layers) {
                let scaled = |input: usize, unit: usize| {
                    floats.weights[input].as_flattened()[unit] * output_scale
                };
                let weight = |input, unit| scaled(input, unit) / row_scale;
                *layer = Layer::new(weight, |unit| scaled(INPUTS, unit));
            }
        })
    }
}

impl FloatLayer {
    fn new(weights: Matrix) -> Self {
        let zero = [[ZERO; 2]; INPUTS + 1];
        Self {
            weights,
            transposed: transposed(&weights),
            gradient: zero,
            mean: zero,
            mean_square: zero,
            samples: 0,
        }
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
        self.transposed = transposed(&self.weights);
        self.samples = 0;
    }
}

fn transposed(weights: &Matrix) -> [[Floats; 2]; INPUTS] {
    from_fn(|unit| from_fn(|half| from_fn(|n| weights[half * LANES + n].as_flattened()[unit])))
}
