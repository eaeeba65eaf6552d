//! Plays the games that the weights are fitted to.

use super::games::Step;
use crate::board::kernel::Kernel;
use crate::board::{Move, Position, Score, Square};
use crate::eval::{DISC, Evaluation, Patterns};
use crate::random::Random;
use crate::search::{Goal, Limits, Plan, Search};

/// With more empty squares, searches are two plies shorter: they are dear there, and tell little.
const OPENING_EMPTIES: u32 = 44;
/// With this many or fewer, moves stray half as often, so that more labels reach back from the end.
const LATE_EMPTIES: u32 = 24;
/// A plausible move that looks this many discs worse than another is e times less likely.
const TEMPERATURE: f32 = 2.5;

/// How hard the games are thought about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Effort {
    /// The plies of each search.
    pub depth: u32,
    /// Positions are solved from this many empty squares.
    pub exact_empties: u32,
}

#[derive(Clone, Copy)]
enum Style {
    /// As people play: the errors look good, and the leader makes more, so the game stays open.
    Close,
    /// As a search meets them: any move may be tried.
    Wild,
    /// The side with this parity of empty squares blunders all the time, and may be wiped out.
    Rout(u32),
}

#[derive(Clone, Copy)]
enum Stray {
    Plausible,
    Any,
}

struct Game {
    style: Style,
    /// The moves before the search's are played.
    opening: usize,
    position: Position,
    steps: Vec<Step>,
}

pub(super) struct SelfPlay<'a, K> {
    pub kernel: K,
    pub search: Search,
    pub eval: Patterns<'a>,
    pub effort: Effort,
    pub random: Random,
}

impl<K: Kernel> SelfPlay<'_, K> {
    /// Plays some games, and gives their steps one game after another.
    pub fn play(mut self, games: usize) -> Vec<Step> {
        let mut games: Vec<_> = (0..games).map(|_| self.begin()).collect();
        // The games advance together, so that the weights for one phase stay in the cache.
        for _ in 0..60 {
            for game in &mut games {
                self.advance(game);
            }
        }
        Step::join(games.into_iter().map(|game| game.steps))
    }

    fn begin(&mut self) -> Game {
        let (style, opening) = match self.random.below(100) {
            ..68 => (Style::Close, 6 + self.random.below(11)),
            68..94 => (Style::Wild, 2 + self.random.below(9)),
            number => (Style::Rout(number as u32 % 2), 2),
        };
        Game {
            style,
            opening,
            position: Position::START,
            steps: Vec::with_capacity(60),
        }
    }

    /// Plays one move, unless the game is over.
    fn advance(&mut self, game: &mut Game) -> Option<()> {
        let position = game.position.play(Move::Pass).unwrap_or(game.position);
        let empties = position.discs().empties();
        let goal = match self.effort {
            Effort { exact_empties, .. } if empties <= exact_empties => Goal::EXACT,
            Effort { depth, .. } if empties <= OPENING_EMPTIES => Goal::Selective(depth),
            Effort { depth, .. } => Goal::Selective(depth.saturating_sub(2).max(2)),
        };
        let limits = Limits::default();
        let best = (self
            .search
            .run(position, Plan::best(goal), &limits, &mut |_| {}))
        .pop()?;
        let value = best.score.map_or(0.0, Score::value);
        let square = match self.stray(game, empties, value) {
            None => best.mv.square()?,
            Some(Stray::Plausible) => self.plausible(position)?,
            Some(Stray::Any) => self.random.pick(position.legal_moves())?,
        };
        game.position = position.play(square.into()).ok()?;
        let value = (value * DISC as f32) as i32;
        (game.steps).push(Step::new(square, best.mv != square.into(), value));
        Some(())
    }

    /// How the next move departs from the search's, if it does, for a side that leads by `lead`.
    fn stray(&mut self, game: &Game, empties: u32, lead: f32) -> Option<Stray> {
        let (stray, percent) = match game.style {
            Style::Close if lead > 4.0 => (Stray::Plausible, 30),
            Style::Close => (Stray::Plausible, 10),
            Style::Rout(loser) if empties % 2 == loser && lead > -56.0 => (Stray::Any, 50),
            Style::Wild | Style::Rout(_) => (Stray::Any, 5),
        };
        let draw = self
            .random
            .below(if empties > LATE_EMPTIES { 100 } else { 200 });
        (draw < percent || game.steps.len() < game.opening).then_some(stray)
    }

    /// A move drawn by how good it looks with no search.
    fn plausible(&mut self, position: Position) -> Option<Square> {
        let weigh = |square: Square| {
            let child = position.discs().play(self.kernel, square);
            let value = -(self.eval).evaluate(self.kernel, child, &Patterns::state(child));
            (square, libm::expf(value as f32 / DISC as f32 / TEMPERATURE))
        };
        let moves: Vec<_> = position.legal_moves().iter().map(weigh).collect();
        let total: f32 = moves.iter().map(|(_, weight)| weight).sum();
        let mut left = total * self.random.below(1 << 20) as f32 / (1 << 20) as f32;
        let drawn = moves.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        drawn.or(moves.last()).map(|&(square, _)| square)
    }
}
