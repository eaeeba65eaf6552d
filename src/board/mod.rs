//! Squares, colours, bitboards and positions: the rules of the game.

mod centre;
mod discs;
mod game;
pub(crate) mod kernel;
pub(crate) mod lines;
mod perft;
mod position;
mod stability;
mod symmetry;
#[cfg(test)]
mod tests;
mod types;

#[cfg(feature = "cli")]
pub(crate) use self::centre::ImpossibleCentre;
pub(crate) use self::discs::Discs;
pub use self::game::{Game, MoveListError, NothingToUndo, Ply};
pub use self::kernel::{Cpu, CpuError};
pub(crate) use self::perft::perft;
pub use self::position::{IllegalMove, Position};
pub(crate) use self::stability::Stability;
pub use self::symmetry::Symmetry;
pub use self::types::bitboard::{Bitboard, Squares};
pub use self::types::color::Color;
pub use self::types::moves::Move;
pub use self::types::outcome::Outcome;
pub use self::types::score::Score;
pub use self::types::square::Square;
pub use crate::util::parse_error::ParseError;
