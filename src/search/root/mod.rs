//! The root of the search: iterative deepening, the root moves and the principal variation.

pub(crate) mod deepening;
pub(crate) mod moves;
mod search;
pub(crate) mod state;
mod variation;
