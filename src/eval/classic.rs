//! The values that `medium` and `hard` play by: corners, the squares beside them, mobility and
//! frontier discs.

use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Discs};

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

const NOT_COLUMN_A: u64 = 0xfefe_fefe_fefe_fefe;
const NOT_COLUMN_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;

/// The worth of a finished game with this score.
#[inline(always)]
pub(crate) const fn final_value(score: i32) -> i32 {
    score.signum() * WIN + score * WIN_PER_DISC
}

/// The worth of a board to the side to move, in points.
#[inline(always)]
pub(crate) fn evaluate(kernel: impl Kernel, discs: Discs) -> i32 {
    let (own_moves, opp_moves) = (kernel.moves(discs), kernel.moves(discs.passed()));
    if own_moves | opp_moves == 0 {
        return final_value(discs.final_score());
    }
    let corners = Bitboard::CORNERS.bits();
    let open_corners = discs.empty() & corners;
    let beside_open_corners = sideways(open_corners);
    let empty_or_beside = discs.empty() | sideways(discs.empty());

    CORNER * lead(discs, corners)
        + X_SQUARE * lead(discs, vertically(beside_open_corners))
        + C_SQUARE * lead(discs, beside_open_corners | vertically(open_corners))
        + FRONTIER * lead(discs, empty_or_beside | vertically(empty_or_beside))
        + MOBILITY * (own_moves.count_ones() as i32 - opp_moves.count_ones() as i32)
}

/// How many more of these squares the side to move holds than its opponent.
#[inline(always)]
const fn lead(discs: Discs, squares: u64) -> i32 {
    (discs.own & squares).count_ones() as i32 - (discs.opp & squares).count_ones() as i32
}

#[inline(always)]
const fn sideways(squares: u64) -> u64 {
    ((squares << 1) & NOT_COLUMN_A) | ((squares >> 1) & NOT_COLUMN_H)
}

#[inline(always)]
const fn vertically(squares: u64) -> u64 {
    (squares << 8) | (squares >> 8)
}
