//! This project's own protocol, which `protocol.md` describes.

pub(crate) mod client;
pub(super) mod command;
pub(super) mod server;
