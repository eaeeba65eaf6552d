//! Guesses which moves to search first. The weights here were tuned for the fewest nodes, on
//! positions from self-play.

use super::move_list::{Candidate, MoveList};
use crate::board::kernel::{Child, Kernel};
use crate::board::lines::around;
use crate::board::{Bitboard, Discs, Square};
use crate::eval::{DISC, Evaluation};
use crate::search::endgame::near_end;
use crate::search::searcher::{Node, Searcher};
use crate::search::tuning::{WHOLE, by_stage};
use crate::search::window::{INFINITY, NodeType, Window};

/// Priorities are this much finer than values.
pub(crate) const PRIORITY_SCALE: i32 = 16;
const X_SQUARES: u64 = 0x0042_0000_0000_4200;
/// The binary logarithm of one more than the number of replies, in sixteenths.
const DOUBLINGS: [i32; 16] = [
    0, 16, 25, 32, 37, 41, 45, 48, 51, 53, 55, 57, 59, 61, 62, 64,
];

/// How good a square tends to be to play on, from 0 for an X-square to 17 for a corner.
#[inline(always)]
fn square_merit(square: Square) -> i32 {
    #[rustfmt::skip]
    static MERIT: [u8; 64] = [
       17, 2, 8, 6, 6, 8, 2,17,
        2, 0, 3, 4, 4, 3, 0, 2,
        8, 3, 7, 5, 5, 7, 3, 8,
        6, 4, 5, 5, 5, 5, 4, 6,
        6, 4, 5, 5, 5, 5, 4, 6,
        8, 3, 7, 5, 5, 7, 3, 8,
        2, 0, 3, 4, 4, 3, 0, 2,
       17, 2, 8, 6, 6, 8, 2,17,
    ];
    MERIT[square.index()].into()
}

/// The number of moves, with corners counted twice.
#[inline(always)]
fn weighted_mobility(moves: u64) -> i32 {
    (moves.count_ones() + (moves & Bitboard::CORNERS.bits()).count_ones()) as i32
}

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// Orders the moves of a full-width node with `depth` plies to go. Near the leaves, evaluating
    /// every move would cost more than it saves, so those that leave the fewest replies go first.
    #[inline(always)]
    pub fn order_full_width(
        &mut self,
        node: &Node<E>,
        list: &mut MoveList,
        depth: u32,
        alpha: i32,
    ) {
        if depth >= E::ORDERING_DEPTH {
            let reply_cost = PRIORITY_SCALE * E::UNIT * 3 / 4;
            return self.order_by_search(
                node,
                list,
                (depth.saturating_sub(9) / 3, false),
                alpha,
                #[inline(always)]
                |value, child| {
                    PRIORITY_SCALE * value - reply_cost * weighted_mobility(child.replies)
                },
            );
        }
        for candidate in list.candidates() {
            let child = candidate.child(self.context.kernel, node.discs);
            candidate.priority =
                square_merit(candidate.square) - 5 * weighted_mobility(child.replies);
        }
    }

    /// Orders the moves of a selective node, which must already have their static values.
    #[inline(always)]
    pub fn order_selective(&mut self, node: &Node<E>, list: &mut MoveList) {
        let tuning = self.context.tuning;
        if list.len() < 2 {
            return;
        }
        for candidate in list.candidates() {
            let replies = candidate.child(self.context.kernel, node.discs).replies;
            candidate.priority = i32::from(candidate.value)
                - tuning.reply_cost()
                    * weighted_mobility(replies)
                    * by_stage(tuning.reply_stage(), node.discs.empties())
                    / WHOLE;
        }
    }

    /// Orders the moves of an endgame node by a search of `depth` plies after each. Any move that
    /// beats `alpha` will do, so a small subtree counts for much, and a lead of over ten discs
    /// counts for less.
    #[inline(always)]
    pub fn order_for_proof(&mut self, node: &Node<E>, list: &mut MoveList, depth: u32, alpha: i32) {
        let boundary = (alpha | 1) * E::UNIT;
        let tuning = self.context.tuning;
        let reply_cost = if depth == 0 {
            tuning.proof_reply()
        } else {
            tuning.proof_reply_deep()
        };
        let corners = Bitboard::CORNERS.bits();
        let x_squares = around(node.discs.empty() & corners) & X_SQUARES;
        self.order_by_search(
            node,
            list,
            (depth, true),
            boundary,
            #[inline(always)]
            |value, child| {
                let surplus = (value - boundary - 10 * E::UNIT).max(0);
                let openings = (around(child.discs.opp) & child.discs.empty()).count_ones() as i32;
                let tree = reply_cost * weighted_mobility(child.replies)
                    + tuning.proof_opening() * openings
                    + tuning.proof_x() * i32::from(child.bit & x_squares != 0)
                    + tuning.proof_log() * DOUBLINGS[child.replies.count_ones().min(15) as usize]
                        / 16;
                let hopeless = (boundary - 6 * E::UNIT - value).max(0);
                PRIORITY_SCALE * (value - boundary) - tuning.proof_surplus() * surplus
                    + tuning.proof_hopeless() * hopeless
                    - tree * E::UNIT
            },
        );
    }

    /// Orders moves as the search near the end does, with no evaluation.
    #[inline(always)]
    pub fn order_fastest_first(&mut self, discs: Discs, list: &mut MoveList) {
        let cost = near_end::ProofCost::new(discs);
        for candidate in list.candidates() {
            candidate.priority -=
                2 * PRIORITY_SCALE * candidate.child(self.context.kernel, discs).cost(cost) as i32;
        }
    }

    /// Adds to each move's priority by its value after `depth` more plies. Values far below `alpha`
    /// are not told apart.
    #[inline(always)]
    fn order_by_search(
        &mut self,
        node: &Node<E>,
        list: &mut MoveList,
        (depth, selective): (u32, bool),
        alpha: i32,
        priority: impl Fn(i32, Child) -> i32,
    ) {
        if list.len() < 2 {
            return;
        }
        let window = Window::new((alpha - 10 * E::UNIT).max(-INFINITY), INFINITY);
        for candidate in list.candidates() {
            let Candidate { square, flips, .. } = *candidate;
            let value = match depth {
                0 if E::UNIT == DISC => -self.static_value_after(node, square, flips).value,
                _ if selective => {
                    -self.selective(&node.after(square, flips), NodeType::Pv, -window, depth)
                }
                _ => -self.full_width(&node.after(square, flips), -window, depth),
            };
            candidate.value = value as i16;
            candidate.priority += priority(value, candidate.child(self.context.kernel, node.discs));
        }
    }
}
