//! Plays games on every core. [`scheduler`] has the work loop of `match`, `tune` and `rate`.

mod adjudicator;
mod affinity;
mod capacity;
mod dropouts;
pub(crate) mod engine_log;
pub(crate) mod forfeits;
pub(crate) mod game;
pub(crate) mod match_games;
pub(crate) mod observer;
pub(crate) mod options;
pub(crate) mod referee;
pub(crate) mod roster;
pub(crate) mod scheduler;
pub(crate) mod time_usage;
pub(crate) mod watchdog;
mod worker;
