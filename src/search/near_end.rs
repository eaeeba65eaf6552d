//! The exact search of the last dozen empty squares, where most of a solve's time goes. It is too
//! short to need interrupting or sharing out.

use super::endgame::endgame_key;
use super::table::NearTable;
use crate::board::kernel::{Child, Children, Kernel};
use crate::board::lines::{around, odd_quadrants};
use crate::board::{Bitboard, Discs, Stability};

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
        if discs.empties() <= 6 {
            return self.last_few(discs, moves, alpha);
        }
        self.fastest_first(discs, moves, alpha)
    }

    /// An upper bound no greater than `alpha`, if the opponent's stable discs give one.
    #[inline(always)]
    pub fn stability_cut(&self, discs: Discs, alpha: i32) -> Option<i32> {
        // Most discs are not stable, so counting pays only when far fewer would do. Both margins
        // were tuned for time.
        let (at_best, empties) = (
            64 - 2 * discs.opp.count_ones() as i32,
            discs.empties() as i32,
        );
        if alpha < at_best + 24 + empties || alpha < 2 * empties {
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
                let (value, bit) = self.best_of(discs, moves, known.best, alpha);
                if value > alpha {
                    (known.lower, known.best) = (value, bit);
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
    fn best_of(&mut self, discs: Discs, moves: u64, hint: u64, alpha: i32) -> (i32, u64) {
        let mut children = Children::new();
        self.kernel
            .expand(discs, moves, &mut children, cost(discs, hint));
        let (mut best, mut cursor, mut left) = (NO_SCORE, 0, moves);
        loop {
            let child = children.next(discs, &mut cursor);
            best = best.max(-self.solve_with(child.discs, child.replies, -alpha - 1));
            left ^= child.bit;
            if best > alpha || left == 0 {
                return (best, child.bit);
            }
        }
    }
}

/// How late to try a move: `hint` first, and then mostly by the replies that it leaves. It has no
/// branches and no tables, so that a wide kernel can price eight moves at once. The weights
/// were tuned for the fewest nodes, on positions from self-play.
#[inline(always)]
pub(super) fn cost(discs: Discs, hint: u64) -> impl Fn(Child) -> u64 {
    let corners = Bitboard::CORNERS.bits();
    let empty = discs.empty();
    let even = !odd_quadrants(empty);
    let risky = around(empty & corners) & !corners;
    #[inline(always)]
    move |child| {
        let count = |squares: u64| u64::from(squares.count_ones());
        let on = |squares: u64, cost: u64| if child.bit & squares != 0 { cost } else { 0 };
        32 * count(child.replies)
            + 24 * count(child.replies & corners)
            + 4 * count(around(child.discs.opp) & child.discs.empty())
            + on(even, 12)
            + on(!corners, 16)
            + on(risky, 8)
            + on(!hint, 1024)
    }
}
