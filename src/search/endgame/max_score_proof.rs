//! Proves wins by 64, which need a search of their own.
//!
//! Where one side is that far ahead, many moves win by 64 and the evaluation cannot tell them
//! apart, yet their proofs differ in size by a factor of millions. So this search deepens by the
//! width of the proof and not by its length: first the lines that leave the loser a single move
//! or none, then ever wider ones. What it proves goes in the table, where the solver finds it.

use super::far_from_end::{NEAR_END, proven};
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Discs, Square, Squares};
use crate::eval::{DISC, Evaluation};
use crate::search::midgame::selective::WIPE_OUT;
use crate::search::ordering::move_list::MoveList;
use crate::search::searcher::{Node, Searcher};
use crate::search::table::{Key, SOLVED};
use crate::search::window::{Best, Window};

/// Salts the keys under which failed attempts are stored, to keep them apart from the table's
/// scores.
const SALT: u64 = 0x8ebc_6af0_9c88_c6e3;

/// What leaving this many replies adds to a proof's width: four times their logarithm.
const WIDTH: [i32; 16] = [0, 1, 4, 6, 8, 9, 10, 11, 12, 13, 13, 14, 14, 15, 15, 16];
/// Wider than any proof: the loser can take a corner, and keep it.
const HOPELESS: i32 = 999;
/// A static value from which a win by 64 is taken to be certain.
const CERTAIN_WIN: i32 = 62 * DISC;

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// Returns a move that wins by 64, if a proof is found within about `nodes` nodes.
    pub fn find_max_score_proof(&mut self, discs: Discs, nodes: u64) -> Option<Square> {
        let limit = self.nodes + nodes;
        let mut widths = (0..SOLVED as i32).step_by(self.context.tuning.max_score_step() as usize);
        widths.find_map(|width| self.attack(discs, width, limit))
    }

    fn attack(&mut self, discs: Discs, width: i32, limit: u64) -> Option<Square> {
        let (kernel, table, tuning) =
            (self.context.kernel, self.context.table, self.context.tuning);
        kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let (moves, key, tried) = (
                    kernel.moves(discs),
                    Key::trained(discs),
                    Key::new(discs, SALT),
                );
                if let Some(entry) = table.probe(key)
                    && let Some([lower, upper]) = proven(entry)
                    && (lower == 64 || upper < 64)
                {
                    return entry.best_among(moves).filter(|_| lower == 64);
                }
                if self.interrupted()
                    || self.nodes > limit
                    || table
                        .probe(tried)
                        .is_some_and(|it| it.depth() as i32 >= width)
                {
                    return None;
                }
                let (before, mut list) = (self.nodes, MoveList::new());
                list.fill(kernel, discs, moves);
                self.order_by_width(discs, &mut list, width);
                let mut left = width;
                while let Some(candidate) = list.take_best() {
                    let rest = left - i32::from(candidate.value);
                    if rest >= 0
                        && self.loses_by_max_score(
                            discs.after(candidate.square, candidate.flips),
                            rest,
                            limit,
                        )
                    {
                        let best = Best {
                            value: WIPE_OUT,
                            square: Some(candidate.square),
                        };
                        table.store(
                            key,
                            SOLVED,
                            Window::above(WIPE_OUT - 1),
                            best,
                            self.nodes - before,
                        );
                        return best.square;
                    }
                    left -= tuning.max_score_rank();
                }
                if self.nodes <= limit && !self.aborted {
                    table.store(
                        tried,
                        width as u32,
                        Window::ALL,
                        Best::without_move(0),
                        self.nodes - before,
                    );
                }
                None
            },
        )
    }

    /// Sets each move's value to the width that it adds to a proof, and gives the narrowest moves
    /// the highest priority.
    #[inline(always)]
    fn order_by_width(&mut self, discs: Discs, list: &mut MoveList, width: i32) {
        let (node, tuning) = (Node::new(discs), self.context.tuning);
        for candidate in list.candidates() {
            let child = discs.after(candidate.square, candidate.flips);
            let replies = self.context.kernel.moves(child);
            let mut added = match replies & Bitboard::CORNERS.bits() {
                0 => WIDTH[replies.count_ones().min(15) as usize],
                _ => HOPELESS,
            };
            if added <= width {
                let value = -self
                    .static_value_after(&node, candidate.square, candidate.flips)
                    .value;
                added += (CERTAIN_WIN - value).max(0) * tuning.max_score_eval() / (16 * DISC);
            }
            candidate.value = added as i16;
            candidate.priority =
                -8 * added - tuning.max_score_discs() * child.own.count_ones() as i32;
        }
    }

    /// Continues [`loses_by_max_score`](Self::loses_by_max_score) after the winner has had to pass.
    #[cold]
    fn loses_after_pass(&mut self, discs: Discs, width: i32, limit: u64) -> bool {
        self.context.kernel.enter(
            #[inline(always)]
            || self.loses_by_max_score(discs, width, limit),
        )
    }

    /// Whether the side to move can be shown to lose by 64.
    #[inline(always)]
    fn loses_by_max_score(&mut self, mut discs: Discs, width: i32, limit: u64) -> bool {
        let kernel = self.context.kernel;
        self.nodes += 1;
        if discs.own == 0 {
            return true;
        }
        if discs.empties() <= NEAR_END + 1 {
            return self.near_end(discs, -64) <= -64;
        }
        if self.solver.ceiling(discs.passed()) < 64 {
            return false;
        }
        let moves = kernel.moves(discs);
        if moves == 0 {
            discs = discs.passed();
            return self.attack(discs, width, limit).is_some();
        }
        for square in Squares(moves) {
            let child = discs.play(kernel, square);
            let holds = match kernel.moves(child) {
                0 => {
                    kernel.moves(child.passed()) == 0
                        || !self.loses_after_pass(child.passed(), width, limit)
                }
                _ => self.attack(child, width, limit).is_none(),
            };
            if holds {
                return false;
            }
        }
        true
    }
}
