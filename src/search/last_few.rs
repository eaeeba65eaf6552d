//! The last six empty squares: no table and no sorting, only parity. A move in a quarter of the
//! board with an odd number of empty squares tends to get the last word there, so it goes first.

use super::near_end::{Finisher, NO_SCORE};
use super::ordering::{first, prefer};
use crate::board::kernel::Kernel;
use crate::board::lines::{BESIDE_CORNERS, last_flip_count, odd_quadrants};
use crate::board::{Discs, Square};

impl<K: Kernel> Finisher<'_, K> {
    /// As [`Finisher::solve`], given the side's moves.
    #[inline(always)]
    pub fn last_few(&mut self, discs: Discs, moves: u64, alpha: i32) -> i32 {
        match discs.empties() {
            6 => self.by_parity::<6>(discs, moves, alpha),
            5 => self.by_parity::<5>(discs, moves, alpha),
            4 => self.by_parity::<4>(discs, moves, alpha),
            _ => self.by_parity::<0>(discs, moves, alpha),
        }
    }

    /// One copy for each number of empty squares, which gives each its own branch history.
    /// `EMPTIES` is 0 for a search that began with fewer than four.
    fn by_parity<const EMPTIES: u32>(&mut self, discs: Discs, moves: u64, alpha: i32) -> i32 {
        let kernel = self.kernel;
        kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves == 0 {
                    return match kernel.moves(discs.passed()) {
                        0 => discs.final_score(),
                        replies => -self.by_parity::<EMPTIES>(discs.passed(), replies, -alpha - 1),
                    };
                }
                if let Some(bound) = self.stability_cut(discs, alpha) {
                    return bound;
                }
                let odd = odd_quadrants(discs.empty());
                let (mut left, mut best) = (moves, NO_SCORE);
                loop {
                    let preferred = prefer(prefer(left, odd), !BESIDE_CORNERS);
                    let square = first(preferred);
                    let child = discs.play(kernel, square);
                    best = best.max(-match EMPTIES {
                        6 => self.by_parity::<5>(child, kernel.moves(child), -alpha - 1),
                        5 => self.by_parity::<4>(child, kernel.moves(child), -alpha - 1),
                        4 => self.last_three(child, -alpha - 1),
                        _ => self.by_parity::<0>(child, kernel.moves(child), -alpha - 1),
                    });
                    left ^= square.bit();
                    if best > alpha || left == 0 {
                        return best;
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn last_three(&mut self, mut discs: Discs, mut alpha: i32) -> i32 {
        let kernel = self.kernel;
        let empty = discs.empty();
        let odd = odd_quadrants(empty);
        let mut sign = 1;
        self.nodes += 1;
        if K::WIDE {
            for sign in [1, -1] {
                if let Some((score, nodes)) = kernel.last_three(discs) {
                    self.nodes += nodes;
                    return sign * score;
                }
                discs = discs.passed();
            }
            return discs.final_score();
        }
        let mut left = kernel.moves(discs);
        if left == 0 {
            left = kernel.moves(discs.passed());
            if left == 0 {
                return discs.final_score();
            }
            (discs, alpha, sign) = (discs.passed(), -alpha - 1, -1);
        }
        let mut best = NO_SCORE;
        loop {
            let square = first(prefer(left, odd));
            best = best.max(-self.last_two(
                discs.play(kernel, square),
                empty ^ square.bit(),
                -alpha - 1,
            ));
            left ^= square.bit();
            if best > alpha || left == 0 {
                return sign * best;
            }
        }
    }

    #[inline(always)]
    fn last_two(&mut self, discs: Discs, empty: u64, alpha: i32) -> i32 {
        let squares = [first(empty), first(empty & (empty - 1))];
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
