//! Searching on several threads, with split points (Young Brothers Wait) and speculation.

pub(crate) mod resources;
#[cfg(feature = "simulate")]
mod simulation;
mod speculation;
mod split;
pub(crate) mod split_point;
pub(crate) mod thread_pool;
