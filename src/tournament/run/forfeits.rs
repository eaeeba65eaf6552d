//! Enters a forfeit in a game's record, and puts it into words.

use super::game::PlayedGame;
use super::referee::Forfeit;
use crate::board::Color;
use crate::engine::Fault;
use crate::notation::{Record, Termination};
use crate::tournament::external::launch::error_line;

impl Fault {
    pub(crate) fn termination(&self) -> Termination {
        match self {
            Self::Crash(_) => Termination::Crash,
            Self::Timeout(_) => Termination::Timeout,
            Self::Illegal(_) => Termination::Illegal,
            Self::Resign => Termination::Resign,
        }
    }
}

impl PlayedGame {
    pub(super) fn set_forfeit(&mut self, forfeit: Forfeit, last_lines: Vec<String>) {
        let Forfeit { loser, fault } = &forfeit;
        self.record = std::mem::take(&mut self.record).forfeited(*loser, fault.termination());
        self.record.cause = match (fault, error_line(&last_lines)) {
            (Fault::Resign, _) => None,
            (Fault::Crash(_), Some(error)) => Some(format!("{fault} ({error})")),
            _ => Some(fault.to_string()),
        };
        (self.forfeit, self.last_lines) = (Some(forfeit), last_lines);
    }
}

/// Describes in one line a game that a fault decided.
pub(crate) fn describe_forfeit(record: &Record) -> Option<String> {
    let (index, cause) = (record.index?, record.cause.as_ref()?);
    let loser = match record.winner()? {
        Color::Black => &record.white,
        Color::White => &record.black,
    };
    let kind = record.termination;
    Some(format!("game {index}: {loser} forfeits ({kind}): {cause}"))
}
