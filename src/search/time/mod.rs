//! Time management: when a search must end.

pub(crate) mod control;
pub(crate) mod instability;
