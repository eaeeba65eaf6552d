//! Edax's plain console, which many programs drive through a pipe.
//!
//! Clients count lines, or read up to the prompt, so the replies keep Edax's layout to the blank line.

pub(super) mod command;
mod diagram;
mod options;
mod problems;
pub(super) mod server;
mod table;

pub(crate) use self::options::{DEFAULT_LEVEL, EdaxOption, read_option_file};
pub(crate) use self::server::{Server, VERSION};
