//! Looks ahead.

mod choice;
mod limits;

pub use choice::Choice;
pub use limits::{Clock, Clocks, Limits, Stop};
