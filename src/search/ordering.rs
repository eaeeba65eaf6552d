//! Guesses which moves to search first. The weights here were tuned for the fewest nodes, on
//! positions from self-play.

use arrayvec::ArrayVec;

use super::searcher::{Node, Searcher};
use super::window::{INFINITY, Window};
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Discs, Square, Squares};
use crate::eval::Evaluation;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub flips: u64,
    /// Higher is searched sooner.
    pub priority: i32,
    pub square: Square,
}

pub(super) struct MoveList(ArrayVec<Candidate, 64>);

impl MoveList {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    #[inline(always)]
    pub fn fill(&mut self, kernel: impl Kernel, discs: Discs, moves: u64) {
        for square in Squares(moves) {
            self.0.push(Candidate {
                flips: kernel.flips(discs, square),
                priority: 0,
                square,
            });
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn candidates(&mut self) -> &mut [Candidate] {
        &mut self.0
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) -> Candidate {
        self.0.swap_remove(index)
    }

    /// Most nodes need only their first move, so a full sort would be wasted.
    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Candidate> {
        let mut top = i32::MIN;
        for (index, candidate) in (0..).zip(&self.0) {
            top = top.max(candidate.priority << 6 | index);
        }
        self.0.swap_pop(top as usize % 64)
    }

    pub fn sorted(&mut self) -> &[Candidate] {
        self.0.sort_unstable_by_key(|candidate| -candidate.priority);
        &self.0
    }
}

/// Those of the squares that are in `wanted`, or all of them if none is.
#[inline(always)]
pub(super) fn prefer(squares: u64, wanted: u64) -> u64 {
    std::hint::select_unpredictable(squares & wanted != 0, squares & wanted, squares)
}

#[inline(always)]
pub(super) fn first(squares: u64) -> Square {
    Square::wrapping(squares.trailing_zeros() as usize)
}

/// How good a square tends to be to play on, from 0 for an X-square to 9 for a corner.
#[inline(always)]
pub(super) fn square_merit(square: Square) -> i32 {
    #[rustfmt::skip]
    static MERIT: [u8; 64] = [
        9, 2, 8, 6, 6, 8, 2, 9,
        2, 0, 3, 4, 4, 3, 0, 2,
        8, 3, 7, 5, 5, 7, 3, 8,
        6, 4, 5, 5, 5, 5, 4, 6,
        6, 4, 5, 5, 5, 5, 4, 6,
        8, 3, 7, 5, 5, 7, 3, 8,
        2, 0, 3, 4, 4, 3, 0, 2,
        9, 2, 8, 6, 6, 8, 2, 9,
    ];
    MERIT[square.index()].into()
}

/// The number of moves, with corners counted twice.
#[inline(always)]
pub(super) fn weighted_mobility(moves: u64) -> i32 {
    (moves.count_ones() + (moves & Bitboard::CORNERS.bits()).count_ones()) as i32
}

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// Puts first the moves that leave the fewest replies.
    #[inline(always)]
    pub fn order_by_mobility(&mut self, discs: Discs, list: &mut MoveList) {
        for candidate in list.candidates() {
            let replies = self
                .context
                .kernel
                .moves(discs.after(candidate.square, candidate.flips));
            let corner = i32::from(Bitboard::CORNERS.contains(candidate.square));
            candidate.priority = square_merit(candidate.square) + tune!(CORNER, 24) * corner
                - tune!(MOB, 4) * weighted_mobility(replies);
        }
    }

    /// Orders by a search of `depth` after each move. A move that leaves few replies is cheap to
    /// prove, so each reply counts against it by `reply_cost` sixteenths of the evaluation's unit.
    /// Moves far below `alpha` are not told apart.
    #[inline(always)]
    pub fn order_by_search(
        &mut self,
        node: &Node<E>,
        list: &mut MoveList,
        depth: u32,
        alpha: i32,
        reply_cost: i32,
    ) {
        if list.len() < 2 {
            return;
        }
        let floor = (alpha - tune!(FLOOR, 10) * E::UNIT).max(-INFINITY);
        for candidate in list.candidates() {
            let child = node.after(candidate.square, candidate.flips);
            let value = -self.midgame(&child, -Window::new(floor, INFINITY), depth);
            let replies = weighted_mobility(self.context.kernel.moves(child.discs));
            candidate.priority += 16 * value - reply_cost * E::UNIT * replies;
        }
    }
}
