//! The percentages by which Edax's protocols name how selective a search is.

use crate::search::Choice;

/// The names of our steps of selectivity, from a proof down.
pub(crate) const PRECISIONS: [u8; 6] = [100, 87, 73, 60, 50, 40];
/// The name of a midgame search, as in Edax.
const MIDGAME_PRECISION: u8 = 73;

pub(crate) fn precision(choice: &Choice) -> u8 {
    match choice.selectivity {
        Some(steps) => PRECISIONS[usize::from(steps)],
        None if choice.outcome().is_some() => 100,
        None => MIDGAME_PRECISION,
    }
}
