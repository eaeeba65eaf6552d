//! Searching on several threads, with split points (Young Brothers Wait).

pub(crate) mod split;
pub(crate) mod thread_pool;
