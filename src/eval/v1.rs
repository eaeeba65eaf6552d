//! The evaluation of version 1 weights files.
//!
//! Each pattern picks a row of 16 numbers from its table. The rows are added up twice: over the
//! whole board, and round each corner with the negative sums cut off, which lets the patterns there
//! act together. A small layer for the phase of the game turns the 32 sums into discs.

use super::features::{
    ADDRESSABLE_ROWS, CORNER_PATTERNS, COUNT_ROWS, Indexes, OFFSETS, QUARTER_PATTERNS, counts,
};
use super::{Header, Model};
use crate::board::Discs;
use crate::board::kernel::{Kernel, LANES, Words};

pub(crate) type Layer = super::layer::Layer<{ LANES + 1 }, 2, 12>;

/// The stages of the game that have a layer of their own.
pub(crate) const PHASES: usize = 8;

#[inline(always)]
pub(crate) const fn phase(empties: u32) -> usize {
    empties as usize / 8 % PHASES
}

/// A file, byte for byte. It is used as it is.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Tables {
    header: Header,
    pub spreads: Spreads,
    pub layers: [Layer; PHASES],
    pub counts: [Words; COUNT_ROWS],
    pub patterns: [[i8; LANES]; ADDRESSABLE_ROWS],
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

    /// The usual model, widened by as much as these weights' searches were found to stray more.
    pub(super) fn model(&self) -> Model {
        /// That of the weights to which the usual model was fitted.
        const USUAL_SPREAD: f32 = 43.0;
        let mut model = Model::USUAL;
        if self.spreads.midgame != Spread::default() {
            let spread = self.spreads.midgame.at(Spread::midgame_terms(32, 2, 6)) as f32;
            model.spread[0] += libm::logf((spread / USUAL_SPREAD).clamp(0.5, 3.0));
        }
        model
    }
}

/// The standard deviation of a deep search's value less a shallow one's, in sixteenths of a disc, as
/// a weighted sum of terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Spread(pub [f32; Spread::TERMS]);

#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Spreads {
    /// Between two depths of the midgame search.
    pub midgame: Spread,
    /// Between a depth of the midgame search and the exact score.
    pub endgame: Spread,
}

impl Spread {
    pub const TERMS: usize = 6;
    /// Half a disc and 16 discs: a fit that leaves this range has been stretched too far.
    const RANGE: (i32, i32) = (8, 256);

    /// Square roots, because each further ply tells less than the one before. They also keep the
    /// sum tame at depths too costly to measure.
    pub fn midgame_terms(empties: u32, shallow: u32, deep: u32) -> [f32; Self::TERMS] {
        let stage = empties as f32 / 32.0;
        let (shallow, gap) = (
            (shallow.min(8) as f32).sqrt(),
            ((deep - shallow).min(12) as f32).sqrt(),
        );
        [1.0, stage, stage * stage, shallow, gap, gap * stage]
    }

    pub fn endgame_terms(empties: u32, shallow: u32) -> [f32; Self::TERMS] {
        let (stage, shallow) = ((empties.min(26) as f32).sqrt(), shallow.min(10) as f32);
        [1.0, stage, shallow, shallow.sqrt(), 0.0, 0.0]
    }

    pub fn at(&self, terms: [f32; Self::TERMS]) -> i32 {
        let sum: f32 = self
            .0
            .iter()
            .zip(terms)
            .map(|(weight, term)| weight * term)
            .sum();
        (sum as i32).clamp(Self::RANGE.0, Self::RANGE.1)
    }
}
