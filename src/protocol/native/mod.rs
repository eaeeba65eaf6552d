//! This project's own protocol, which `protocol.md` describes.

pub(super) mod command;
pub(super) mod reply;
pub(super) mod server;
