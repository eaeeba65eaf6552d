//! The trained evaluation in floating point, and one step of learning on all cores.
//!
//! A step has two stages. First each phase computes the gradients of its own samples. Then each
//! table applies them to its own rows. No two tasks write the same numbers, and each keeps the
//! samples' order, so the result does not depend on the number of threads.

use std::ops::Range;

use rayon::prelude::*;

use super::floats::lane_sum;
use super::games::Sample;
use super::phase::{Phase, Row, ZERO};
use super::quantize;
use crate::board::Discs;
use crate::board::kernel::{Kernel, LANES, Pages, prefetch};
use crate::eval::features::{COUNT_ROWS, COUNTS, Indexes, counts};
use crate::eval::v2::{CLASSES, CORNER_ROWS, PHASES, QUARTER_ROWS};
use crate::eval::{Weights, mobility_patterns, v2};
use crate::util::random::Random;

// These were chosen for the least error on held-out games.

/// The share of an error that each row of a rare pattern corrects.
const ROW_RATE: f32 = 0.065;
/// A row that is seen more often than this takes smaller steps.
const COMMON: f32 = 3000.0;
/// The weight decay of a rare row on each update, which keeps it from learning noise.
const DECAY: f32 = 0.002;
/// The rates suit this many samples. After more, they fall with the cube root of the number.
const HORIZON: f32 = 2e7;
/// How often each row is seen is counted on one sample in this many.
const COUNT_EVERY: usize = 16;

/// The classes of the four quarters' rows, and then the counts' rows.
const ACTIVE: usize = 4 * QUARTER_ROWS + COUNTS;
const ROWS: usize = CLASSES + COUNT_ROWS;

/// The updates that one sample makes to its rows.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Gradient {
    /// The step for each quarter's corner and edge, and last for the counts.
    steps: [Row; 9],
    rows: [u32; ACTIVE],
}

/// The rows that share a task.
struct Table {
    rows: Range<usize>,
    /// Each place in a gradient's rows that picks one of them, with the place of its step.
    places: Vec<(usize, usize)>,
    /// How far from 0 their numbers may go, and still fit in a file.
    limit: f32,
}

/// All that has been learnt.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct State {
    rows: [Row; ROWS],
    phases: [Phase; PHASES],
    /// How often each row came up among the counted samples.
    seen: [u64; ROWS],
    counted: u64,
}

pub(super) struct Network<K> {
    finder: RowFinder<K>,
    /// The bytes of a [`State`].
    state: Pages<u8>,
    /// The factor by which the learning rates have fallen with the number of samples.
    annealing: f32,
    /// The size of each row's steps.
    rates: Vec<f32>,
    tables: Vec<Table>,
    /// The gradients of the current step, by phase.
    gradients: Vec<Vec<Gradient>>,
}

/// Finds the rows of a board.
struct RowFinder<K> {
    kernel: K,
    classes: Vec<u32>,
}

impl<K: Kernel> RowFinder<K> {
    #[inline(always)]
    fn rows(&self, discs: Discs) -> [u32; ACTIVE] {
        let (indexes, moves) = (Indexes::new(discs), self.kernel.both_moves(discs));
        let (mobility, mut active) = (
            mobility_patterns::rows(self.kernel, discs, moves),
            [0; ACTIVE],
        );
        let (quarters, rest) = active.as_chunks_mut::<QUARTER_ROWS>();
        for (quarter, classes) in quarters.iter_mut().enumerate() {
            for (class, [start, place]) in classes
                .iter_mut()
                .zip(v2::quarter_rows(&mobility, &indexes, quarter))
            {
                *class = self.classes[start + place];
            }
        }
        for (row, count) in rest.iter_mut().zip(counts(discs, moves)) {
            *row = (CLASSES + count) as u32;
        }
        active
    }

    fn tables(&self) -> Vec<Table> {
        let mut starts: Vec<_> = v2::table_starts()
            .map(|row| self.classes[row] as usize)
            .collect();
        starts.extend([CLASSES, ROWS]);
        let example = self.rows(crate::board::Position::START.discs());
        let step = |place: usize| match place / QUARTER_ROWS {
            quarter @ ..4 => 2 * quarter + usize::from(place % QUARTER_ROWS >= CORNER_ROWS),
            _ => 8,
        };
        let table = |ends: &[usize]| {
            let rows = ends[0]..ends[1];
            let places = (0..ACTIVE).filter(|&place| rows.contains(&(example[place] as usize)));
            Table {
                places: places.map(|place| (place, step(place))).collect(),
                limit: if rows.start < CLASSES {
                    quantize::LIMIT
                } else {
                    f32::MAX
                },
                rows,
            }
        };
        starts.windows(2).map(table).collect()
    }
}

