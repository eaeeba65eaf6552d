//! A level that looks in the opening book first.

use super::{Fault, Level, Player, Progress, Settings};
use crate::board::{Game, Position, Score};
use crate::book::BookMove;
use crate::search::{Choice, Limits};
use crate::util::random::Random;

pub(super) struct WithBook {
    level: Level,
    settings: Settings,
    random: Random,
    player: Box<dyn Player>,
}

impl WithBook {
    pub fn new(level: Level, settings: &Settings, player: Box<dyn Player>) -> Self {
        Self {
            level,
            settings: settings.clone(),
            random: Random::new(settings.seed),
            player,
        }
    }

    /// Looks the position up, unless the limits ask for a search by its depth or its nodes.
    fn book_move(&mut self, position: Position, limits: &Limits) -> Result<Option<Choice>, Fault> {
        let wants_search = limits.infinite || limits.depth.is_some() || limits.nodes.is_some();
        let Some(book) = self.settings.book_for(self.level).filter(|_| !wants_search) else {
            return Ok(None);
        };
        let moves = book
            .moves(position)
            .map_err(|error| Fault::Crash(error.to_string()))?;
        let choice = |known: &BookMove| Choice {
            score: known.score.map(Score::Discs),
            from_book: true,
            ..Choice::new(known.mv)
        };
        Ok(self.pick(&moves).map(choice))
    }

    /// Draws a move that scores within `book_variety` of the best. The more it gives away, the rarer
    /// it is: one at the limit has a sixteenth of the best one's chance. If no move has a score, each
    /// is drawn as often as it was played.
    fn pick<'a>(&mut self, moves: &'a [BookMove]) -> Option<&'a BookMove> {
        let best = moves.first()?.score;
        let limit = self.settings.book_variety.max(f32::MIN_POSITIVE);
        let weight = |known: &BookMove| match (best, known.score) {
            (None, _) => known.games as usize,
            (Some(best), Some(score)) if best - score <= limit => {
                (1000.0 * libm::powf(1.0 / 16.0, (best - score) / limit)) as usize
            }
            _ => 0,
        };
        let mut draw = self.random.below(moves.iter().map(weight).sum());
        moves.iter().find(|known| {
            draw.checked_sub(weight(known))
                .map(|left| draw = left)
                .is_none()
        })
    }
}

impl Player for WithBook {
    fn name(&self) -> String {
        self.player.name()
    }

    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.random = Random::new(seed);
        self.player.new_game(seed)
    }

    fn configure(&mut self, settings: &Settings) {
        (self.settings, self.random) = (settings.clone(), Random::new(settings.seed));
        self.player.configure(settings);
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        let known = self.book_move(game.position(), limits)?;
        known.map_or_else(|| self.player.choose(game, limits), Ok)
    }

    fn choose_with_progress(
        &mut self,
        game: &Game,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Choice, Fault> {
        let known = self.book_move(game.position(), limits)?;
        known.map_or_else(
            || self.player.choose_with_progress(game, limits, progress),
            Ok,
        )
    }

    fn rank(
        &mut self,
        game: &Game,
        count: usize,
        limits: &Limits,
        progress: Progress,
    ) -> Vec<Choice> {
        self.player.rank(game, count, limits, progress)
    }

    fn forget(&mut self) {
        self.player.forget();
    }

    fn rest(&mut self) {
        self.player.rest();
    }
}
