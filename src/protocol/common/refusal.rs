//! Why a command is refused.

use std::fmt;

use crate::board::{IllegalMove, MoveListError, NothingToUndo, ParseError};
use crate::engine::EngineError;
use crate::engine::player::{SettingsError, ValueError};
use crate::notation::{Problem, ReadError};

#[derive(Clone, Copy)]
pub(crate) enum Code {
    Unknown,
    Syntax,
    Illegal,
    Board,
    Over,
    Empty,
    Limit,
    /// Only a library user's own player can fail.
    Player,
}

/// Why a command changed nothing. It prints as its `error` line.
pub(crate) struct Refusal {
    code: Code,
    pub message: String,
}

impl Refusal {
    pub fn new(code: Code, message: impl ToString) -> Self {
        let message = message.to_string().replace(char::is_control, " ");
        Self { code, message }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = match self.code {
            Code::Unknown => "unknown",
            Code::Syntax => "syntax",
            Code::Illegal => "illegal",
            Code::Board => "board",
            Code::Over => "over",
            Code::Empty => "empty",
            Code::Limit => "limit",
            Code::Player => "player",
        };
        write!(f, "error {code} {}", self.message)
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
