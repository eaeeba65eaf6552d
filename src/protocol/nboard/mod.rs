//! The NBoard protocol, version 2.

mod analysis;
mod book;
pub(super) mod command;
pub(super) mod server;
