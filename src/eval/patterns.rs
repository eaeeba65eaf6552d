//! The trained evaluation: the sum of one weight for each pattern and each count.

use super::features::{Indexes, OFFSETS, PATTERNS, counts};
use super::{Evaluation, Spreads, Weights};
use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Discs, Score, Square};

/// Weights and values are in sixteenths of a disc.
pub(crate) const DISC: i32 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Patterns<'a> {
    weights: super::weights::View<'a>,
    spreads: &'a Spreads,
}

impl<'a> Patterns<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        Self {
            weights: weights.view(),
            spreads: weights.spreads(),
        }
    }

    #[inline(always)]
    fn sum(self, discs: Discs, moves: [u64; 2], indexes: &Indexes) -> i32 {
        let mut value = pattern_sum(self.weights.patterns(discs.empties()), indexes);
        let weights = self.weights.counts(discs.empties());
        for index in counts(discs, moves) {
            value += i32::from(i16::from_le_bytes(weights[index]));
        }
        // Only a finished game is worth all 64.
        value.clamp(1 - 64 * DISC, 64 * DISC - 1)
    }

    /// The weights are fitted only to sides that have a move.
    #[cold]
    #[inline(never)]
    fn without_move(self, discs: Discs, replies: u64, indexes: &Indexes) -> i32 {
        match replies {
            0 => Self::final_value(discs.final_score()),
            _ => -self.sum(discs.passed(), [replies, 0], &indexes.passed()),
        }
    }

    /// The value of one board, outside any search.
    pub fn estimate(self, discs: Discs) -> i32 {
        self.evaluate(Scalar, discs, &Indexes::new(discs))
    }
}

impl Evaluation for Patterns<'_> {
    type State = Indexes;

    const SALT: u64 = 0x9e37_79b9_7f4a_7c15;
    const UNIT: i32 = DISC;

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
        match kernel.both_moves(discs) {
            [0, replies] => self.without_move(discs, replies, indexes),
            moves => self.sum(discs, moves, indexes),
        }
    }

    #[inline(always)]
    fn final_value(score: i32) -> i32 {
        score * DISC
    }

    fn score(value: i32) -> Score {
        Score::Discs(value as f32 / DISC as f32)
    }

    #[inline(always)]
    fn spreads(&self) -> Option<&Spreads> {
        Some(self.spreads)
    }
}

/// Out of line and outside any kernel on purpose: the compiler then reads the indexes with plain
/// loads, which beat both vector extracts and gathers.
#[inline(never)]
fn pattern_sum(weights: &super::weights::PhaseWindow, indexes: &Indexes) -> i32 {
    let weight = |n: usize| i32::from(weights[OFFSETS[n] + usize::from(indexes.0[n])] as i8);
    macro_rules! eights {
        ($($n:literal)*) => {
            0 $(+ (weight($n) + weight($n + 1) + weight($n + 2) + weight($n + 3))
                + (weight($n + 4) + weight($n + 5) + weight($n + 6) + weight($n + 7)))*
        };
    }
    const { assert!(PATTERNS == 64) };
    eights!(0 8 16 24 32 40 48 56)
}
