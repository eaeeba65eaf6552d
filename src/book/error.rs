use std::{fmt, io};

use crate::util::output::OutputError;

/// A book that cannot be read or written. It names the file, and the place in it.
#[derive(Debug, thiserror::Error)]
#[error("{file}{problem}")]
pub struct BookError {
    file: String,
    problem: BookProblem,
}

/// What is wrong with a file, whatever its name.
#[derive(Debug)]
pub(crate) enum BookProblem {
    Whole(String),
    AtByte(u64, String),
    AtLine(usize, &'static str),
}

impl BookProblem {
    pub fn at(byte: u64, cause: impl ToString) -> Self {
        Self::AtByte(byte, cause.to_string())
    }

    pub fn of(self, file: impl ToString) -> BookError {
        BookError {
            file: file.to_string(),
            problem: self,
        }
    }
}

impl From<io::Error> for BookProblem {
    fn from(error: io::Error) -> Self {
        Self::Whole(error.to_string())
    }
}

impl fmt::Display for BookProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(cause) => write!(f, ": {cause}"),
            Self::AtByte(byte, cause) => write!(f, ", byte {byte}: {cause}"),
            Self::AtLine(line, cause) => write!(f, ", line {line}: {cause}"),
        }
    }
}

impl From<OutputError> for BookError {
    fn from(error: OutputError) -> Self {
        BookProblem::Whole(error.cause.to_string()).of(error.path.display())
    }
}
