//! A level that looks in the opening book first.

use super::{Fault, Level, Player, Progress, Settings};
use crate::board::{Game, Score};
use crate::book::BookMove;
use crate::search::{Choice, Limits};
use crate::util::random::Random;

/// Good opening lines are few, so the book alone would repeat a quarter of the games. The moves
/// after it are varied too, until the game is one of this many that the player might have played.
/// That costs far less than accepting worse moves in the book.
const MIN_LINES: u32 = 1024;
/// The most, in discs, that such a move may give away with the default `book_variety`.
const MAX_SEARCH_MARGIN: f32 = 1.5;
/// With fewer empty squares the search is too sure of its scores to give anything away.
const MIN_VARIED_EMPTIES: usize = 28;

pub(super) struct WithBook {
    level: Level,
    settings: Settings,
    random: Random,
    /// The product of the numbers of moves that it has chosen among in this game. `None` until it
    /// has played from the book.
    lines: Option<u32>,
    player: Box<dyn Player>,
}

impl WithBook {
    pub fn new(level: Level, settings: &Settings, player: Box<dyn Player>) -> Self {
        Self {
            level,
            settings: settings.clone(),
            random: Random::new(settings.seed),
            lines: None,
            player,
        }
    }

    /// Picks a move from the book or, just after the book has ended, one of the search's best two.
    /// A limit on the depth or the nodes asks for a plain search, and so gets `None`.
    fn opening_move(
        &mut self,
        game: &Game,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Option<Choice>, Fault> {
        let wants_search = limits.infinite || limits.depth.is_some() || limits.nodes.is_some();
        let Some(book) = self.settings.book_for(self.level).filter(|_| !wants_search) else {
            return Ok(None);
        };
        let moves = book.moves(game.position());
        let moves = moves.map_err(|error| Fault::Crash(error.to_string()))?;
        if let Some(known) = self.pick(&moves) {
            return Ok(Some(Choice {
                score: known.score.map(Score::Discs),
                from_book: true,
                ..Choice::new(known.mv)
            }));
        }
        let margin = self.settings.book_variety.min(1.0) * MAX_SEARCH_MARGIN;
        let varies = self.lines.is_some_and(|lines| lines < MIN_LINES)
            && game.position().empty_squares().len() >= MIN_VARIED_EMPTIES
            && margin > 0.0
            && self.level.is_trained();
        if !varies || game.position().legal_moves().len() < 2 {
            return Ok(None);
        }
        let mut best = self.player.rank(game, 2, limits, progress);
        if let [first, second] = &best[..]
            && let [Some(first), Some(second)] = [first, second].map(|it| it.score?.discs())
            && first - second <= margin
        {
            best.rotate_left(self.random.below(2));
            self.count_choice(2);
        }
        Ok(best.into_iter().next())
    }

    fn count_choice(&mut self, moves: usize) {
        self.lines = Some(self.lines.unwrap_or(1).saturating_mul(moves as u32));
    }

    /// Picks any move within `book_variety` of the best. If no move has a score, each is picked as
    /// often as it was played.
    fn pick<'a>(&mut self, moves: &'a [BookMove]) -> Option<&'a BookMove> {
        let margin = self.settings.book_variety.max(0.0);
        let min_score = moves.first()?.score.map(|best| best - margin);
        let weight = |known: &BookMove| match min_score {
            Some(_) => usize::from(known.score >= min_score),
            None => known.games as usize,
        };
        self.count_choice(
            moves
                .iter()
                .filter(|known| weight(known) > 0)
                .count()
                .max(1),
        );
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
        (self.random, self.lines) = (Random::new(seed), None);
        self.player.new_game(seed)
    }

    fn configure(&mut self, settings: &Settings) {
        (self.settings, self.random) = (settings.clone(), Random::new(settings.seed));
        self.player.configure(settings);
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        let known = self.opening_move(game, limits, &mut |_| {})?;
        known.map_or_else(|| self.player.choose(game, limits), Ok)
    }

    fn choose_with_progress(
        &mut self,
        game: &Game,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Choice, Fault> {
        let known = self.opening_move(game, limits, progress)?;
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
        self.lines = None;
        self.player.forget();
    }

    fn rest(&mut self) {
        self.player.rest();
    }
}
