//! The trained evaluation as the search uses it, of whichever version the weights are.

use super::features::Indexes;
use super::{DISC, Estimate, Evaluation, v1, v2};
use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Discs, Score, Square};

#[derive(Clone, Copy)]
pub(crate) enum Patterns<'a> {
    V1(&'a v1::Tables),
    V2(&'a v2::Tables),
}

impl Patterns<'_> {
    /// The value of one board, outside any search.
    pub fn estimate(self, discs: Discs) -> i32 {
        self.evaluate(Scalar, discs, &Indexes::new(discs))
    }

    /// This is not inlined, so that there is one copy for each kernel and the indexes are read from
    /// memory. That is faster than extracting them from the vectors in which they were computed.
    fn value(self, kernel: impl Kernel, discs: Discs, indexes: &Indexes) -> Estimate {
        kernel.enter(
            #[inline(always)]
            move || match (self, kernel.both_moves(discs)) {
                (_, [0, replies]) => self.without_move(kernel, discs, replies, indexes),
                (Self::V1(tables), moves) => {
                    Estimate::plain(tables.value(kernel, discs, moves, indexes))
                }
                (Self::V2(tables), moves) => tables.value(kernel, discs, moves, indexes),
            },
        )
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
    ) -> Estimate {
        match replies {
            0 => Estimate::plain(Self::final_value(discs.final_score())),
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
        self.value(kernel, discs, indexes).value
    }

    #[inline(always)]
    fn assess(self, kernel: impl Kernel, discs: Discs, indexes: &Indexes) -> Estimate {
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
