//! The exact search of the last twelve empty squares, where most of a solve's time goes. Each of
//! these searches is so short that it is never interrupted or shared between threads.

use crate::board::kernel::{Bits, Children, Cost, Kernel};
use crate::board::lines::{beside_empty_corners, first};
use crate::board::{Bitboard, Discs, Stability};
use crate::eval::DISC;
use crate::search::table::NearTable;
use crate::search::window::Window;

/// Below every score.
pub(crate) const NO_SCORE: i32 = -65;
/// From this many empty squares, enhanced transposition cut-offs save time.
const TRANSPOSITION_EMPTIES: u32 = 8;

/// One thread's solver for the end, which needs no evaluation.
pub(crate) struct EndgameSolver<'a, K> {
    pub kernel: K,
    pub nodes: u64,
    pub table: &'a mut NearTable,
    stability: &'static Stability,
}

impl<'a, K: Kernel> EndgameSolver<'a, K> {
    pub fn new(kernel: K, table: &'a mut NearTable) -> Self {
        Self {
            kernel,
            nodes: 0,
            table,
            stability: Stability::get(),
        }
    }

    /// Returns a lower bound on the score if the score is above `alpha`, and otherwise an upper
    /// bound. There may be up to 16 empty squares.
    pub fn solve(&mut self, discs: Discs, alpha: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || self.solve_with(discs, self.kernel.moves(discs), alpha),
        )
    }

    /// The value with perfect play, or a bound on it if that is outside the window. A good `guess` makes
    /// it faster.
    #[inline(always)]
    pub fn solve_window(&mut self, discs: Discs, window: Window, guess: i32) -> i32 {
        let (mut lower, mut upper, mut guess) = (-64, 64, guess / DISC);
        loop {
            if lower * DISC >= window.beta || lower == upper {
                return lower * DISC;
            }
            if upper * DISC <= window.alpha {
                return upper * DISC;
            }
            let within = guess.clamp(
                window.alpha.div_euclid(DISC),
                (window.beta - 1).div_euclid(DISC),
            );
            let bound = within.clamp(lower, upper - 1) | 1;
            guess = self.solve(discs, bound);
            if guess > bound {
                lower = guess;
            } else {
                (upper, guess) = (guess, guess - 1);
            }
        }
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
        // Most discs are not stable, so counting them pays only when a small share would give a
        // cut-off. Both margins were tuned for time.
        let (at_best, empties) = (
            64 - 2 * discs.opp.count_ones() as i32,
            discs.empties() as i32,
        );
        if (alpha < at_best + 16 + empties || alpha < 2 * empties) && alpha < 60 {
            return None;
        }
        Some(self.ceiling(discs)).filter(|&bound| bound <= alpha)
    }

    /// The best score that the opponent's stable discs leave possible.
    #[inline(always)]
    pub fn ceiling(&self, discs: Discs) -> i32 {
        64 - 2 * self.stability.discs(discs.passed()).count_ones() as i32
    }

    /// Tries first the moves that leave the fewest replies, since their trees are the smallest.
    fn fastest_first(&mut self, discs: Discs, moves: u64, alpha: i32) -> i32 {
        let kernel = self.kernel;
        kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let key = self.table.key(discs);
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
                if moves.is_power_of_two() {
                    let child = discs.play(kernel, first(moves));
                    return -self.solve_with(child, kernel.moves(child), -alpha - 1);
                }
                if let Some(bound) = self.table.probe(key, alpha) {
                    return bound;
                }
                let bound = self.best_of(discs, moves, alpha);
                self.table.store(key, alpha, bound);
                bound
            },
        )
    }

    /// Searches the moves, and returns a bound on the best one's score.
    #[inline(always)]
    fn best_of(&mut self, discs: Discs, moves: u64, alpha: i32) -> i32 {
        let mut children = Children::new();
        self.kernel
            .expand(discs, moves, &mut children, ProofCost::new(discs));
        if discs.empties() >= TRANSPOSITION_EMPTIES {
            for index in 0..moves.count_ones() {
                let child = children.get(discs, index as usize);
                if let Some(bound) = self.known_cut(child.discs, alpha) {
                    return bound;
                }
            }
        }
        let (mut best, mut cursor, mut left) = (NO_SCORE, 0, moves);
        loop {
            let child = children.next(discs, &mut cursor);
            best = best.max(-self.solve_with(child.discs, child.replies, -alpha - 1));
            left ^= child.bit;
            if best > alpha || left == 0 {
                return best;
            }
        }
    }

    /// A lower bound above `alpha` for the move that led to `child`, if the table has one.
    #[inline(always)]
    pub fn known_cut(&self, child: Discs, alpha: i32) -> Option<i32> {
        let bound = -self.table.probe(self.table.key(child), -alpha - 1)?;
        (bound > alpha).then_some(bound)
    }
}

/// The ordering cost of a move; cheaper moves are tried first. A move costs mostly by the replies
/// that it leaves. The weights were fitted for the fewest nodes, on nodes drawn from solves of
/// self-play positions.
#[derive(Clone, Copy)]
pub(crate) struct ProofCost {
    /// The squares beside an empty corner.
    risky: u64,
}

impl ProofCost {
    #[inline(always)]
    pub fn new(discs: Discs) -> Self {
        let risky = beside_empty_corners(discs.empty());
        Self { risky }
    }
}

const CORNERS: u64 = Bitboard::CORNERS.bits();

impl Cost for ProofCost {
    #[inline(always)]
    fn of<B: Bits>(self, bit: B, [other, mover]: [B; 2], replies: B) -> B {
        let open = (!(other | mover)).neighbours();
        let held = mover.within(CORNERS);
        let anchored = (held | held.neighbours().within(0x4281_0000_0000_8142)) & mover;
        // A reply into a lone empty square gives nothing away.
        let left = B::tally([
            (replies, 16),
            (replies.within(CORNERS), 13),
            (replies & !open, 9),
        ]);
        let gained = B::tally([(other & open, 3), (anchored, 7)]);
        let square = bit.within(self.risky).if_any(8);
        left.plus(square).plus(bit.splat(300)).minus(gained)
    }
}
