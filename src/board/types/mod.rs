//! The small value types of the game.

pub(crate) mod bitboard;
pub(crate) mod color;
pub(crate) mod moves;
pub(crate) mod outcome;
pub(crate) mod score;
pub(crate) mod square;
