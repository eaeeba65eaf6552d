//! Positions to practise on: a player's mistakes, and generated endgames.

mod endgame;
mod mistakes;
mod mistakes_file;

pub(crate) use self::endgame::{ENDGAME_EMPTIES, endgame};
pub(crate) use self::mistakes::{Mistake, merge};
pub(crate) use self::mistakes_file::read_mistakes;
use crate::board::Position;

/// A name that a position has in every orientation. The web board stores progress under it, so it
/// must be the same in every release.
pub(crate) fn key(position: Position) -> String {
    let discs = position.after_forced_pass().discs().canonical();
    format!("{:016x}{:016x}", discs.own, discs.opp)
}
