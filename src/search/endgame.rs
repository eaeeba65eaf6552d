//! The search to the end of the game, where the end is still far: with the shared table, the
//! evaluation and other threads. Scores are in discs, and every window is null.

use std::ops::RangeInclusive;

use super::ordering::{Candidate, MoveList, PRIORITY_SCALE};
use super::searcher::{Node, Searcher};
use super::table::{Draft, Entry, Key};
use super::window::{Best, Window};
use crate::board::kernel::Kernel;
use crate::board::{Discs, Square};
use crate::eval::{DISC, Evaluation};

/// Keeps endgame entries in the table apart from the evaluations'.
const SALT: u64 = 0xa076_1d64_78bd_642f;

#[inline(always)]
pub(super) fn endgame_key(discs: Discs) -> Key {
    Key::new(discs, SALT)
}

// These were tuned for time, on positions from self-play with 20 to 24 empty squares.

/// From this many empty squares down, the [`Finisher`](super::near_end::Finisher) takes over.
pub(super) const NEAR_END: u32 = 12;
/// With fewer empty squares, a node is over before another thread could join in.
const SPLIT_EMPTIES: u32 = 15;
/// Outside this range of the evaluation's lead over `alpha`, in discs, the outcome is foregone.
const IN_DOUBT: RangeInclusive<i32> = -10..=26;
/// Below this many empty squares, a foregone node is not worth evaluating the moves of.
const ALWAYS_EVALUATED: u32 = 15;
/// The discs that a move gains in the order if a less careful pass found it good enough.
const EARLIER_VERDICT: i32 = 4;

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// A lower bound on the score if that is above `alpha`, and otherwise an upper bound.
    pub fn endgame(&mut self, node: &Node<E>, alpha: i32) -> i32 {
        // No plan solves with an evaluation in points, so no solver is compiled for one.
        if const { E::UNIT != DISC } {
            unreachable!("only the trained evaluation is used to solve");
        }
        if node.discs.empties() <= NEAR_END {
            return self.near_end(node.discs, alpha);
        }
        self.far_from_end(node, alpha)
    }

    /// The mover's score after a move.
    #[inline(always)]
    fn endgame_after(&mut self, node: &Node<E>, square: Square, flips: u64, alpha: i32) -> i32 {
        if node.discs.empties() <= NEAR_END + 1 {
            return -self.near_end(node.discs.after(square, flips), -alpha - 1);
        }
        -self.far_from_end(&node.after(square, flips), -alpha - 1)
    }

    fn far_from_end(&mut self, node: &Node<E>, alpha: i32) -> i32 {
        let (kernel, table) = (self.context.kernel, self.context.table);
        kernel.enter(
            #[inline(always)]
            move || {
                let (discs, key) = (node.discs, endgame_key(node.discs));
                table.prefetch(key);
                self.nodes += 1;
                if self.interrupted() {
                    return 0;
                }
                if let Some(bound) = self.finisher.stability_cut(discs, alpha) {
                    return bound;
                }
                let moves = kernel.moves(discs);
                if moves == 0 {
                    return match kernel.moves(discs.passed()) {
                        0 => discs.final_score(),
                        _ => -self.far_from_end(&node.passed(), -alpha - 1),
                    };
                }
                let (window, entry) = (Window::above(alpha), table.probe(key));
                if let Some(value) = self.trusted(entry).and_then(|entry| entry.settles(window)) {
                    return value;
                }
                let before = self.nodes;
                let best = self.endgame_moves(node, moves, entry, alpha);
                if !self.aborted {
                    let draft = Draft {
                        depth: discs.empties(),
                        confidence: self.context.endgame_confidence,
                    };
                    table.store(key, draft, window, best, self.nodes - before);
                }
                best.value
            },
        )
    }

    #[inline(always)]
    pub fn trusted(&self, entry: Option<Entry>) -> Option<Entry> {
        entry.filter(|entry| entry.draft().confidence >= self.context.endgame_confidence)
    }

    #[inline(always)]
    fn endgame_moves(
        &mut self,
        node: &Node<E>,
        moves: u64,
        entry: Option<Entry>,
        alpha: i32,
    ) -> Best {
        let empties = node.discs.empties();
        let mut list = MoveList::new();
        list.fill(self.context.kernel, node.discs, moves);
        let mut ceiling = Best::NONE.value;
        if empties > NEAR_END + 1
            && let Some(best) = self.transposition_cut(node.discs, &mut list, alpha, &mut ceiling)
        {
            return best;
        }
        let estimate = self.evaluate(node);
        match self.endgame_probcut(node, estimate, alpha) {
            Some(true) => return Best::without_move((alpha | 1) + 1),
            Some(false) => return Best::without_move((alpha | 1) - 1),
            None => {}
        }

        let mut best = Best::NONE;
        let hint = entry.and_then(|entry| entry.best_among(moves));
        if let Some(index) = list
            .candidates()
            .iter()
            .position(|c| Some(c.square) == hint)
        {
            let Candidate { square, flips, .. } = list.remove(index);
            best.offer(square, self.endgame_after(node, square, flips, alpha));
            if best.value > alpha {
                return best;
            }
        }
        let foregone = !IN_DOUBT.contains(&(estimate / DISC - alpha));
        if foregone && empties < ALWAYS_EVALUATED {
            self.order_fastest_first(node.discs, &mut list);
        } else {
            // One more ply of ordering for every four empty squares past 12.
            let depth = (empties.saturating_sub(12) / 4).saturating_sub(2 * u32::from(foregone));
            self.order_for_proof(node, &mut list, depth, alpha);
        }
        best = self.search_moves(
            &mut list,
            Window::above(alpha),
            best,
            empties >= SPLIT_EMPTIES,
            #[inline(always)]
            |searcher, Candidate { square, flips, .. }, _, _| {
                searcher.endgame_after(node, square, flips, alpha)
            },
        );
        best.value = best.value.max(ceiling);
        best
    }

    /// Enhanced transposition cut-off: looks for a move that the table already knows to be good
    /// enough. Those known not to be leave the list, and raise `ceiling` to their bound.
    #[inline(always)]
    fn transposition_cut(
        &mut self,
        discs: Discs,
        list: &mut MoveList,
        alpha: i32,
        ceiling: &mut i32,
    ) -> Option<Best> {
        let table = self.context.table;
        let key =
            |candidate: &Candidate| endgame_key(discs.after(candidate.square, candidate.flips));
        for candidate in list.candidates() {
            table.prefetch(key(candidate));
        }
        for index in (0..list.len()).rev() {
            let candidate = &mut list.candidates()[index];
            let Some(entry) = table.probe(key(candidate)) else {
                continue;
            };
            if self.trusted(Some(entry)).is_none() {
                // A less careful pass is still a better guide than the evaluation.
                let verdict =
                    i32::from(-entry.upper() > alpha) - i32::from(-entry.lower() <= alpha);
                candidate.priority = verdict * EARLIER_VERDICT * DISC * PRIORITY_SCALE;
            } else if -entry.upper() > alpha {
                let (value, square) = (-entry.upper(), Some(candidate.square));
                return Some(Best { value, square });
            } else if -entry.lower() <= alpha {
                *ceiling = (*ceiling).max(-entry.lower());
                list.remove(index);
            }
        }
        None
    }
}
