//! Searching on several threads, with split points (Young Brothers Wait).

pub(crate) mod resources;
mod split;
pub(crate) mod split_point;
pub(crate) mod thread_pool;
