//! Edax's plain console, which many programs drive through a pipe.
//!
//! Clients count lines, or read up to the prompt, so the replies keep Edax's layout to the blank line.

pub(super) mod command;
pub(super) mod diagram;
mod host;
mod options;
mod problems;
pub(crate) mod server;
mod table;

pub(crate) use self::host::Host;
pub(crate) use self::options::EdaxOption;
pub(crate) use self::server::Server;
