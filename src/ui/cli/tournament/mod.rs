//! The subcommands that play and report matches, and the flags that they share.

pub(crate) mod check;
pub(crate) mod games;
pub(crate) mod matches;
pub(crate) mod players;
pub(crate) mod progress;
pub(crate) mod rate;
pub(crate) mod report;
pub(crate) mod tune;
mod watch;
