use std::path::PathBuf;

use super::config::openings::OpeningsError;
use super::config::schedule::Schedule;
use super::external::StartError;
use super::store::files::FileError;

/// Why a match could not be played. A player's own faults are forfeits, and never this.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct MatchError(Box<Cause>);

#[derive(Debug, thiserror::Error)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) enum Cause {
    #[error(
        "a match takes 2 to {} players, and 1 to {} games in all",
        Schedule::MAX_PLAYERS,
        Schedule::MAX_GAMES
    )]
    Size,
    #[error("two players are named {0:?}")]
    SameName(String),
    #[error(
        "{0} cannot start from a position: its GTP has no grhino-setup_board. Give the openings as moves"
    )]
    NoPositions(String),
    #[error(transparent)]
    Openings(#[from] OpeningsError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Folder(#[from] FileError),
    #[error("{path}: cannot write the log: {cause}", path = .0.display(), cause = .1)]
    Log(PathBuf, std::io::Error),
    #[error("{0} {1}. --send gives the command that sets a value")]
    Refused(String, String),
    #[error("{0}")]
    InvalidSetting(String),
    #[error("{0} {1}")]
    Agent(String, String),
    #[error("--param: {0}")]
    Value(String),
    #[error("cannot start a thread: {0}")]
    Thread(std::io::Error),
}

impl From<Cause> for MatchError {
    fn from(cause: Cause) -> Self {
        Self(Box::new(cause))
    }
}

impl MatchError {
    /// Whether the command was wrong, as opposed to the match having failed.
    #[cfg(feature = "cli")]
    pub(crate) fn is_usage_error(&self) -> bool {
        matches!(*self.0, Cause::Size | Cause::SameName(_) | Cause::Value(_))
    }
}
