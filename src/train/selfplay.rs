//! Plays the games that the weights are fitted to.

use super::games::Step;
use crate::board::kernel::Kernel;
use crate::board::{Discs, Position, Square};
use crate::eval::features::Indexes;
use crate::eval::{DISC, Patterns};
use crate::search::{QuickResult, QuickSearch};
use crate::util::random::Random;

/// Above each of these numbers of empty squares, searches are two plies shorter: they are dear there, and
/// tell less.
const EARLY_EMPTIES: [u32; 2] = [30, 44];
/// With this many or fewer, moves stray half as often, so that more labels reach back from the end.
const LATE_EMPTIES: u32 = 24;

/// How hard the games are thought about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Effort {
    /// The plies of each search in the second half of a game.
    pub depth: u32,
    /// Positions are solved from this many empty squares.
    pub exact_empties: u32,
}

/// A side is known by the parity of the empty squares at its turn.
#[derive(Clone, Copy)]
enum Style {
    /// As equals play: the errors look good, and the leader makes more, so the game stays open.
    Close,
    /// As a master plays a beginner, who is this side and is slowly squeezed.
    Uneven(u32),
    /// As a search meets them: any move may be tried.
    Wild,
    /// This side blunders all the time, and may be wiped out.
    Rout(u32),
}

#[derive(Clone, Copy)]
enum Stray {
    /// To a move that is e times less likely for each so many discs that it looks worse.
    Plausible(f32),
    Any,
}

impl Style {
    /// How a side that leads by `lead` departs from the search's move, and how many times in 100.
    fn errors(self, empties: u32, lead: i32) -> (Stray, usize) {
        match self {
            Self::Close if lead > 4 * DISC => (Stray::Plausible(2.5), 30),
            Self::Close => (Stray::Plausible(2.5), 10),
            Self::Uneven(weaker) if empties % 2 == weaker => (Stray::Plausible(3.75), 60),
            Self::Uneven(_) => (Stray::Plausible(2.5), 3),
            Self::Rout(loser) if empties % 2 == loser && lead > -56 * DISC => (Stray::Any, 50),
            Self::Wild | Self::Rout(_) => (Stray::Any, 5),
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
        // All the moves of the opening stray.
        let (style, opening) = match self.random.below(100) as u32 {
            ..35 => (Style::Close, 6 + self.random.below(11)),
            number @ 35..78 => (Style::Uneven(number % 2), 4 + self.random.below(11)),
            78..96 => (Style::Wild, 2 + self.random.below(9)),
            number => (Style::Rout(number % 2), 2),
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
            let glances = self.search.glances(discs, &indexes, moves);
            let (best, value) = self.think(discs, &indexes, &glances);
            let (stray, percent) = style.errors(empties, value);
            let draw = (self.random).below(if empties > LATE_EMPTIES { 100 } else { 200 });
            let square = match stray {
                _ if draw >= percent && steps.len() >= opening => best,
                Stray::Plausible(temperature) => self.plausible(&glances, temperature),
                Stray::Any => glances[self.random.below(glances.len())].square,
            };
            steps.push(Step::new(square, square != best, value));
            discs = discs.play(self.kernel, square);
        }
    }

    /// A move and the board's value. Where that is exact, no label depends on the move, so any will do.
    #[inline(always)]
    fn think(&mut self, discs: Discs, indexes: &Indexes, glances: &[QuickResult]) -> (Square, i32) {
        let Effort {
            depth,
            exact_empties,
        } = self.effort;
        if discs.empties() <= exact_empties {
            return (
                glances[0].square,
                self.search.solve(discs, glances[0].value),
            );
        }
        let shorter = EARLY_EMPTIES
            .iter()
            .filter(|&&early| discs.empties() > early)
            .count() as u32;
        let depth = depth.saturating_sub(2 * shorter).max(1);
        let best = self.search.best(discs, indexes, glances, depth);
        (best.square, best.value)
    }

    fn plausible(&mut self, glances: &[QuickResult], temperature: f32) -> Square {
        let weight = |it: &QuickResult| {
            libm::expf((it.value - glances[0].value) as f32 / DISC as f32 / temperature)
        };
        let total: f32 = glances.iter().map(weight).sum();
        let mut left = total * self.random.below(1 << 20) as f32 / (1 << 20) as f32;
        let drawn = glances.iter().find(|it| {
            left -= weight(it);
            left < 0.0
        });
        drawn.unwrap_or(&glances[0]).square
    }
}
