//! The Go Text Protocol, version 2, as Quarry, GRhino and GoGui use it for Othello.

mod clock;
pub(super) mod command;
mod gogui;
pub(super) mod server;
