//! The terminal game. A [`Session`] holds the rules of a sitting: whose turn it is, what is saved
//! and what is ranked. The full screen and the line mode only show it and pass on what is typed.

mod export;
pub(crate) mod lines;
mod look;
mod mode;
mod record;
mod round;
pub(crate) mod screen;
mod session;
mod store;

pub(crate) use self::look::{Disc, Look, Paint};
pub(crate) use self::mode::{Mode, Seat};
pub(crate) use self::round::Start;
pub(crate) use self::session::{Options, Session};

/// What ends a sitting early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PlayError {
    #[error("cannot use the terminal")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Start(Box<dyn std::error::Error + Send + Sync>),
    #[error("{name}: {cause}")]
    Player {
        name: String,
        cause: crate::engine::EngineError,
    },
}
