//! This project's own protocol, which `protocol.md` describes.

pub(super) mod command;
mod history;
mod indexes;
mod practice;
pub(super) mod records;
pub(super) mod server;
mod state;
