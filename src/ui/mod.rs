//! The user interfaces: the command line, the terminal game, and the server of the web board.

pub(crate) mod cli;
pub(crate) mod gui;
pub(crate) mod tui;
