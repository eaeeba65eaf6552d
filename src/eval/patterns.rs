//! The trained evaluation.
//!
//! Each pattern picks a row of 16 numbers from its table. The rows are added up twice: over the
//! whole board, and round each corner with the negative sums cut off, which lets the patterns there
//! act together. A small layer for the phase of the game turns the 32 sums into discs.

use super::features::{CORNER_PATTERNS, Indexes, OFFSETS, QUARTER_PATTERNS, counts};
use super::weights::{Tables, phase};
use super::{Evaluation, Weights};
use crate::board::kernel::{Kernel, LANES, Scalar, Words};
use crate::board::{Discs, Score, Square};

/// Values are in sixteenths of a disc.
pub(crate) const DISC: i32 = 16;
/// A layer's output has this many bits more than a value.
pub(crate) const OUTPUT_BITS: u32 = 12;

#[derive(Clone, Copy)]
pub(crate) struct Patterns<'a>(&'a Tables);

impl<'a> Patterns<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        Self(weights.tables())
    }

    /// The value of one board, outside any search.
    pub fn estimate(self, discs: Discs) -> i32 {
        self.evaluate(Scalar, discs, &Indexes::new(discs))
    }

    /// One copy for each kernel, which also has the indexes read from memory: that is faster than
    /// picking them out of the vectors that they were computed in.
    fn value(self, kernel: impl Kernel, discs: Discs, indexes: &Indexes) -> i32 {
        kernel.enter(
            #[inline(always)]
            move || {
                let [mut total, corners] = self.sums(kernel, indexes);
                let moves = kernel.both_moves(discs);
                if moves[0] == 0 {
                    return self.without_move(kernel, discs, moves[1], indexes);
                }
                for index in counts(discs, moves) {
                    total = kernel.add_words(total, self.0.counts[index]);
                }
                let layer = &self.0.layers[phase(discs.empties())];
                let output = kernel.layer_output(layer, &bytemuck::cast([total, corners]));
                // Only a finished game is worth all 64.
                (output >> OUTPUT_BITS).clamp(1 - 64 * DISC, 64 * DISC - 1)
            },
        )
    }

    #[inline(always)]
    fn sums(self, kernel: impl Kernel, indexes: &Indexes) -> [Words; 2] {
        let zero = [0; LANES];
        let (mut corners, mut edges) = ([zero; 4], [zero; 4]);
        let (quarters, _) = indexes.0.as_chunks::<QUARTER_PATTERNS>();
        for quarter in 0..4 {
            for (n, offset) in OFFSETS.into_iter().enumerate() {
                let row =
                    kernel.widen(&self.0.patterns[offset + usize::from(quarters[quarter][n])]);
                let sum = if n < CORNER_PATTERNS {
                    &mut corners[quarter]
                } else {
                    &mut edges[quarter]
                };
                *sum = kernel.add_words(*sum, row);
            }
        }
        let (mut total, mut rectified) = (zero, zero);
        for quarter in 0..4 {
            let own = kernel.add_words(corners[quarter], edges[quarter]);
            let around = kernel.add_words(own, edges[(quarter + 3) % 4]);
            total = kernel.add_words(total, own);
            rectified = kernel.add_words(rectified, kernel.rectify_words(around));
        }
        [total, rectified]
    }

    /// The weights are fitted only to sides that have a move.
    #[cold]
    #[inline(never)]
    fn without_move(
        self,
        kernel: impl Kernel,
        discs: Discs,
        replies: u64,
        indexes: &Indexes,
    ) -> i32 {
        match replies {
            0 => Self::final_value(discs.final_score()),
            _ => -self.value(kernel, discs.passed(), &indexes.passed()),
        }
    }
}

impl Evaluation for Patterns<'_> {
    type State = Indexes;

    const SALT: u64 = 0x9e37_79b9_7f4a_7c15;
    const UNIT: i32 = DISC;
    const ORDERING_DEPTH: u32 = 3;

    #[inline(always)]
    fn state(discs: Discs) -> Indexes {
        Indexes::new(discs)
    }

    #[inline(always)]
    fn state_after(indexes: &Indexes, square: Square, flips: u64) -> Indexes {
        indexes.after(square, flips)
    }

    #[inline(always)]
    fn state_passed(indexes: &Indexes) -> Indexes {
        indexes.passed()
    }

    #[inline(always)]
    fn evaluate(self, kernel: impl Kernel, discs: Discs, indexes: &Indexes) -> i32 {
        self.value(kernel, discs, indexes)
    }

    #[inline(always)]
    fn final_value(score: i32) -> i32 {
        score * DISC
    }

    fn score(value: i32) -> Score {
        Score::Discs(value as f32 / DISC as f32)
    }
}
