//! Move ordering.

pub(crate) mod heuristics;
pub(crate) mod history;
pub(crate) mod move_list;
