//! The terminal game. A [`Session`] decides whose turn it is, what is saved and what is ranked. The
//! full screen and the line mode only show it and pass on what is typed.

mod appearance;
mod export;
pub(crate) mod lines;
mod live_game;
mod mode;
mod record;
pub(crate) mod screen;
mod session;
mod store;

pub(crate) use self::appearance::{Appearance, Disc, DiscColor};
pub(crate) use self::live_game::Start;
pub(crate) use self::mode::{Controller, Mode};
pub(crate) use self::session::{Options, Session};

/// An error that ends the terminal game.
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
