//! The exact search of the last dozen empty squares, where most of a solve's time goes. It is too
//! short to need interrupting or sharing out.

use super::endgame::endgame_key;
use super::ordering::{square_merit, weighted_mobility};
use super::table::NearTable;
use crate::board::kernel::Kernel;
use crate::board::lines::{around, odd_quadrants};
use crate::board::{Discs, Square, Squares, Stability};

/// Below every score.
pub(super) const NO_SCORE: i32 = -65;

/// One thread's solver for the end, which needs no evaluation.
pub(super) struct Finisher<'a, K> {
    pub kernel: K,
    pub nodes: u64,
    table: &'a NearTable,
    stability: &'static Stability,
}

impl<'a, K: Kernel> Finisher<'a, K> {
    pub fn new(kernel: K, table: &'a NearTable) -> Self {
        Self {
            kernel,
            nodes: 0,
            table,
            stability: Stability::get(),
        }
    }

    /// A lower bound on the score if that is above `alpha`, and otherwise an upper bound. There
    /// may be up to 16 empty squares.
    pub fn solve(&mut self, discs: Discs, alpha: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || self.solve_with(discs, self.kernel.moves(discs), alpha),
        )
    }

    #[inline(always)]
    fn solve_with(&mut self, discs: Discs, moves: u64, alpha: i32) -> i32 {
        if discs.empties() <= tune!(PARITY, 6) as u32 {
            return self.last_few(discs, moves, alpha);
        }
        self.fastest_first(discs, moves, alpha)
    }

    /// An upper bound no greater than `alpha`, if the opponent's stable discs give one.
    #[inline(always)]
    pub fn stability_cut(&self, discs: Discs, alpha: i32) -> Option<i32> {
        // Most discs are not stable, so it is only worth counting when far fewer would do.
        let at_best = 64 - 2 * discs.opp.count_ones() as i32;
        if alpha < at_best + tune!(STABA, 8) + tune!(STABB, 2) * discs.empties() as i32 / 2
            || alpha < tune!(STABC, -10) + 2 * discs.empties() as i32
        {
            return None;
        }
        let bound = 64 - 2 * self.stability.discs(discs.passed()).count_ones() as i32;
        (bound <= alpha).then_some(bound)
    }

    /// Tries first the moves that leave the fewest replies, since their trees are the smallest.
    fn fastest_first(&mut self, discs: Discs, moves: u64, alpha: i32) -> i32 {
        let kernel = self.kernel;
        kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let key = endgame_key(discs);
                self.table.prefetch(key);
                if moves == 0 {
                    return match kernel.moves(discs.passed()) {
                        0 => discs.final_score(),
                        replies => -self.fastest_first(discs.passed(), replies, -alpha - 1),
                    };
                }
                if let Some(bound) = self.stability_cut(discs, alpha) {
                    return bound;
                }
                let mut known = self.table.probe(key);
                if known.lower > alpha {
                    return known.lower;
                }
                if known.upper <= alpha {
                    return known.upper;
                }
                let (value, square) = self.best_of(discs, moves, known.best, alpha);
                if value > alpha {
                    (known.lower, known.best) = (value, square.bit());
                } else {
                    known.upper = value;
                }
                self.table.store(key, known);
                value
            },
        )
    }

    /// The best value, and the last move tried: the one that cut off, if any did.
    #[inline(always)]
    fn best_of(&mut self, discs: Discs, moves: u64, hint: u64, alpha: i32) -> (i32, Square) {
        let kernel = self.kernel;
        let odd = odd_quadrants(discs.empty());
        // A priority carries its move's place in `children` and its square in its low bits.
        let mut priorities = [0; 16];
        let mut children = [(0, 0); 16];
        let mut count = 0;
        for square in Squares(moves) {
            let flips = kernel.flips(discs, square);
            let child = discs.after(square, flips);
            let replies = kernel.moves(child);
            let priority = 4096
                + tune!(NSQ, 2) * square_merit(square)
                + tune!(NODD, 8) * i32::from(odd & square.bit() != 0)
                + 2048 * i32::from(hint == square.bit())
                - tune!(NPOT, 4) * (around(child.opp) & child.empty()).count_ones() as i32
                - 32 * weighted_mobility(replies);
            priorities[count % 16] = priority << 10 | (square.index() << 4 | count) as i32;
            children[count % 16] = (flips, replies);
            count += 1;
        }
        let mut best = NO_SCORE;
        loop {
            let top = priorities.into_iter().fold(0, i32::max) as usize;
            let (square, (flips, replies)) = (Square::wrapping(top >> 4), children[top % 16]);
            best = best.max(-self.solve_with(discs.after(square, flips), replies, -alpha - 1));
            count -= 1;
            if best > alpha || count == 0 {
                return (best, square);
            }
            priorities[top % 16] = 0;
        }
    }
}
