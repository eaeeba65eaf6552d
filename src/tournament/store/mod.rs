//! A match's results, in memory and in its folder.

pub(crate) mod build;
pub(crate) mod folder;
pub(crate) mod lines;
pub(crate) mod manifest;
pub(crate) mod merge;
pub(crate) mod move_stats;
pub(crate) mod opening_log;
pub(crate) mod pool;
pub(crate) mod results;
