//! Plays the games, on a pool of worker threads.

pub(crate) mod affinity;
mod dropouts;
pub(crate) mod referee;
pub(crate) mod runner;
pub(crate) mod spectator;
pub(crate) mod time_usage;
pub(crate) mod worker;
pub(crate) mod worker_pool;
