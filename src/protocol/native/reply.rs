//! The fields of replies, and the refusals.

use std::fmt::{self, Write};
use std::time::Duration;

use crate::board::{IllegalMove, Move, ParseError, Score};
use crate::engine::EngineError;
use crate::game::{MoveListError, NothingToUndo};
use crate::notation::Problem;
use crate::player::{SettingsError, ValueError};
use crate::protocol::outbox::Outbox;
use crate::search::Choice;

#[derive(Clone, Copy)]
pub(super) enum Code {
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
pub(in crate::protocol) struct Refusal {
    code: Code,
    pub message: String,
}

impl Refusal {
    pub(super) fn new(code: Code, message: impl ToString) -> Self {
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

impl From<EngineError> for Refusal {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::GameOver => Self::new(Code::Over, error),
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

/// The fields with which `go`, `hint` and `solve` end.
pub(super) fn search_fields(choice: &Choice, time: Duration) -> String {
    format!(
        "move={} score={} depth={} nodes={} time={} exact={}{} pv={}",
        choice.mv,
        whole_score(choice),
        choice.depth,
        choice.nodes,
        time.as_millis(),
        choice.is_exact(),
        remarks(choice),
        line_of_play(choice),
    )
}

/// Adds an `info` line for each move of a ranking.
pub(in crate::protocol) fn say_ranking(out: &mut Outbox, choices: &[Choice]) {
    for (rank, choice) in (1..).zip(choices) {
        out.say(format_args!(
            "info rank={rank} move={} score={} pv={} depth={} exact={}{}",
            choice.mv,
            whole_score(choice),
            line_of_play(choice),
            choice.depth,
            choice.is_exact(),
            remarks(choice),
        ));
    }
}

fn whole_score(choice: &Choice) -> i32 {
    match choice.score {
        Some(Score::Exact(score) | Score::Points(score)) => score,
        Some(Score::Discs(discs)) => discs.round() as i32,
        None => 0,
    }
}

/// The fields that only some choices have, each after a space.
fn remarks(choice: &Choice) -> String {
    let mut fields = match choice.score {
        Some(Score::Exact(_)) => String::new(),
        Some(Score::Discs(discs)) => format!(" discs={discs:.2}"),
        Some(Score::Points(_)) | None => " unit=points".into(),
    };
    if let Some(percent) = choice.confidence.filter(|_| !choice.is_exact()) {
        let _ = write!(fields, " confidence={percent}");
    }
    if choice.from_book {
        fields.push_str(" book=true");
    }
    fields
}

fn line_of_play(choice: &Choice) -> String {
    let moves: Vec<_> = choice.pv.iter().map(Move::to_string).collect();
    moves.join(",")
}
