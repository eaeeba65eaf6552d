//! Positions to practise on: a player's mistakes, and generated endgames.

mod endgame;
mod mistakes;
mod mistakes_file;

pub(crate) use self::endgame::{ENDGAME_EMPTIES, endgame};
pub(crate) use self::mistakes::{Mistake, merge};
pub(crate) use self::mistakes_file::read_mistakes;
use crate::board::{Move, Position};

/// The position in which somebody has a choice, which is after any forced pass.
fn after_pass(position: Position) -> Position {
    position.play(Move::Pass).unwrap_or(position)
}

/// A name that a position has in every orientation. The web board stores progress under it, so it
/// must be the same in every release.
pub(crate) fn key(position: Position) -> String {
    let discs = after_pass(position).discs().canonical();
    format!("{:016x}{:016x}", discs.own, discs.opp)
}
