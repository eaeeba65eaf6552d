//! Solves the last six empty squares, with no sorting. Moves that are not beside an empty corner go
//! first. Among those, isolated squares are preferred, which is a cheap form of parity ordering.

use std::hint::select_unpredictable;

use super::near_end::{EndgameSolver, NO_SCORE};
use crate::board::kernel::Kernel;
use crate::board::lines::{
    beside_empty_corners, first, last_flip_count, prefer, sideways, vertically,
};
use crate::board::{Bitboard, Discs, Square};

/// The squares with no empty one above, below or beside them.
#[inline(always)]
fn alone(empty: u64) -> u64 {
    !(sideways(empty) | vertically(empty))
}

impl<K: Kernel> EndgameSolver<'_, K> {
    /// Does the work of [`EndgameSolver::solve`] when the legal moves are already known.
    #[inline(always)]
    pub fn last_few(&mut self, discs: Discs, moves: u64, alpha: i32) -> i32 {
        match discs.empties() {
            6 => self.by_square::<6>(discs, moves, alpha),
            5 => self.by_square::<5>(discs, moves, alpha),
            4 => self.last_four(discs, alpha),
            _ => self.by_square::<0>(discs, moves, alpha),
        }
    }

    /// One copy for each number of empty squares, which gives each its own branch history.
    /// `EMPTIES` is 0 for a search that began with fewer than four, which does not use the table.
    fn by_square<const EMPTIES: u32>(&mut self, discs: Discs, moves: u64, alpha: i32) -> i32 {
        let kernel = self.kernel;
        kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves == 0 {
                    return match kernel.moves(discs.passed()) {
                        0 => discs.final_score(),
                        replies => -self.by_square::<EMPTIES>(discs.passed(), replies, -alpha - 1),
                    };
                }
                if let Some(bound) = self.stability_cut(discs, alpha) {
                    return bound;
                }
                let key = (EMPTIES > 0).then(|| self.table.key(discs));
                if let Some(bound) = key.and_then(|key| self.table.probe(key, alpha)) {
                    return bound;
                }
                let empty = discs.empty();
                let (safe, alone) = (!beside_empty_corners(empty), alone(empty));
                let best_of_all = (alone & !vertically(sideways(empty))) | Bitboard::CORNERS.bits();
                let (mut left, mut best) = (moves, NO_SCORE);
                loop {
                    let square = first(prefer(prefer(prefer(left, safe), alone), best_of_all));
                    let child = discs.play(kernel, square);
                    best = best.max(-match EMPTIES {
                        6 => self.by_square::<5>(child, kernel.moves(child), -alpha - 1),
                        5 => self.last_four_inline(child, -alpha - 1),
                        _ => self.by_square::<0>(child, kernel.moves(child), -alpha - 1),
                    });
                    left ^= square.bit();
                    if best > alpha || left == 0 {
                        if let Some(key) = key {
                            self.table.store(key, alpha, best);
                        }
                        return best;
                    }
                }
            },
        )
    }

    /// Calls [`Self::last_four_inline`] as a function of its own, which a pass needs to recurse.
    fn last_four(&mut self, discs: Discs, alpha: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || self.last_four_inline(discs, alpha),
        )
    }

    /// With four empty squares, each square is simply tried. The CPU overlaps those tries, so they
    /// finish sooner than generating the moves and then playing one.
    #[inline(always)]
    fn last_four_inline(&mut self, discs: Discs, alpha: i32) -> i32 {
        let kernel = self.kernel;
        self.nodes += 1;
        let empty = discs.empty();
        let (mut flips, mut left, mut untried) = ([0; 4], 0, empty);
        for flips in &mut flips {
            *flips = kernel.flips(discs, first(untried));
            left |= select_unpredictable(*flips != 0, untried & untried.wrapping_neg(), 0);
            untried &= untried - 1;
        }
        if left == 0 {
            return match kernel.moves(discs.passed()) {
                0 => discs.final_score(),
                _ => -self.last_four(discs.passed(), -alpha - 1),
            };
        }
        if let Some(bound) = self.stability_cut(discs, alpha) {
            return bound;
        }
        let (safe, alone) = (!beside_empty_corners(empty), alone(empty));
        let mut best = NO_SCORE;
        loop {
            let square = first(prefer(prefer(left, safe), alone));
            let place = (empty & (square.bit() - 1)).count_ones() as usize % 4;
            let child = discs.after(square, flips[place]);
            best = best.max(-self.last_three(child, empty ^ square.bit(), -alpha - 1));
            left ^= square.bit();
            if best > alpha || left == 0 {
                return best;
            }
        }
    }

    #[inline(always)]
    fn last_three(&mut self, mut discs: Discs, empty: u64, mut alpha: i32) -> i32 {
        self.nodes += 1;
        let mut a = first(prefer(empty, alone(empty)));
        let others = empty ^ a.bit();
        let (mut b, mut c) = (first(others), first(others & (others - 1)));
        let (mut flips, mut sign) = (self.three_flips(discs, [a, b, c]), 1);
        if flips[0] | flips[1] | flips[2] == 0 {
            flips = self.three_flips(discs.passed(), [a, b, c]);
            if flips[0] | flips[1] | flips[2] == 0 {
                return discs.final_score();
            }
            (discs, alpha, sign) = (discs.passed(), -alpha - 1, -1);
        }
        let [mut on_a, mut on_b, mut on_c] = flips;
        let mut best = NO_SCORE;
        loop {
            // The squares rotate, with no branch, until `a` is a legal move.
            for _ in 0..2 {
                let skip = on_a == 0;
                (a, b, c) = (
                    select_unpredictable(skip, b, a),
                    select_unpredictable(skip, c, b),
                    select_unpredictable(skip, a, c),
                );
                (on_a, on_b, on_c) = (
                    select_unpredictable(skip, on_b, on_a),
                    select_unpredictable(skip, on_c, on_b),
                    select_unpredictable(skip, 0, on_c),
                );
            }
            best = best.max(-self.last_two(discs.after(a, on_a), [b, c], -alpha - 1));
            if best > alpha || on_b | on_c == 0 {
                return sign * best;
            }
            (a, b, c) = (b, c, a);
            (on_a, on_b, on_c) = (on_b, on_c, 0);
        }
    }

    #[inline(always)]
    fn three_flips(&self, discs: Discs, [a, b, c]: [Square; 3]) -> [u64; 3] {
        let kernel = self.kernel;
        [
            kernel.flips(discs, a),
            kernel.flips(discs, b),
            kernel.flips(discs, c),
        ]
    }

    #[inline(always)]
    fn last_two(&mut self, discs: Discs, squares: [Square; 2], alpha: i32) -> i32 {
        self.nodes += 1;
        if let Some(score) = self.either_of(discs, squares, alpha) {
            return score;
        }
        match self.either_of(discs.passed(), squares, -alpha - 1) {
            Some(score) => -score,
            None => discs.final_score(),
        }
    }

    /// The score with two empty squares, if the side to move can play on either.
    #[inline(always)]
    fn either_of(&mut self, discs: Discs, [a, b]: [Square; 2], alpha: i32) -> Option<i32> {
        let kernel = self.kernel;
        let (flips_a, flips_b) = (kernel.flips(discs, a), kernel.flips(discs, b));
        let mut best = NO_SCORE;
        if flips_a != 0 {
            self.nodes += 1;
            best = -last_one(discs.opp ^ flips_a, b);
            if best > alpha {
                return Some(best);
            }
        }
        if flips_b != 0 {
            self.nodes += 1;
            best = best.max(-last_one(discs.opp ^ flips_b, a));
        }
        (best != NO_SCORE).then_some(best)
    }
}

/// The score for the holder of `own`, who is to move with one square empty.
#[inline(always)]
fn last_one(own: u64, square: Square) -> i32 {
    let lead = 2 * own.count_ones() as i32 - 63;
    let flips = last_flip_count(own, square);
    if flips != 0 {
        return lead + 2 * flips + 1;
    }
    match last_flip_count(!(own | square.bit()), square) {
        0 => lead + lead.signum(),
        flips => lead - 2 * flips - 1,
    }
}