impl<K: Kernel> Network<K> {
    /// The rows start at 0, so that a pattern that is never seen says nothing.
    pub fn new(kernel: K, random: &mut Random) -> Self {
        let finder = RowFinder {
            kernel,
            classes: v2::classes(),
        };
        let mut state = Pages::essential(size_of::<State>());
        bytemuck::from_bytes_mut::<State>(&mut state)
            .phases
            .fill(Phase::new(random));
        Self {
            state,
            annealing: 1.0,
            rates: vec![1.0; ROWS],
            tables: finder.tables(),
            gradients: vec![Vec::new(); PHASES],
            finder,
        }
    }

    /// Sets each row's learning rate for the samples that come next. Rows that are seen often get
    /// smaller steps, or they would never converge.
    pub fn update_rates(&mut self, samples: &[Sample]) {
        let State { seen, counted, .. } = bytemuck::from_bytes_mut(&mut self.state);
        self.finder.kernel.enter(
            #[inline(always)]
            || {
                for sample in samples.iter().step_by(COUNT_EVERY) {
                    *counted += 1;
                    for row in self.finder.rows(sample.discs) {
                        seen[row as usize] += 1;
                    }
                }
            },
        );
        let counted = (*counted).max(1) as f32;
        self.annealing = libm::cbrtf(HORIZON / (counted * COUNT_EVERY as f32)).min(1.0);
        let weight = HORIZON / (self.annealing * self.annealing * counted);
        for (rate, &seen) in self.rates.iter_mut().zip(&*seen) {
            *rate = (COMMON / (COMMON + seen as f32 * weight)).sqrt();
        }
    }

    /// The learnt state as bytes, to save or to overwrite.
    pub fn state(&mut self) -> &mut [u8] {
        &mut self.state
    }

    /// Takes one step of gradient descent on a batch of samples.
    pub fn learn(&mut self, samples: &[Sample], learning_rate: f32) {
        let State { rows, phases, .. } = bytemuck::from_bytes_mut(&mut self.state);
        let (finder, kernel, learning_rates) = (
            &self.finder,
            self.finder.kernel,
            [learning_rate, learning_rate * self.annealing],
        );
        let tasks = phases.par_iter_mut().zip(&mut self.gradients).enumerate();
        tasks
            .with_max_len(1)
            .for_each(|(number, (phase, gradients))| {
                kernel.enter(
                    #[inline(always)]
                    || {
                        let own = samples
                            .iter()
                            .filter(|it| v2::phase(it.discs.empties()) == number);
                        gradients.clear();
                        // Each sample is processed one turn late, so that its rows have time to
                        // reach the cache.
                        let mut waiting = None;
                        for sample in own.map(Some).chain([None]) {
                            let mut next = None;
                            if let Some(sample) = sample {
                                let active = finder.rows(sample.discs);
                                active.iter().for_each(|&row| fetch(&rows[row as usize]));
                                next = Some((active, sample.label));
                            }
                            if let Some((active, label)) = std::mem::replace(&mut waiting, next) {
                                gradients.push(backpropagate(
                                    kernel,
                                    rows,
                                    phase,
                                    active,
                                    label,
                                    learning_rates,
                                ));
                            }
                        }
                    },
                );
            });

        let mut rest = &mut rows[..];
        let own_rows = |table: &Table| rest.split_off_mut(..table.rows.len());
        let parts: Vec<_> = self.tables.iter().filter_map(own_rows).collect();
        let tasks = parts.into_par_iter().zip(&self.tables);
        tasks.with_max_len(1).for_each(|(rows, table)| {
            kernel.enter(
                #[inline(always)]
                || {
                    for gradients in &self.gradients {
                        table.learn(
                            kernel,
                            rows,
                            &self.rates[table.rows.clone()],
                            gradients,
                            learning_rate,
                        );
                    }
                },
            );
        });
    }

    /// The network in integers.
    pub fn weights(&self) -> Weights {
        let State { rows, phases, .. } = bytemuck::from_bytes(&self.state);
        quantize::weights(rows, phases)
    }
}

