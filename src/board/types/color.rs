use std::ops::Not;
use std::str::FromStr;

use crate::board::ParseError;

/// A side. `!color` is the other one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Color {
    /// Moves first; written `X`.
    Black,
    /// Written `O`.
    White,
}

impl Color {
    /// The character for this side's discs in a board: `X` or `O`.
    pub const fn symbol(self) -> char {
        match self {
            Self::Black => 'X',
            Self::White => 'O',
        }
    }

    /// The factor that turns Black's margin into this side's score, and back.
    pub const fn sign(self) -> i32 {
        match self {
            Self::Black => 1,
            Self::White => -1,
        }
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl FromStr for Color {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.to_ascii_lowercase().as_str() {
            "black" | "b" | "x" => Ok(Self::Black),
            "white" | "w" | "o" => Ok(Self::White),
            _ => Err(ParseError::new(text, "a colour (black, white, X or O)")),
        }
    }
}
