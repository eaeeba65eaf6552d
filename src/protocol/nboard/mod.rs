//! The NBoard protocol, version 2.

mod analysis;
pub(super) mod command;
pub(super) mod server;
