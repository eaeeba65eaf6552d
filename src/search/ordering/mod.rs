//! Move ordering.

pub(crate) mod heuristics;
pub(crate) mod history;
