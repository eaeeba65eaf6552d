//! The evaluation of version 1 weights files, which can still be loaded but are no longer made.
//!
//! Each pattern picks a row of 16 numbers from its table. The rows are added up twice: over the
//! whole board, and round each corner with the negative sums cut off, which lets the patterns there
//! act together. A small layer for the phase of the game turns the 32 sums into discs.

use super::features::{
    ADDRESSABLE_ROWS, CORNER_PATTERNS, COUNT_ROWS, Indexes, OFFSETS, QUARTER_PATTERNS, counts,
};
use super::{Header, ProbCutModel};
use crate::board::Discs;
use crate::board::kernel::{Kernel, LANES, Words};

type Layer = super::layer::Layer<{ LANES + 1 }, 2, 12>;

/// The stages of the game that have a layer of their own.
const PHASES: usize = 8;

#[inline(always)]
const fn phase(empties: u32) -> usize {
    empties as usize / 8 % PHASES
}

/// A file, byte for byte. It is used as it is.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Tables {
    header: Header,
    /// How far a deep midgame search strays from a shallow one: the standard deviation in sixteenths
    /// of a disc, as a weight for each term in [`Tables::model`]. All are 0 if it was not measured.
    midgame_spread: [f32; 6],
    _endgame_spread: [f32; 6],
    layers: [Layer; PHASES],
    counts: [Words; COUNT_ROWS],
    patterns: [[i8; LANES]; ADDRESSABLE_ROWS],
}

impl Tables {
    /// The value of a board on which the side to move has a move.
    #[inline(always)]
    pub(super) fn value(
        &self,
        kernel: impl Kernel,
        discs: Discs,
        moves: [u64; 2],
        indexes: &Indexes,
    ) -> i32 {
        let zero = [0; LANES];
        let (mut corners, mut edges) = ([zero; 4], [zero; 4]);
        for n in 0..CORNER_PATTERNS {
            self.add_rows(kernel, &mut corners, n, indexes);
        }
        for n in CORNER_PATTERNS..QUARTER_PATTERNS {
            self.add_rows(kernel, &mut edges, n, indexes);
        }
        let (mut total, mut rectified) = (zero, zero);
        for quarter in 0..4 {
            let own = kernel.add_words(corners[quarter], edges[quarter]);
            let around = kernel.add_words(own, edges[(quarter + 3) % 4]);
            total = kernel.add_words(total, own);
            rectified = kernel.add_words(rectified, kernel.rectify_words(around));
        }
        for index in counts(discs, moves) {
            total = kernel.add_words(total, self.counts[index]);
        }
        let inputs: [[i16; 2]; LANES] = bytemuck::cast([total, rectified]);
        self.layers[phase(discs.empties())].value(kernel, &inputs)
    }

    /// Adds the row of each quarter's `n`th pattern to its sum.
    #[inline(always)]
    fn add_rows(&self, kernel: impl Kernel, sums: &mut [Words; 4], n: usize, indexes: &Indexes) {
        let rows = kernel.table(&self.patterns[OFFSETS[n]..][..1 << 16]);
        for (quarter, sum) in sums.iter_mut().enumerate() {
            let row = &rows[usize::from(indexes.0[quarter * QUARTER_PATTERNS + n])];
            *sum = kernel.add_words(*sum, kernel.widen(row));
        }
    }

    /// The default ProbCut model, scaled by the spread that was measured for these weights.
    pub(super) fn model(&self) -> ProbCutModel {
        /// The spread of the weights to which the default model was fitted.
        const DEFAULT_SPREAD: f32 = 43.0;
        let mut model = ProbCutModel::DEFAULT;
        if self.midgame_spread != [0.0; 6] {
            // The terms for searches of 2 and 6 plies with 32 empty squares.
            let terms = [1.0, 1.0, 1.0, std::f32::consts::SQRT_2, 2.0, 2.0];
            let products = self.midgame_spread.iter().zip(terms).map(|(a, b)| a * b);
            let spread = products.sum::<f32>() as i32 as f32;
            model.spread[0] += libm::logf((spread / DEFAULT_SPREAD).clamp(0.5, 3.0));
        }
        model
    }
}