#[inline(always)]
fn fetch([low, high]: &Row) {
    prefetch(low);
    prefetch(high);
}

#[inline(always)]
fn add(kernel: impl Kernel, a: Row, b: Row) -> Row {
    [kernel.add(a[0], b[0]), kernel.add(a[1], b[1])]
}

#[inline(always)]
fn mul(kernel: impl Kernel, a: Row, b: Row) -> Row {
    [kernel.mul(a[0], b[0]), kernel.mul(a[1], b[1])]
}

#[inline(always)]
fn sum(kernel: impl Kernel, rows: &[Row; ROWS], active: &[u32]) -> Row {
    let mut sum = ZERO;
    for &row in active {
        sum = add(kernel, sum, rows[row as usize]);
    }
    sum
}

/// Trains a phase's layer on a sample, and computes the updates of the sample's rows. They are
/// normalised, so that they move the output by a known amount.
#[inline(always)]
fn backpropagate(
    kernel: impl Kernel,
    rows: &[Row; ROWS],
    phase: &mut Phase,
    active: [u32; ACTIVE],
    label: f32,
    [learning_rate, layer_learning_rate]: [f32; 2],
) -> Gradient {
    let (quarters, counts) = active.as_chunks::<QUARTER_ROWS>();
    let (mut corners, mut edges, mut around) = ([ZERO; 4], [ZERO; 4], [ZERO; 4]);
    for quarter in 0..4 {
        corners[quarter] = sum(kernel, rows, &quarters[quarter][..CORNER_ROWS]);
        edges[quarter] = sum(kernel, rows, &quarters[quarter][CORNER_ROWS..]);
    }
    let (mut total, mut squares) = (sum(kernel, rows, counts), ZERO);
    for quarter in 0..4 {
        let own = add(kernel, corners[quarter], edges[quarter]);
        let [low, high] = add(kernel, own, edges[(quarter + 3) % 4]);
        around[quarter] = [kernel.max(low, ZERO[0]), kernel.max(high, ZERO[0])];
        total = add(kernel, total, own);
        squares = add(
            kernel,
            squares,
            mul(kernel, around[quarter], around[quarter]),
        );
    }
    let (error, [by_total, by_squares]) =
        phase.learn(kernel, &[total, squares], label, layer_learning_rate);

    let by_squares = add(kernel, by_squares, by_squares);
    let (mut steps, mut size) = ([by_total; 9], ZERO);
    for quarter in 0..4 {
        let corner = add(kernel, by_total, mul(kernel, by_squares, around[quarter]));
        let edge = add(
            kernel,
            corner,
            mul(kernel, by_squares, around[(quarter + 1) % 4]),
        );
        (steps[2 * quarter], steps[2 * quarter + 1]) = (corner, edge);
        size = add(
            kernel,
            size,
            add(kernel, mul(kernel, corner, corner), mul(kernel, edge, edge)),
        );
    }
    let length =
        error * ROW_RATE * learning_rate / (0.25 + lane_sum(kernel.add(size[0], size[1])) / 8.0);
    for step in &mut steps {
        *step = mul(kernel, *step, [[length; LANES]; 2]);
    }
    Gradient {
        steps,
        rows: active,
    }
}

impl Table {
    #[inline(always)]
    fn learn(
        &self,
        kernel: impl Kernel,
        rows: &mut [Row],
        rates: &[f32],
        gradients: &[Gradient],
        learning_rate: f32,
    ) {
        /// How many gradients ahead the rows are fetched.
        const AHEAD: usize = 3;
        for (number, gradient) in gradients.iter().enumerate() {
            for &(place, step) in &self.places {
                if let Some(later) = gradients.get(number + AHEAD) {
                    let index = later.rows[place] as usize - self.rows.start;
                    fetch(&rows[index]);
                    prefetch(&rates[index]);
                }
                let index = gradient.rows[place] as usize - self.rows.start;
                let (row, rate) = (&mut rows[index], rates[index]);
                let kept = [1.0 - DECAY * learning_rate * rate * rate; LANES];
                for (numbers, step) in row.iter_mut().zip(gradient.steps[step]) {
                    let moved = kernel.add_scaled(kernel.mul(*numbers, kept), rate, step);
                    *numbers =
                        kernel.max(kernel.min(moved, [self.limit; LANES]), [-self.limit; LANES]);
                }
            }
        }
    }
}
