//! Turns a root move's result into a [`Choice`], with its principal variation. The variation is
//! read from the transposition table where possible.

use super::moves::{ForcedResult, RootMove};
use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Discs, Move, Score, Square, Squares};
use crate::eval::{DISC, Evaluation};
use crate::search::endgame::far_from_end::{NEAR_END, proven};
use crate::search::endgame::wipeout::WipeoutSearch;
use crate::search::midgame::selective::WIPE_OUT;
use crate::search::plan::{Goal, Iteration};
use crate::search::searcher::{Node, Searcher};
use crate::search::table::Key;
use crate::search::window::Window;
use crate::search::{Choice, Selectivity};

/// If the table no longer holds a perfect move, it is searched for again, with up to this many
/// empty squares.
const RESEARCH_EMPTIES: u32 = 18;

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    pub fn describe(&mut self, root_move: &RootMove, in_full: bool) -> Choice {
        let (score, depth, selectivity) = self.reported_score(root_move);
        let mut choice = Choice {
            score: Some(score),
            depth,
            confidence: (selectivity == Some(Selectivity::NONE)).then_some(100),
            selectivity: selectivity
                .map(Selectivity::steps)
                .filter(|&steps| steps > 0),
            ..Choice::from(root_move.square)
        };
        if in_full {
            let child = self.context.root.discs.play(Scalar, root_move.square);
            let (mut wipeouts, pv) = (WipeoutSearch::new(self.context.kernel), &mut choice.pv);
            match (root_move.forced, self.context.root.iteration) {
                (ForcedResult::Wins { plies, .. }, _) => wipeouts.line(child, false, plies.0, pv),
                (ForcedResult::Loses(plies), _) => wipeouts.line(child, true, plies, pv),
                (_, Iteration::FullWidth(depth)) => self.full_width_line(child, depth - 1, pv),
                (_, Iteration::Selective(depth)) => self.selective_line(child, depth - 1, pv),
                (_, Iteration::Exact) => self.exact_line(child, -root_move.value, pv),
                (_, Iteration::Within([lower, upper]))
                    if lower < root_move.value && root_move.value < upper =>
                {
                    self.exact_line(child, -root_move.value, pv)
                }
                (_, Iteration::Within(_)) => {}
            }
        }
        choice
    }

    /// Returns the score, the depth and the selectivity to report for a move.
    fn reported_score(&self, root_move: &RootMove) -> (Score, u32, Option<Selectivity>) {
        let (empties, tuning) = (self.context.root.discs.empties(), self.context.tuning);
        let certain = |score| (score, empties, Some(Selectivity::NONE));
        match (root_move.forced.score(), self.context.root.iteration) {
            (Some(score), _) => certain(Score::Exact(score)),
            (_, Iteration::Exact) => certain(Score::Exact(root_move.value)),
            (_, Iteration::Within(_)) => certain(Score::Discs(root_move.value as f32)),
            (_, Iteration::FullWidth(depth)) => (E::score(root_move.value), depth, None),
            (_, Iteration::Selective(depth)) if depth >= tuning.depth_to_end(empties) => {
                let solves = !matches!(self.context.root.goal, Goal::Selective(_));
                let selectivity = Selectivity::at_depth(depth, empties).filter(|_| solves);
                let depth = selectivity.map_or(depth.min(empties), |_| empties);
                (E::score(root_move.value), depth, selectivity)
            }
            (_, Iteration::Selective(depth)) => {
                let value = match root_move.value.abs() {
                    WIPE_OUT => root_move.value,
                    _ => (root_move.value - tuning.tempo()).max(1 - WIPE_OUT),
                };
                (E::score(value), depth, None)
            }
        }
    }

    /// Appends up to `depth` moves from `discs`.
    fn full_width_line(&mut self, discs: Discs, mut depth: u32, line: &mut Vec<Move>) {
        follow(discs, line, |discs, moves, _| {
            depth = depth.checked_sub(1)?;
            self.midgame_move(discs, moves, Key::new(discs, E::SALT), depth)
        });
    }

    /// Appends up to `depth` moves from `discs`, and the rest of the game if they come near its end.
    fn selective_line(&mut self, discs: Discs, mut depth: u32, line: &mut Vec<Move>) {
        follow(discs, line, |discs, moves, _| {
            if depth > 0 && discs.empties() as i32 <= self.context.tuning.solved_empties() {
                let score = self.solve_window(discs, Window::ALL) / DISC;
                return self.perfect_move(discs, moves, score);
            }
            depth = depth.checked_sub(1)?;
            self.midgame_move(discs, moves, Key::trained(discs), depth)
        });
    }

    /// Returns the best move in a position that was searched `depth` plies beyond that move.
    fn midgame_move(&mut self, discs: Discs, moves: u64, key: Key, depth: u32) -> Option<Square> {
        if depth > 0 {
            return self.context.table.probe(key)?.best_among(moves);
        }
        // The last ply is never stored.
        Squares(moves).min_by_key(|&square| self.evaluate(&Node::new(discs.play(Scalar, square))))
    }

    /// Appends moves from `discs` that keep to its `score`.
    fn exact_line(&mut self, discs: Discs, score: i32, line: &mut Vec<Move>) {
        follow(discs, line, |discs, moves, sign| {
            self.perfect_move(discs, moves, sign * score)
        });
    }

    fn perfect_move(&mut self, discs: Discs, moves: u64, score: i32) -> Option<Square> {
        if score == -64 {
            return Squares(moves).next();
        }
        if discs.empties() > NEAR_END
            && let Some(entry) = self.context.table.probe(Key::trained(discs))
            && proven(entry).is_some_and(|[lower, _]| lower >= score)
        {
            return entry.best_among(moves);
        }
        let mut candidates = Squares(moves).filter(|_| discs.empties() <= RESEARCH_EMPTIES);
        let found = candidates
            .find(|&square| -self.endgame(&Node::new(discs.play(Scalar, square)), -score) >= score);
        found.filter(|_| !self.aborted)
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
