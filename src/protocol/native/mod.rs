//! This project's own protocol, which `protocol.md` describes.

pub(crate) mod client;
pub(super) mod command;
mod history;
pub(super) mod records;
pub(super) mod server;
