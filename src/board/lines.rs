//! Whole-board geometry: neighbours, quadrants, and rows, columns and diagonals as bytes.

use super::Square;

const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const COLUMN_H: u64 = COLUMN_A << 7;

/// The X- and C-squares.
pub(crate) const BESIDE_CORNERS: u64 = 0x42c3_0000_0000_c342;

/// The squares left and right of these.
#[inline(always)]
pub(crate) const fn sideways(squares: u64) -> u64 {
    ((squares << 1) & !COLUMN_A) | ((squares >> 1) & !COLUMN_H)
}

/// The squares above and below these.
#[inline(always)]
pub(crate) const fn vertically(squares: u64) -> u64 {
    (squares << 8) | (squares >> 8)
}

/// These squares and all that touch them.
#[inline(always)]
pub(crate) const fn around(squares: u64) -> u64 {
    let wide = squares | sideways(squares);
    wide | vertically(wide)
}

/// The X- and C-squares of the corners that are among these empty squares.
#[inline(always)]
pub(crate) const fn beside_empty_corners(empty: u64) -> u64 {
    around(empty & super::Bitboard::CORNERS.bits()) & BESIDE_CORNERS
}

/// The quarters of the board in which an odd number of these squares lie.
#[inline(always)]
pub(crate) const fn odd_quadrants(squares: u64) -> u64 {
    let mut folded = squares ^ (squares >> 16);
    folded ^= folded >> 8;
    folded ^= folded >> 2;
    folded ^= folded >> 1;
    (folded & 0x0000_0011_0000_0011).wrapping_mul(0x0f0f_0f0f)
}

/// Those of the squares that are in `wanted`, or all of them if none is.
#[inline(always)]
pub(crate) fn prefer(squares: u64, wanted: u64) -> u64 {
    std::hint::select_unpredictable(squares & wanted != 0, squares & wanted, squares)
}

#[inline(always)]
pub(crate) fn first(squares: u64) -> Square {
    Square::wrapping(squares.trailing_zeros() as usize)
}

/// One column as a byte, with the top row in bit 0.
#[inline(always)]
pub(super) const fn column_byte(squares: u64, column: usize) -> u8 {
    (((squares >> column) & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The inverse of [`column_byte`] for column `a`.
#[inline(always)]
pub(super) const fn byte_column(byte: u8) -> u64 {
    // The top bit goes apart, since in the product it would carry into its neighbour.
    ((byte as u64 & 0x7f).wrapping_mul(0x0002_0408_1020_4081) & COLUMN_A)
        | ((byte as u64 >> 7) << 56)
}

/// The discs that a move at `place` turns along one line of eight.
pub(super) const fn line_flips(own: u8, opp: u8, place: usize) -> u8 {
    let (own, opp) = (own as u32, opp as u32);
    let mut flips = 0;
    let (mut next, mut run) = (2 << place, 0);
    while opp & next != 0 {
        (run, next) = (run | next, next << 1);
    }
    if own & next != 0 {
        flips |= run;
    }
    (next, run) = (1 << place >> 1, 0);
    while opp & next != 0 {
        (run, next) = (run | next, next >> 1);
    }
    if own & next != 0 {
        flips |= run;
    }
    flips as u8
}

/// By the place of a full line's one gap and the mover's discs: how many discs a move there turns.
static LAST_FLIPS: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut n = 0;
    while n < 8 * 256 {
        let (place, own) = (n / 256, (n % 256) as u8);
        table[place][own as usize] = line_flips(own, !own, place).count_ones() as u8;
        n += 1;
    }
    table
};

/// The two diagonals through each square.
static DIAGONALS: [[u64; 2]; 64] = {
    let mut table = [[0; 2]; 64];
    let mut n = 0;
    while n < 64 * 64 {
        let (a, b) = (n / 64, n % 64);
        if a % 8 + b / 8 == b % 8 + a / 8 {
            table[a][0] |= 1 << b;
        }
        if a % 8 + a / 8 == b % 8 + b / 8 {
            table[a][1] |= 1 << b;
        }
        n += 1;
    }
    table
};

/// How many discs the holder of `own` turns by playing the only empty square. Every other square
/// is the opponent's, so one byte describes each line.
#[inline(always)]
pub(crate) fn last_flip_count(own: u64, square: Square) -> i32 {
    let by_column = &LAST_FLIPS[square.column()];
    let diagonal = |mask: u64| by_column[((own & mask).wrapping_mul(COLUMN_A) >> 56) as usize];
    let [falling, rising] = DIAGONALS[square.index()];
    let row = by_column[(own >> (square.index() & 56)) as u8 as usize];
    let column = LAST_FLIPS[square.row()][column_byte(own, square.column()) as usize];
    i32::from(row) + i32::from(column) + i32::from(diagonal(falling)) + i32::from(diagonal(rising))
}
