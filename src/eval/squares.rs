//! The table of squares that the `minmax`, `negamax` and `alphabeta` levels share with the Ruby
//! gem `reversi`.

use crate::board::Bitboard;

/// The top left quarter; the others mirror it.
const QUARTER: [[i32; 4]; 4] = [
    [100, -10, 0, -1],
    [-10, -30, -5, -5],
    [0, -5, 0, -1],
    [-1, -5, -1, -1],
];

/// The sum of the table over these squares.
pub(crate) fn table_value(squares: Bitboard) -> i32 {
    let fold = |n: usize| n.min(7 - n);
    squares
        .iter()
        .map(|square| QUARTER[fold(square.row())][fold(square.column())])
        .sum()
}
