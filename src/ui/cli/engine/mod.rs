//! The subcommands that run the engine by itself.

pub(crate) mod bench;
mod edax_console;
pub(crate) mod edax_flags;
pub(crate) mod perft;
pub(crate) mod serve;
pub(crate) mod solve;
pub(crate) mod train;
