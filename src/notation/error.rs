//! What can be wrong with a record, and where.

use std::sync::Arc;
use std::{fmt, io};

use crate::board::ParseError;
use crate::game::MoveListError;

/// Where a record was read. It prints as `games.pgn, line 12, game 2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file's name as it was given, or `stdin`.
    pub file: Arc<str>,
    /// The line on which the record starts, from 1; `None` in a binary file.
    pub line: Option<u64>,
    /// The record's number in the file, from 1, bad ones counted; `None` for the file as a whole.
    pub game: Option<u64>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        if let Some(game) = self.game {
            write!(f, ", game {game}")?;
        }
        Ok(())
    }
}

/// A record or a file that cannot be read. The message names the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct ReadError {
    pub(super) place: Place,
    pub(super) problem: Problem,
}

impl ReadError {
    /// Where the fault is.
    pub fn place(&self) -> &Place {
        &self.place
    }
}

/// What is wrong with some text, wherever it came from.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error("{0}")]
    Syntax(String),
    /// A board or its side to move.
    #[error("{0}")]
    Board(String),
    #[error(transparent)]
    Illegal(#[from] MoveListError),
    #[error("{0}")]
    Limit(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Problem {
    /// Says that some text, which is quoted safely and briefly, is not what it should be.
    pub fn not(text: &str, expected: &'static str) -> Self {
        ParseError::new(text, expected).into()
    }

    pub fn syntax(message: impl Into<String>) -> Self {
        Self::Syntax(message.into())
    }

    /// The same problem, as that of the `number`th move of a list.
    pub fn at_move(self, number: usize) -> Self {
        Self::Syntax(format!("move {number}: {self}"))
    }
}

impl From<ParseError> for Problem {
    fn from(error: ParseError) -> Self {
        Self::Syntax(error.to_string())
    }
}
