//! Recovers the expected line of play after a search, mostly from the table.

use super::endgame::{NEAR_END, endgame_key};
use super::searcher::{Node, Searcher};
use super::table::Key;
use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Discs, Move, Square, Squares};
use crate::eval::Evaluation;

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// Appends up to `depth` moves from `discs`.
    pub fn midgame_line(&mut self, discs: Discs, mut depth: u32, line: &mut Vec<Move>) {
        let table = self.context.table;
        follow(discs, line, |discs, moves, _| {
            depth = depth.checked_sub(1)?;
            if depth > 0 {
                return table.probe(Key::new(discs, E::SALT))?.best_among(moves);
            }
            // The last ply is never stored.
            Squares(moves).min_by_key(|&square| {
                let leaf = Node::<E>::new(discs.play(Scalar, square));
                self.evaluate(&leaf)
            })
        });
    }

    /// Appends moves from `discs` that keep to its `score`. Those near the end are found afresh.
    pub fn endgame_line(&mut self, discs: Discs, score: i32, line: &mut Vec<Move>) {
        let table = self.context.table;
        follow(discs, line, |discs, moves, sign| {
            let score = sign * score;
            if discs.empties() > NEAR_END {
                let entry = self.trusted(table.probe(endgame_key(discs)))?;
                return entry.best_among(moves).filter(|_| entry.lower() >= score);
            }
            Squares(moves)
                .find(|&square| -self.near_end(discs.play(Scalar, square), -score) >= score)
        });
    }
}

/// Plays the moves that `next` picks, with the passes between them. `next` gets the board, its
/// moves, and 1 or -1 for whether the same side is to move as at the start.
fn follow(
    mut discs: Discs,
    line: &mut Vec<Move>,
    mut next: impl FnMut(Discs, u64, i32) -> Option<Square>,
) {
    let mut sign = 1;
    loop {
        let must_pass = Scalar.moves(discs) == 0;
        if must_pass {
            (discs, sign) = (discs.passed(), -sign);
        }
        let moves = Scalar.moves(discs);
        let Some(square) = (moves != 0).then(|| next(discs, moves, sign)).flatten() else {
            return;
        };
        line.extend(must_pass.then_some(Move::Pass));
        line.push(square.into());
        (discs, sign) = (discs.play(Scalar, square), -sign);
    }
}
