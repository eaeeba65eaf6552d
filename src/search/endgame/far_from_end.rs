//! The exact search while many squares are still empty. It uses the shared transposition table, the
//! evaluation and other threads. Scores are in discs, and every window is a null window.

use crate::board::Discs;
use crate::board::kernel::Kernel;
use crate::eval::{DISC, Evaluation};
use crate::search::ordering::heuristics::PRIORITY_SCALE;
use crate::search::ordering::move_list::{Candidate, MoveList};
use crate::search::parallel::split_point::Task;
use crate::search::searcher::{Node, Searcher};
use crate::search::table::{Entry, Key, SOLVED};
use crate::search::window::{Best, NodeType, Window};

/// From this many empty squares down, the [`EndgameSolver`](super::near_end::EndgameSolver) takes over.
pub(crate) const NEAR_END: u32 = 12;

/// The lower and the upper bound in discs, if they are proven.
#[inline(always)]
pub(crate) fn proven(entry: Entry) -> Option<[i32; 2]> {
    (entry.depth() == SOLVED).then(|| [entry.lower() / DISC, entry.upper() / DISC])
}

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// Returns a lower bound on the score if the score is above `alpha`, and otherwise an upper
    /// bound.
    pub fn endgame(&mut self, node: &Node<E>, alpha: i32) -> i32 {
        if node.discs.empties() <= NEAR_END {
            return self.near_end(node.discs, alpha);
        }
        self.far_from_end(node, alpha)
    }

    /// Searches one move, and returns a bound on its score for the mover.
    #[inline(always)]
    pub fn endgame_move(&mut self, node: &Node<E>, candidate: Candidate, alpha: i32) -> i32 {
        let Candidate { square, flips, .. } = candidate;
        if node.discs.empties() <= NEAR_END + 1 {
            return -self.near_end(node.discs.after(square, flips), -alpha - 1);
        }
        -self.far_from_end(&node.after(square, flips), -alpha - 1)
    }

    fn far_from_end(&mut self, node: &Node<E>, alpha: i32) -> i32 {
        // No plan solves with an evaluation in points, so no solver is compiled for one.
        if const { E::UNIT != DISC } {
            unreachable!("only the trained evaluation is used to solve");
        }
        let (kernel, table) = (self.context.kernel, self.context.table);
        kernel.enter(
            #[inline(always)]
            move || {
                let (discs, key) = (node.discs, Key::trained(node.discs));
                table.prefetch(key);
                self.nodes += 1;
                if self.interrupted() {
                    return 0;
                }
                if let Some(bound) = self.solver.stability_cut(discs, alpha) {
                    return bound;
                }
                let moves = kernel.moves(discs);
                if moves == 0 {
                    return match kernel.moves(discs.passed()) {
                        0 => discs.final_score(),
                        _ => -self.far_from_end(&node.passed(), -alpha - 1),
                    };
                }
                let mut list = MoveList::new();
                list.fill(kernel, discs, moves);
                for candidate in list.candidates() {
                    let child = discs.after(candidate.square, candidate.flips);
                    if discs.empties() > NEAR_END + 1 {
                        table.prefetch(Key::trained(child));
                    } else {
                        self.solver.table.prefetch(self.solver.table.key(child));
                    }
                }
                let estimate = self.static_value(node).value;
                let entry = table.probe(key);
                match entry.and_then(proven) {
                    Some([lower, _]) if lower > alpha => return lower,
                    Some([_, upper]) if upper <= alpha => return upper,
                    _ => {}
                }
                let before = self.nodes;
                let best = self.endgame_moves(node, moves, &mut list, entry, estimate, alpha);
                if !self.aborted {
                    let window = Window::new(alpha * DISC, (alpha + 1) * DISC);
                    let value = best.value * DISC;
                    table.store(
                        key,
                        SOLVED,
                        window,
                        Best { value, ..best },
                        self.nodes - before,
                    );
                }
                best.value
            },
        )
    }

    #[inline(always)]
    fn endgame_moves(
        &mut self,
        node: &Node<E>,
        moves: u64,
        list: &mut MoveList,
        entry: Option<Entry>,
        estimate: i32,
        alpha: i32,
    ) -> Best {
        let (empties, tuning) = (node.discs.empties(), self.context.tuning);
        let mut ceiling = Best::NONE.value;
        let cut = if empties > NEAR_END + 1 {
            self.transposition_cut(node.discs, list, alpha, &mut ceiling)
        } else {
            self.near_transposition_cut(node.discs, list, alpha)
        };
        if let Some(best) = cut {
            return best;
        }
        let mut best = Best::NONE;
        let is_deep =
            |entry: &Entry| entry.depth() as i32 * 100 >= empties as i32 * tuning.hint_depth();
        let mut hint = entry
            .filter(is_deep)
            .and_then(|entry| entry.best_among(moves));
        let kind = match estimate > (alpha | 1) * DISC {
            true => NodeType::Cut,
            false => NodeType::All,
        };
        let task = Task::Endgame(empties, kind);
        let shared_hint = hint.take_if(|_| self.shares_at_once(task));
        if let Some(index) = (list.candidates().iter()).position(|c| Some(c.square) == hint) {
            let candidate = list.remove(index);
            best.offer(candidate.square, self.endgame_move(node, candidate, alpha));
            if best.value > alpha {
                return best;
            }
        }
        let is_clear = !(tuning.far_low()..=tuning.far_high()).contains(&(estimate / DISC - alpha));
        if is_clear && (empties as i32) < tuning.far_always() {
            self.order_fastest_first(node.discs, list);
        } else {
            let depth = (empties as i32 - tuning.far_base()) * tuning.far_step() / 100;
            let depth = depth - tuning.far_skip() * i32::from(is_clear);
            let depth = if alpha.abs() >= tuning.lopsided() {
                0
            } else {
                depth
            };
            self.order_for_proof(node, list, depth.max(0) as u32, alpha);
        }
        list.promote(shared_hint);
        let searched = u32::from(best.square.is_some());
        best = self.search_moves(node, task, list, Window::above(alpha), (best, searched));
        best.value = best.value.max(ceiling);
        best
    }

    /// Does the work of [`Self::transposition_cut`] where the children are in the thread's own table.
    #[inline(always)]
    fn near_transposition_cut(
        &self,
        discs: Discs,
        list: &mut MoveList,
        alpha: i32,
    ) -> Option<Best> {
        for &mut Candidate { square, flips, .. } in list.candidates() {
            if let Some(value) = self.solver.known_cut(discs.after(square, flips), alpha) {
                let square = Some(square);
                return Some(Best { value, square });
            }
        }
        None
    }

    /// Enhanced transposition cut-off: looks for a move that the table already shows to be good
    /// enough. Moves that it shows to fail low are removed from the list, and raise `ceiling` to
    /// their bound.
    #[inline(always)]
    fn transposition_cut(
        &mut self,
        discs: Discs,
        list: &mut MoveList,
        alpha: i32,
        ceiling: &mut i32,
    ) -> Option<Best> {
        for index in (0..list.len()).rev() {
            let candidate = &mut list.candidates()[index];
            let key = Key::trained(discs.after(candidate.square, candidate.flips));
            let Some(entry) = self.context.table.probe(key) else {
                continue;
            };
            match proven(entry) {
                Some([_, upper]) if -upper > alpha => {
                    let (value, square) = (-upper, Some(candidate.square));
                    return Some(Best { value, square });
                }
                Some([lower, _]) if -lower <= alpha => {
                    *ceiling = (*ceiling).max(-lower);
                    list.remove(index);
                }
                Some(_) => {}
                // A selective search is still a better guide than the evaluation.
                None => {
                    let boundary = (alpha | 1) * DISC;
                    let verdict =
                        i32::from(-entry.upper() > boundary) - i32::from(-entry.lower() < boundary);
                    let weight =
                        self.context.tuning.far_verdict() * entry.depth() as i32 * DISC / 16;
                    candidate.priority = verdict * weight * PRIORITY_SCALE;
                }
            }
        }
        None
    }
}
