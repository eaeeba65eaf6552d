//! Squares, colours, bitboards and positions: the rules of the game.

mod bitboard;
mod centre;
mod color;
mod discs;
pub(crate) mod kernel;
pub(crate) mod lines;
mod moves;
mod outcome;
mod perft;
mod position;
mod score;
mod square;
mod stability;
mod symmetry;
#[cfg(test)]
mod tests;

pub use bitboard::{Bitboard, Squares};
pub(crate) use centre::Misplaced;
pub use color::Color;
pub(crate) use discs::Discs;
pub use kernel::{Cpu, CpuError};
pub use moves::Move;
pub use outcome::Outcome;
pub(crate) use perft::perft;
pub use position::{IllegalMove, Position};
pub use score::Score;
pub use square::Square;
pub(crate) use stability::Stability;
pub use symmetry::Symmetry;

/// Text that does not spell a square, move, colour or position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {expected}")]
pub struct ParseError {
    text: String,
    expected: &'static str,
}

impl ParseError {
    /// Enough of the text to recognise it by, and short enough for one line.
    const QUOTED_CHARS: usize = 70;

    pub(crate) fn new(text: &str, expected: &'static str) -> Self {
        let text = text.chars().take(Self::QUOTED_CHARS).collect();
        Self { text, expected }
    }
}
