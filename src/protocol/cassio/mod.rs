//! Cassio's engine protocol, as Edax serves it. It has no game: each request carries its board.

pub(super) mod command;
pub(super) mod server;
