//! What a position is worth.

pub(crate) mod classic;
pub(crate) mod squares;
mod weights;

pub use weights::{Weights, WeightsError};
