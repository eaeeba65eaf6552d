//! A level that looks in the opening book first.

use super::{Fault, Level, Player, Progress, Settings};
use crate::board::{Game, Score};
use crate::book::BookMove;
use crate::search::{Choice, Limits};
use crate::util::random::Random;

/// Good opening lines are few, so the book alone would repeat a quarter of the games. This many
/// moves after it are varied too, which costs far less than accepting worse moves in the book.
const VARIED_MOVES: u32 = 10;
/// The most, in discs, that such a move may give away. It is within the error of a search.
const MAX_SEARCH_MARGIN: f32 = 1.0;
/// With this many empty squares or fewer, the player picks at random among equally good moves.
const TIE_EMPTIES: usize = 18;
/// How much likelier a move within the margin is than one just outside it. The main lines of
/// the built-in book are so narrow that it needs a few of the latter, but each costs strength.
const WITHIN_MARGIN_WEIGHT: usize = 6;
/// The most, in discs, by which a move from the built-in book may fall outside the margin.
const MAX_EXTRA_MARGIN: f32 = 1.0;

pub(super) struct WithBook {
    level: Level,
    settings: Settings,
    random: Random,
    /// `None` until it has played from the book in this game.
    varied_moves_left: Option<u32>,
    player: Box<dyn Player>,
}

impl WithBook {
    pub fn new(level: Level, settings: &Settings, player: Box<dyn Player>) -> Self {
        Self {
            level,
            settings: settings.clone(),
            random: Random::new(settings.seed),
            varied_moves_left: None,
            player,
        }
    }

    /// Picks a move from the book or, after the book has ended, sometimes one of the search's best few.
    /// A limit on the depth or the nodes asks for a plain search, and so gets `None`.
    fn varied_move(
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
            self.varied_moves_left = Some(VARIED_MOVES);
            return Ok(Some(Choice {
                score: known.score.map(Score::Discs),
                from_book: true,
                ..Choice::new(known.mv)
            }));
        }
        let varies = self.settings.book_variety > 0.0 && self.level.is_trained();
        if !varies || game.position().legal_moves().len() < 2 {
            return Ok(None);
        }
        let (count, margin) = match &mut self.varied_moves_left {
            Some(left @ 1..) => {
                *left -= 1;
                (2, self.settings.book_variety.min(MAX_SEARCH_MARGIN))
            }
            Some(0) if game.position().empty_squares().len() <= TIE_EMPTIES => (4, 0.0),
            _ => return Ok(None),
        };
        let mut best = self.player.rank(game, count, limits, progress);
        let discs = |choice: &Choice| choice.score?.discs();
        let min_score = best.first().and_then(discs).map(|score| score - margin);
        best.retain(|choice| discs(choice) >= min_score);
        Ok(self.random.pick(best))
    }

    /// Picks any move within `book_variety` of the best, and from the built-in book sometimes one
    /// up to a disc worse. If no move has a score, each is picked as often as it was played.
    fn pick<'a>(&mut self, moves: &'a [BookMove]) -> Option<&'a BookMove> {
        let margin = self.settings.book_variety.max(0.0);
        let min_score = moves.first()?.score.map(|best| best - margin);
        let is_built_in = self.settings.own_book.is_none();
        let extra_margin = margin.min(MAX_EXTRA_MARGIN);
        let weight = |known: &BookMove| match min_score {
            Some(min) if known.score >= Some(min) => WITHIN_MARGIN_WEIGHT,
            Some(min) => usize::from(is_built_in && known.score >= Some(min - extra_margin)),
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
        (self.random, self.varied_moves_left) = (Random::new(seed), None);
        self.player.new_game(seed)
    }

    fn configure(&mut self, settings: &Settings) {
        (self.settings, self.random) = (settings.clone(), Random::new(settings.seed));
        self.player.configure(settings);
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        let known = self.varied_move(game, limits, &mut |_| {})?;
        known.map_or_else(|| self.player.choose(game, limits), Ok)
    }

    fn choose_with_progress(
        &mut self,
        game: &Game,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Choice, Fault> {
        let known = self.varied_move(game, limits, progress)?;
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
        self.varied_moves_left = None;
        self.player.forget();
    }

    fn rest(&mut self) {
        self.player.rest();
    }
}
