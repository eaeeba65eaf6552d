//! A level that looks in the opening book first.

use super::{Fault, Level, Player, Progress, Settings};
use crate::board::{Game, Score};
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

    /// A limit on the depth or the nodes asks for a search, and so gets `None`.
    fn book_move(&mut self, game: &Game, limits: &Limits) -> Result<Option<Choice>, Fault> {
        let wants_search = limits.infinite || limits.depth.is_some() || limits.nodes.is_some();
        let Some(book) = self.settings.book_for(self.level).filter(|_| !wants_search) else {
            return Ok(None);
        };
        let moves = book.moves(game.position());
        let moves = moves.map_err(|error| Fault::Crash(error.to_string()))?;
        Ok(self.pick(&moves).map(|known| Choice {
            score: known.score.map(Score::Discs),
            from_book: true,
            ..Choice::new(known.mv)
        }))
    }

    /// Picks any move within `book_variety` of the best. If no move has a score, each is picked as
    /// often as it was played.
    fn pick<'a>(&mut self, moves: &'a [BookMove]) -> Option<&'a BookMove> {
        let margin = self.settings.book_variety.max(0.0);
        let min_score = moves.first()?.score.map(|best| best - margin);
        let weight = |known: &BookMove| match min_score {
            Some(min) => usize::from(known.score >= Some(min)),
            // A move from a variation has no games.
            None => known.games.max(1) as usize,
        };
        let (draw, mut total) = (self.random.below(moves.iter().map(weight).sum()), 0);
        moves.iter().find(|known| {
            total += weight(known);
            total > draw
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
        let known = self.book_move(game, limits)?;
        known.map_or_else(|| self.player.choose(game, limits), Ok)
    }

    fn choose_with_progress(
        &mut self,
        game: &Game,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Choice, Fault> {
        let known = self.book_move(game, limits)?;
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
