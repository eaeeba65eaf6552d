use std::fmt;
use std::str::FromStr;

use crate::board::{ParseError, Square};

/// What a side does on its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Put a disc on a square.
    Place(Square),
    /// Give up the turn, which is legal only for a side that cannot place a disc.
    Pass,
}

impl Move {
    /// The square played, or `None` for a pass.
    pub const fn square(self) -> Option<Square> {
        match self {
            Self::Place(square) => Some(square),
            Self::Pass => None,
        }
    }
}

impl From<Square> for Move {
    fn from(square: Square) -> Self {
        Self::Place(square)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(square) => square.fmt(f),
            Self::Pass => f.pad("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = ParseError;

    /// Reads a square, or a pass as `pass`, `PA`, `PS` or `--`, in any letter case.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let passes = ["pass", "pa", "ps", "--"];
        if passes.iter().any(|pass| text.eq_ignore_ascii_case(pass)) {
            return Ok(Self::Pass);
        }
        text.parse()
            .map(Self::Place)
            .map_err(|_| ParseError::new(text, "a move (a1 to h8, or pass)"))
    }
}
