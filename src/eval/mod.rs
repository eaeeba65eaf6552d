//! The evaluation functions: the classic terms, the table of squares and the trained patterns.

mod classic;
pub(crate) mod features;
mod header;
mod layer;
pub(crate) mod mobility_patterns;
mod patterns;
mod probcut_model;
pub(crate) mod squares;
#[cfg(test)]
mod tests;
mod uncertainty;
mod v1;
pub(crate) mod v2;
mod weights;

pub(crate) use self::classic::Classic;
use self::header::Header;
pub(crate) use self::patterns::Patterns;
pub(crate) use self::probcut_model::ProbCutModel;
pub(crate) use self::uncertainty::{Estimate, Uncertainty, UncertaintyModel};
pub use self::weights::{Weights, WeightsError};
use crate::board::kernel::Kernel;
use crate::board::{Discs, Score, Square};

/// Values are in sixteenths of a disc.
pub(crate) const DISC: i32 = 16;

/// An evaluation as the search uses it. Values are for the side to move, and fit in an `i16`.
pub(crate) trait Evaluation: Copy + Send + Sync {
    /// The state that is updated incrementally with each move, so that a leaf need not compute it.
    type State: Copy + Send + Sync;

    /// Keeps this evaluation's entries in the transposition table apart from the others'.
    const SALT: u64;
    /// About what one disc, or one move of mobility, is worth: the scale for windows and ordering.
    const UNIT: i32;
    /// The depth from which it orders moves better than mobility does, for what it costs.
    const ORDERING_DEPTH: u32;

    fn state(discs: Discs) -> Self::State;

    fn state_after(state: &Self::State, square: Square, flips: u64) -> Self::State;

    fn state_passed(state: &Self::State) -> Self::State;

    fn evaluate(self, kernel: impl Kernel, discs: Discs, state: &Self::State) -> i32;

    /// The same value, with its uncertainty if this evaluation knows it.
    #[inline(always)]
    fn assess(self, kernel: impl Kernel, discs: Discs, state: &Self::State) -> Estimate {
        Estimate::plain(self.evaluate(kernel, discs, state))
    }

    /// The value of a finished game with this score.
    fn final_value(score: i32) -> i32;

    /// A value as users see it.
    fn score(value: i32) -> Score;
}
