//! The searches that stop before the end of the game, and evaluate their leaves.

pub(crate) mod full_width;
pub(crate) mod margins;
pub(crate) mod probcut;
#[cfg(feature = "cli")]
pub(crate) mod quick;
pub(crate) mod selective;
