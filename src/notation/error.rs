//! What can be wrong with a record, and where.

use std::sync::Arc;
use std::{fmt, io};

use crate::board::{MoveListError, ParseError};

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
        f.write_str(&printable(&self.file))?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        if let Some(game) = self.game {
            write!(f, ", game {game}")?;
        }
        Ok(())
    }
}

/// Text with its control characters spelled out, so that it cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c.is_control() {
            true => shown.extend(c.escape_default()),
            false => shown.push(c),
        }
    }
    shown
}

/// What was left out or guessed at while a record was read.
#[derive(Default)]
pub(crate) struct Warnings {
    /// The line that is being read.
    pub(super) line: u64,
    pub(super) list: Vec<(u64, String)>,
}

impl Warnings {
    /// The most warnings for one record. More would only be noise, and a file could fill the memory
    /// with them.
    pub(super) const MAX: usize = 20;

    pub(super) fn add(&mut self, message: impl Into<String>) {
        self.add_at(self.line, message);
    }

    pub(super) fn add_at(&mut self, line: u64, message: impl Into<String>) {
        match self.list.len() {
            ..Self::MAX => self.list.push((line, message.into())),
            Self::MAX => self
                .list
                .push((line, "further warnings are not shown".into())),
            _ => {}
        }
    }

    /// Says that some text, which is quoted safely and briefly, was not read.
    pub(super) fn left_out(&mut self, text: &str, why: &str) {
        self.add(format!("{} is left out: {why}", quoted(text)));
    }
}

pub(crate) fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 70;
    format!("{:?}", text.chars().take(MAX_CHARS).collect::<String>())
}

/// A record or a file that cannot be read or, from [`Reader::warnings`](super::Reader::warnings), a
/// part of one. The message names the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct ReadError {
    pub(super) place: Place,
    pub(crate) problem: Problem,
}

impl ReadError {
    /// Where the fault is.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> String {
        self.problem.to_string()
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

    /// Adds the number of the move at which the problem occurred.
    pub fn at_move(self, number: usize) -> Self {
        Self::Syntax(format!("move {number}: {self}"))
    }
}

impl From<ParseError> for Problem {
    fn from(error: ParseError) -> Self {
        Self::Syntax(error.to_string())
    }
}
