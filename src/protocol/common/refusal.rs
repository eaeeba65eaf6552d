//! Why a command is refused.

use crate::board::{IllegalMove, MoveListError, NothingToUndo, ParseError};
use crate::engine::player::ValueError;
use crate::engine::{EngineError, SettingsError};
use crate::notation::{Problem, ReadError, is_line_end_or_control};

#[derive(Clone, Copy, Debug, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Code {
    Unknown,
    Syntax,
    Illegal,
    Board,
    Over,
    Empty,
    Limit,
    Cancelled,
    /// Only a library user's own player can fail.
    Player,
}

/// Why a command changed nothing. It prints as its `error` line.
#[derive(Debug, thiserror::Error)]
#[error("error {code} {message}")]
pub(crate) struct Refusal {
    code: Code,
    pub message: String,
}

impl Refusal {
    pub fn new(code: Code, message: impl ToString) -> Self {
        let message = message.to_string().replace(is_line_end_or_control, " ");
        Self { code, message }
    }
}

impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Self {
        Self::new(Code::Syntax, error)
    }
}

impl From<ValueError> for Refusal {
    fn from(error: ValueError) -> Self {
        match error {
            ValueError::Malformed(cause) => Self::new(Code::Syntax, cause),
            ValueError::OutOfRange(cause) => Self::new(Code::Limit, cause),
        }
    }
}

impl From<MoveListError> for Refusal {
    fn from(error: MoveListError) -> Self {
        match error.cause {
            IllegalMove::GameOver => Self::new(Code::Over, error),
            _ => Self::new(Code::Illegal, error),
        }
    }
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::Illegal(error) => error.into(),
            Problem::Board(_) => Self::new(Code::Board, problem),
            Problem::Limit(_) => Self::new(Code::Limit, problem),
            Problem::Syntax(_) | Problem::Io(_) => Self::new(Code::Syntax, problem),
        }
    }
}

impl From<ReadError> for Refusal {
    fn from(error: ReadError) -> Self {
        let message = error.to_string();
        Self::new(Self::from(error.problem).code, message)
    }
}

impl From<EngineError> for Refusal {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::GameOver => Self::new(Code::Over, error),
            EngineError::NoSuchMove | EngineError::Illegal(_) => Self::new(Code::Illegal, error),
            EngineError::Fault(_) => Self::new(Code::Player, error),
        }
    }
}

impl From<NothingToUndo> for Refusal {
    fn from(error: NothingToUndo) -> Self {
        Self::new(Code::Empty, error)
    }
}

impl From<SettingsError> for Refusal {
    fn from(error: SettingsError) -> Self {
        Self::new(Code::Limit, error)
    }
}
