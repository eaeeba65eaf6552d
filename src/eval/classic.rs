//! The values that `medium` and `hard` play by: corners, the squares beside them, mobility and
//! frontier discs.

use super::Evaluation;
use crate::board::kernel::Kernel;
use crate::board::lines::{around, sideways, vertically};
use crate::board::{Bitboard, Discs, Score, Square};

const CORNER: i32 = 100;
/// The diagonal neighbour of an empty corner.
const X_SQUARE: i32 = -45;
/// An edge neighbour of an empty corner.
const C_SQUARE: i32 = -15;
/// Each legal move.
const MOBILITY: i32 = 10;
/// Each disc that touches an empty square.
const FRONTIER: i32 = -4;

/// A win is worth more than the terms above can add up to, and a wider win more still.
const WIN: i32 = 10_000;
const WIN_PER_DISC: i32 = 100;

#[derive(Clone, Copy)]
pub(crate) struct Classic;

impl Evaluation for Classic {
    type State = ();

    const SALT: u64 = 0x2545_f491_4f6c_dd1d;
    const UNIT: i32 = MOBILITY;
    const ORDERING_DEPTH: u32 = 5;

    fn state(_: Discs) {}

    #[inline(always)]
    fn state_after((): &(), _: Square, _: u64) {}

    #[inline(always)]
    fn state_passed((): &()) {}

    #[inline(always)]
    fn evaluate(self, kernel: impl Kernel, discs: Discs, (): &()) -> i32 {
        let [own_moves, opp_moves] = kernel.both_moves(discs);
        if own_moves | opp_moves == 0 {
            return Self::final_value(discs.final_score());
        }
        let corners = Bitboard::CORNERS.bits();
        let open_corners = discs.empty() & corners;
        let beside_open_corners = sideways(open_corners);

        CORNER * lead(discs, corners)
            + X_SQUARE * lead(discs, vertically(beside_open_corners))
            + C_SQUARE * lead(discs, beside_open_corners | vertically(open_corners))
            + FRONTIER * lead(discs, around(discs.empty()))
            + MOBILITY * (own_moves.count_ones() as i32 - opp_moves.count_ones() as i32)
    }

    #[inline(always)]
    fn final_value(score: i32) -> i32 {
        score.signum() * WIN + score * WIN_PER_DISC
    }

    fn score(value: i32) -> Score {
        Score::Points(value)
    }
}

/// How many more of these squares the side to move holds than its opponent.
#[inline(always)]
const fn lead(discs: Discs, squares: u64) -> i32 {
    (discs.own & squares).count_ones() as i32 - (discs.opp & squares).count_ones() as i32
}
