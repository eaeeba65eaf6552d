//! Helpers that know nothing of the game.

pub(crate) mod checksum;
#[cfg(feature = "cli")]
pub(crate) mod html;
pub(crate) mod lock;
pub(crate) mod memory;
pub(crate) mod output;
pub(crate) mod parse_error;
pub(crate) mod random;
#[cfg(feature = "matches")]
pub(crate) mod shard;
#[cfg(feature = "matches")]
pub(crate) mod stopwatch;
#[cfg(feature = "matches")]
pub(crate) mod system;
pub(crate) mod time;
