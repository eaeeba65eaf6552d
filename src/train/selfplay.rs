//! Plays the games that the weights are fitted to.

use super::games::Step;
use crate::board::kernel::Kernel;
use crate::board::{Discs, Position, Square};
use crate::eval::features::Indexes;
use crate::eval::{DISC, Patterns};
use crate::search::{EvaluatedMove, QuickSearch};
use crate::util::random::Random;

/// Above each of these numbers of empty squares, searches are two plies shorter, because they cost
/// more there and reveal less.
const EARLY_EMPTIES: [u32; 2] = [30, 44];
/// With this many empty squares or fewer, exploratory moves are half as frequent, so that more
/// labels come from the exact end of the game.
const LATE_EMPTIES: u32 = 24;

/// How deeply the games are searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Effort {
    /// The plies of each search in the second half of a game.
    pub depth: u32,
    /// Positions are solved from this many empty squares.
    pub exact_empties: u32,
}

/// How the two sides of a game make errors. A side is identified by the parity of the empty squares
/// at its turn.
#[derive(Clone, Copy)]
enum Style {
    /// Like a game between equals: the errors look plausible, and the leader makes more of them, so
    /// the game stays close.
    Close,
    /// Like a master against a beginner. The beginner is this side, and is slowly squeezed.
    Uneven(u32),
    /// Like the lines inside a search, in which any move may be tried.
    Wild,
    /// This side blunders all the time, and may be wiped out.
    Wipeout(u32),
}

#[derive(Clone, Copy)]
enum Exploration {
    /// A move drawn by softmax over the static values, with this temperature in discs.
    Plausible(f32),
    Any,
}

impl Style {
    /// Returns how a side that leads by `lead` explores, and in what percentage of its moves.
    fn errors(self, empties: u32, lead: i32) -> (Exploration, usize) {
        match self {
            Self::Close if lead > 4 * DISC => (Exploration::Plausible(2.5), 30),
            Self::Close => (Exploration::Plausible(2.5), 10),
            Self::Uneven(weaker) if empties % 2 == weaker => (Exploration::Plausible(3.75), 60),
            Self::Uneven(_) => (Exploration::Plausible(2.5), 3),
            Self::Wipeout(loser) if empties % 2 == loser && lead > -56 * DISC => {
                (Exploration::Any, 50)
            }
            Self::Wild | Self::Wipeout(_) => (Exploration::Any, 5),
        }
    }
}

pub(super) struct SelfPlay<'a, K> {
    kernel: K,
    search: QuickSearch<'a, K>,
    effort: Effort,
    random: Random,
}

impl<'a, K: Kernel> SelfPlay<'a, K> {
    pub fn new(kernel: K, eval: Patterns<'a>, effort: Effort, random: Random) -> Self {
        let search = QuickSearch::new(kernel, eval);
        Self {
            kernel,
            search,
            effort,
            random,
        }
    }

    /// Plays some games, and gives their steps one game after another.
    pub fn play(mut self, games: usize) -> Vec<Step> {
        let kernel = self.kernel;
        Step::join((0..games).map(|_| {
            kernel.enter(
                #[inline(always)]
                || self.game(),
            )
        }))
    }

    #[inline(always)]
    fn game(&mut self) -> Vec<Step> {
        // Every move of the opening is exploratory.
        let (style, opening) = match self.random.below(100) as u32 {
            ..35 => (Style::Close, 6 + self.random.below(11)),
            number @ 35..78 => (Style::Uneven(number % 2), 4 + self.random.below(11)),
            78..96 => (Style::Wild, 2 + self.random.below(9)),
            number => (Style::Wipeout(number % 2), 2),
        };
        let (mut discs, mut steps) = (Position::START.discs(), Vec::with_capacity(60));
        loop {
            let moves;
            (discs, moves) = match self.kernel.both_moves(discs) {
                [0, 0] => return steps,
                [0, replies] => (discs.passed(), replies),
                [moves, _] => (discs, moves),
            };
            let (indexes, empties) = (Indexes::new(discs), discs.empties());
            let evaluated_moves = self.search.evaluated_moves(discs, &indexes, moves);
            let (best, value) = self.choose_move(discs, &indexes, &evaluated_moves);
            let (exploration, percent) = style.errors(empties, value);
            let draw = (self.random).below(if empties > LATE_EMPTIES { 100 } else { 200 });
            let square = match exploration {
                _ if draw >= percent && steps.len() >= opening => best,
                Exploration::Plausible(temperature) => {
                    self.plausible(&evaluated_moves, temperature)
                }
                Exploration::Any => {
                    evaluated_moves[self.random.below(evaluated_moves.len())].square
                }
            };
            steps.push(Step::new(square, square != best, value));
            discs = discs.play(self.kernel, square);
        }
    }

    /// Returns a move and the board's value. Where the value is exact, no label depends on the
    /// move, so any will do.
    #[inline(always)]
    fn choose_move(
        &mut self,
        discs: Discs,
        indexes: &Indexes,
        evaluated_moves: &[EvaluatedMove],
    ) -> (Square, i32) {
        let Effort {
            depth,
            exact_empties,
        } = self.effort;
        if discs.empties() <= exact_empties {
            return (
                evaluated_moves[0].square,
                self.search.solve(discs, evaluated_moves[0].value),
            );
        }
        let shorter = EARLY_EMPTIES
            .iter()
            .filter(|&&early| discs.empties() > early)
            .count() as u32;
        let depth = depth.saturating_sub(2 * shorter).max(1);
        let best = self.search.best(discs, indexes, evaluated_moves, depth);
        (best.square, best.value)
    }

    fn plausible(&mut self, evaluated_moves: &[EvaluatedMove], temperature: f32) -> Square {
        let weight = |it: &EvaluatedMove| {
            libm::expf((it.value - evaluated_moves[0].value) as f32 / DISC as f32 / temperature)
        };
        let total: f32 = evaluated_moves.iter().map(weight).sum();
        let mut left = total * self.random.below(1 << 20) as f32 / (1 << 20) as f32;
        let drawn = evaluated_moves.iter().find(|it| {
            left -= weight(it);
            left < 0.0
        });
        drawn.unwrap_or(&evaluated_moves[0]).square
    }
}
