//! The search of training games: a few plies, with none of the main search's tables and tuning.
//!
//! It starts at no cost, and its results depend on the weights alone. Any change to them changes what a
//! training recipe gives.

use arrayvec::ArrayVec;

use crate::board::kernel::Kernel;
use crate::board::{Discs, Square, Squares};
use crate::eval::features::Indexes;
use crate::eval::{DISC, Evaluation, Patterns};
use crate::search::endgame::near_end::EndgameSolver;
use crate::search::table::{EvalCache, Key, NearTable};
use crate::search::window::{INFINITY, Window};

/// A move whose static value is this far outside the window is taken at its word.
const MARGIN: i32 = 7 * DISC;
/// With this many empty squares, solving costs less than searching.
const SOLVED_EMPTIES: u32 = 5;

/// A move, and the mover's static value after it.
#[derive(Clone, Copy)]
pub(crate) struct QuickResult {
    pub square: Square,
    pub value: i32,
    flips: u64,
}

pub(crate) struct QuickSearch<'a, K> {
    kernel: K,
    eval: Patterns<'a>,
    evaluations: EvalCache,
    near_table: NearTable,
    /// By the number of empty squares: the bit of the move that was last best with one ply to go.
    killers: [u64; 64],
}

impl<'a, K: Kernel> QuickSearch<'a, K> {
    pub fn new(kernel: K, eval: Patterns<'a>) -> Self {
        Self {
            kernel,
            eval,
            evaluations: EvalCache::new(),
            near_table: NearTable::new(),
            killers: [0; 64],
        }
    }

    /// The moves, with those that look best first.
    #[inline(always)]
    pub fn glances(
        &mut self,
        discs: Discs,
        indexes: &Indexes,
        moves: u64,
    ) -> ArrayVec<QuickResult, 64> {
        let mut glances = ArrayVec::<QuickResult, 64>::new();
        for square in Squares(moves) {
            glances.push(self.glance(discs, indexes, square));
        }
        glances.sort_unstable_by_key(|it| -64 * it.value + it.square.index() as i32);
        glances
    }

    /// The best of some [`glances`](Self::glances), with its value after `depth` plies.
    #[inline(always)]
    pub fn best(
        &mut self,
        discs: Discs,
        indexes: &Indexes,
        glances: &[QuickResult],
        depth: u32,
    ) -> QuickResult {
        match depth {
            1 => glances[0],
            _ => self.best_within(
                discs,
                indexes,
                glances,
                Window::new(-INFINITY, INFINITY),
                depth,
            ),
        }
    }

    /// The value with perfect play, for up to 16 empty squares. A good `guess` makes it faster.
    pub fn solve(&mut self, discs: Discs, guess: i32) -> i32 {
        EndgameSolver::new(self.kernel, &mut self.near_table).settle(discs, Window::ALL, guess)
    }

    #[inline(always)]
    fn glance(&mut self, discs: Discs, indexes: &Indexes, square: Square) -> QuickResult {
        let flips = self.kernel.flips(discs, square);
        let child = discs.after(square, flips);
        let key = Key::trained(child);
        let value = -match self.evaluations.probe(key) {
            Some(value) => value,
            None => {
                let indexes = indexes.after(square, flips);
                let value = self.eval.evaluate(self.kernel, child, &indexes);
                self.evaluations.store(key, value);
                value
            }
        };
        QuickResult {
            square,
            value,
            flips,
        }
    }

    #[inline(always)]
    fn best_within(
        &mut self,
        discs: Discs,
        indexes: &Indexes,
        glances: &[QuickResult],
        window: Window,
        depth: u32,
    ) -> QuickResult {
        let mut best = QuickResult {
            value: -INFINITY,
            ..glances[0]
        };
        for (searched, &glance) in glances.iter().enumerate() {
            let alpha = window.alpha.max(best.value);
            if alpha >= window.beta || (searched > 0 && glance.value + MARGIN < alpha) {
                break;
            }
            let QuickResult { square, flips, .. } = glance;
            let (child, indexes) = (discs.after(square, flips), indexes.after(square, flips));
            let value = -self.value(child, &indexes, -Window::new(alpha, window.beta), depth - 1);
            if value > best.value {
                best = QuickResult { value, ..glance };
            }
        }
        best
    }

    fn value(&mut self, discs: Discs, indexes: &Indexes, window: Window, depth: u32) -> i32 {
        let kernel = self.kernel;
        kernel.enter(
            #[inline(always)]
            move || match kernel.moves(discs) {
                _ if discs.empties() <= SOLVED_EMPTIES => self.solve(discs, 0),
                0 if kernel.moves(discs.passed()) == 0 => {
                    Patterns::final_value(discs.final_score())
                }
                0 => -self.value(discs.passed(), &indexes.passed(), -window, depth),
                moves if depth == 1 => self.frontier(discs, indexes, moves, window.beta),
                moves => match &self.glances(discs, indexes, moves)[..] {
                    [first, ..] if first.value - MARGIN > window.beta => first.value,
                    glances => {
                        self.best_within(discs, indexes, glances, window, depth)
                            .value
                    }
                },
            },
        )
    }

    #[inline(always)]
    fn frontier(&mut self, discs: Discs, indexes: &Indexes, moves: u64, beta: i32) -> i32 {
        let stage = discs.empties() as usize % 64;
        let (killer, mut best) = (self.killers[stage] & moves, -INFINITY);
        for square in Squares(killer).chain(Squares(moves ^ killer)) {
            let value = self.glance(discs, indexes, square).value;
            if value > best {
                (best, self.killers[stage]) = (value, square.bit());
            }
            if best >= beta {
                break;
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::Scalar;
    use crate::eval::Weights;
    use crate::testing::positions;

    fn perfect(discs: Discs) -> i32 {
        let after = |square| -perfect(discs.play(Scalar, square));
        match Scalar.both_moves(discs) {
            [0, 0] => discs.final_score() * DISC,
            [0, _] => -perfect(discs.passed()),
            [moves, _] => Squares(moves).map(after).fold(-INFINITY, i32::max),
        }
    }

    #[test]
    fn it_solves_whatever_the_guess() {
        let weights = Weights::default();
        let mut search = QuickSearch::new(Scalar, weights.patterns());
        for (position, guess) in positions(8, 1).zip((-1100..1100).step_by(37)) {
            assert_eq!(
                search.solve(position.discs(), guess),
                perfect(position.discs()),
                "{position}"
            );
        }
    }
}
