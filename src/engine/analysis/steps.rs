//! Divides the review of a game into jobs.

use super::judge::sometimes_proves;
use crate::board::{Move, Position};
use crate::engine::Level;
use crate::notation::{Record, Selection};

/// A position to search.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub position: Position,
    /// The move that was played, or none where the record stops.
    pub mv: Option<Move>,
    pub is_imposed: bool,
}

/// A game's steps, in runs that do not depend on each other. Most runs have one step. Where the level
/// proves only some scores, a proof calls for more of them, so those steps make one run.
///
/// With `only`, the other player's moves are left out.
pub(super) fn runs(record: &Record, level: Level, only: Option<&Selection>) -> Vec<Vec<Step>> {
    let is_linked = |step: &Step| sometimes_proves(level, step.position.empty_squares().len());
    let is_wanted = |step: &Step| only.is_none_or(|it| it.has_side(record, step.position.turn()));
    let (imposed, end) = (record.imposed_moves(), record.game.position());
    let placed = record.game.plies().iter().filter(|it| it.mv != Move::Pass);
    let moves = placed.enumerate().map(|(number, ply)| Step {
        position: ply.before,
        mv: Some(ply.mv),
        is_imposed: number < imposed,
    });
    let end = Step {
        position: end.after_forced_pass(),
        mv: None,
        is_imposed: false,
    };
    let steps: Vec<_> = moves.filter(is_wanted).chain([end]).collect();
    let runs = steps.chunk_by(|a, b| is_linked(a) && is_linked(b));
    runs.map(<[_]>::to_vec).collect()
}
