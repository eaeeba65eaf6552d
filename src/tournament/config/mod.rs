//! What a match consists of: its players, time controls, openings and schedule.

#[cfg(feature = "cli")]
pub(crate) mod bots;
pub(crate) mod entrant;
pub(crate) mod openings;
pub(crate) mod plan;
#[cfg(feature = "cli")]
pub(crate) mod players_file;
pub(crate) mod schedule;
pub(crate) mod time_control;
