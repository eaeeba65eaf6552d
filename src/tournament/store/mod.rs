//! A match's results, in memory and in its folder.

pub(crate) mod build;
pub(crate) mod files;
pub(crate) mod folder;
pub(crate) mod journal;
pub(crate) mod lines;
pub(crate) mod manifest;
#[cfg(feature = "cli")]
pub(crate) mod merge;
pub(crate) mod move_stats;
pub(crate) mod opening_log;
#[cfg(feature = "cli")]
pub(crate) mod pool;
pub(crate) mod results;
