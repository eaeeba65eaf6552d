//! Positions as rows of an array, and moves as actions.

use numpy::{PyArray3, PyArrayMethods, PyReadonlyArray3};
use pyo3::prelude::*;
use reversi::{Bitboard, Color, IllegalMove, Move, Position, Square};

use crate::value_error;

pub const SQUARES: usize = 64;
/// The action that stands for a pass.
pub const PASS: usize = 64;
pub const ACTIONS: usize = 65;
/// The lowest bit of each byte.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// 1 for the side to move, -1 for the opponent and 0 for an empty square.
pub type Cells = [i8; SQUARES];

/// Reads a board, in which the side to move is taken to be Black.
fn decode(cells: &Cells) -> Result<Position, String> {
    // The product moves the lowest bit of each of eight bytes into the top byte.
    let gather = |bytes: u64| bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (mut own, mut other, mut is_valid) = (0, 0, true);
    for (row, cells) in cells.as_chunks::<8>().0.iter().enumerate() {
        let bytes = u64::from_le_bytes(cells.map(i8::cast_unsigned));
        let (taken, negative) = (bytes & LOW_BITS, bytes >> 7 & LOW_BITS);
        is_valid &= bytes == taken | (negative * 0xff);
        own |= gather(taken & !negative) << (8 * row);
        other |= gather(negative) << (8 * row);
    }
    let position = Position::new(
        Bitboard::from_bits(own),
        Bitboard::from_bits(other),
        Color::Black,
    );
    position.filter(|_| is_valid).ok_or_else(|| {
        let wrong = cells.iter().find(|cell| !(-1..=1).contains(*cell));
        format!("a square holds {}, and not 1, -1 or 0", wrong.unwrap_or(&0))
    })
}

/// Eight bits as eight bytes of 0 or 1.
fn spread(bits: u8) -> u64 {
    let selected = (u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201;
    (selected + 0x7f * LOW_BITS) >> 7 & LOW_BITS
}

/// Writes a board as its side to move sees it.
pub fn encode(position: Position) -> Cells {
    let sides = [position.turn(), !position.turn()];
    let [own, other] = sides.map(|side| position.squares(side).bits().to_le_bytes());
    let mut cells = [0; SQUARES];
    for (row, cells) in cells.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let bytes = spread(own[row]) | (spread(other[row]) * 0xff);
        *cells = bytes.to_le_bytes().map(u8::cast_signed);
    }
    cells
}

pub fn to_array<'py>(py: Python<'py>, cells: Vec<Cells>) -> PyResult<Bound<'py, PyArray3<i8>>> {
    let count = cells.len();
    numpy::PyArray1::from_vec(py, cells.into_flattened()).reshape([count, 8, 8])
}

pub fn rows<'a>(boards: &'a PyReadonlyArray3<i8>) -> PyResult<&'a [Cells]> {
    Ok(boards.as_slice()?.as_chunks().0)
}

pub fn row_error(row: usize, cause: &str) -> PyErr {
    value_error(format!("row {row}: {cause}"))
}

pub fn position_at(boards: &[Cells], row: usize) -> PyResult<Position> {
    decode(&boards[row]).map_err(|cause| row_error(row, &cause))
}

/// Takes a board that was read with Black to move, and gives its side to move this colour instead.
pub fn recolored(position: Position, turn: &str) -> PyResult<Position> {
    let turn: Color = turn.parse().map_err(value_error)?;
    let [black, white] = [turn, !turn].map(|side| position.squares(side));
    Ok(Position::new(black, white, turn).unwrap_or(position))
}

pub fn action_of(mv: Move) -> usize {
    mv.square().map_or(PASS, Square::index)
}

/// The action for a move such as "f5" or "pass".
#[pyfunction]
pub fn action_named(text: &str) -> PyResult<usize> {
    text.parse().map(action_of).map_err(value_error)
}

pub fn move_of(action: i64) -> Result<Move, String> {
    let mv = match usize::try_from(action) {
        Ok(PASS) => Some(Move::Pass),
        index => index.ok().and_then(Square::from_index).map(Move::from),
    };
    mv.ok_or_else(|| format!("the action {action} is not from 0 to {PASS}"))
}

/// Plays an action, or says why it is illegal. The words name no colour, since a board has none.
pub fn play(position: Position, action: i64) -> Result<Position, String> {
    let mv = move_of(action)?;
    position.play(mv).map_err(|cause| {
        let cause = match cause {
            IllegalMove::Occupied(_) => "the square is taken",
            IllegalMove::CannotPass(_) => "the side to move has a move",
            _ => "it flips no disc",
        };
        format!("the action {action} ({mv}) is illegal, since {cause}")
    })
}
