//! The search that plays training games. It looks a few plies ahead, and uses none of the main
//! search's tables or tuned values.
//!
//! It costs nothing to start, and its results depend on the weights alone. If you change its
//! results, the same training command will no longer make the same weights.

use arrayvec::ArrayVec;

use crate::board::kernel::Kernel;
use crate::board::{Discs, Square, Squares};
use crate::eval::features::Indexes;
use crate::eval::{DISC, Evaluation, Patterns};
use crate::search::endgame::near_end::EndgameSolver;
use crate::search::table::{EvalCache, Key, NearTable};
use crate::search::window::{INFINITY, Window};

/// A move whose static value is this far outside the window is not searched.
const MARGIN: i32 = 7 * DISC;
/// With this many empty squares, solving costs less than searching.
const SOLVED_EMPTIES: u32 = 5;

/// A move, and the mover's static value after it.
#[derive(Clone, Copy)]
pub(crate) struct EvaluatedMove {
    pub square: Square,
    pub value: i32,
    flips: u64,
}

pub(crate) struct QuickSearch<'a, K> {
    kernel: K,
    eval: Patterns<'a>,
    evaluations: EvalCache,
    near_table: NearTable,
    /// Killer moves: for each number of empty squares, the bit of the move that was last best with
    /// one ply to go.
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

    /// Evaluates the position after each move, and returns the moves best first.
    #[inline(always)]
    pub fn evaluated_moves(
        &mut self,
        discs: Discs,
        indexes: &Indexes,
        moves: u64,
    ) -> ArrayVec<EvaluatedMove, 64> {
        let mut evaluated_moves = ArrayVec::<EvaluatedMove, 64>::new();
        for square in Squares(moves) {
            evaluated_moves.push(self.evaluated_move(discs, indexes, square));
        }
        evaluated_moves.sort_unstable_by_key(|it| -64 * it.value + it.square.index() as i32);
        evaluated_moves
    }

    /// The best of some [`evaluated_moves`](Self::evaluated_moves), with its value after `depth` plies.
    #[inline(always)]
    pub fn best(
        &mut self,
        discs: Discs,
        indexes: &Indexes,
        evaluated_moves: &[EvaluatedMove],
        depth: u32,
    ) -> EvaluatedMove {
        match depth {
            1 => evaluated_moves[0],
            _ => self.best_within(
                discs,
                indexes,
                evaluated_moves,
                Window::new(-INFINITY, INFINITY),
                depth,
            ),
        }
    }

    /// The value with perfect play, for up to 16 empty squares. A good `guess` makes it faster.
    pub fn solve(&mut self, discs: Discs, guess: i32) -> i32 {
        EndgameSolver::new(self.kernel, &mut self.near_table).solve_window(
            discs,
            Window::ALL,
            guess,
        )
    }

    #[inline(always)]
    fn evaluated_move(&mut self, discs: Discs, indexes: &Indexes, square: Square) -> EvaluatedMove {
        let flips = self.kernel.flips(discs, square);
        let child = discs.after(square, flips);
        let key = Key::trained(child);
        let estimate = match self.evaluations.probe(key) {
            Some(estimate) => estimate,
            None => {
                let indexes = indexes.after(square, flips);
                let estimate = self.eval.assess(self.kernel, child, &indexes);
                self.evaluations.store(key, estimate);
                estimate
            }
        };
        EvaluatedMove {
            square,
            value: -estimate.value,
            flips,
        }
    }

    #[inline(always)]
    fn best_within(
        &mut self,
        discs: Discs,
        indexes: &Indexes,
        evaluated_moves: &[EvaluatedMove],
        window: Window,
        depth: u32,
    ) -> EvaluatedMove {
        let mut best = EvaluatedMove {
            value: -INFINITY,
            ..evaluated_moves[0]
        };
        for (searched, &evaluated_move) in evaluated_moves.iter().enumerate() {
            let alpha = window.alpha.max(best.value);
            if alpha >= window.beta || (searched > 0 && evaluated_move.value + MARGIN < alpha) {
                break;
            }
            let EvaluatedMove { square, flips, .. } = evaluated_move;
            let (child, indexes) = (discs.after(square, flips), indexes.after(square, flips));
            let value = -self.value(child, &indexes, -Window::new(alpha, window.beta), depth - 1);
            if value > best.value {
                best = EvaluatedMove {
                    value,
                    ..evaluated_move
                };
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
                moves => match &self.evaluated_moves(discs, indexes, moves)[..] {
                    [first, ..] if first.value - MARGIN > window.beta => first.value,
                    evaluated_moves => {
                        self.best_within(discs, indexes, evaluated_moves, window, depth)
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
            let value = self.evaluated_move(discs, indexes, square).value;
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
    use crate::testing::{exact, positions};

    #[test]
    fn it_solves_whatever_the_guess() {
        let weights = Weights::default();
        let mut search = QuickSearch::new(Scalar, weights.patterns());
        for (position, guess) in positions(8, 1).zip((-1100..1100).step_by(37)) {
            assert_eq!(
                search.solve(position.discs(), guess),
                exact(position) * DISC,
                "{position}"
            );
        }
    }
}
