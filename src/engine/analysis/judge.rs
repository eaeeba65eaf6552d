//! Judges one move, for `analyze` and the protocol's `review` alike.

use super::review::{Best, Review, round_to_hundredths};
use crate::board::{Move, Score};
use crate::book::BookMove;
use crate::engine::player::{MAX_MOVETIME, PERFECT, solves};
use crate::engine::{Engine, EngineError, Level};
use crate::search::{Choice, Limits, Stop};

/// A book has searched much deeper than a review does, so a move that it scores within this many
/// discs of its best counts as best.
const BOOK_TOLERANCE: f32 = 1.0;
/// This level solves from 24 empty squares, which takes a second or so.
const CONFIRMING_LEVEL: u8 = 18;
const SOLVED_EMPTIES: usize = 24;
/// `max` hardly ever proves a score in its second with more empty squares.
const MAX_PROVEN_EMPTIES: usize = 28;

/// The level that has the last word on what looks like a mistake.
fn confirming_level(level: Level) -> Level {
    Level::Trained(match level {
        Level::Trained(depth) => {
            CONFIRMING_LEVEL.clamp(depth.saturating_add(4), depth.saturating_add(8))
        }
        _ => CONFIRMING_LEVEL,
    })
}

/// Whether a review at this level proves some scores with this many empty squares, but not all.
pub(super) fn sometimes_proves(level: Level, empties: usize) -> bool {
    match level {
        Level::Max => empties <= MAX_PROVEN_EMPTIES,
        _ => solves(confirming_level(level), empties as u32) && !solves(level, empties as u32),
    }
}

pub(crate) struct Judge<'a> {
    /// The engine, whose game is at the position before the move.
    pub engine: &'a mut Engine,
    pub level: Level,
    /// Whether every legal move gets a score, and not only the played move and the best one.
    pub scores_all: bool,
    /// Whether to fill in [`Best::scores`].
    pub keeps_scores: bool,
    /// Whether to solve wherever a confirming search would, as is due after a proven score.
    pub proves: bool,
    /// Whether to confirm even a loss that is too small for a mark, unless the move is a good one.
    pub confirms_small_losses: bool,
    /// Whether the move was given to its player, so that there is no mistake to confirm.
    pub is_imposed: bool,
    pub stop: Stop,
}

impl Judge<'_> {
    /// Scores a move beside the best one. If it looks like a mistake, a deeper search has the last
    /// word, since the error may be the judge's. `book` has the book's moves in the position.
    pub fn review(&mut self, mv: Move, book: &[BookMove]) -> Result<Review, EngineError> {
        let position = self.engine.game().position();
        position.play(mv).map_err(EngineError::Illegal)?;
        let mut limits = Limits::until(&self.stop);
        if let Some(solver) = self.solver() {
            return self.compare(mv, book, solver, self.keeps_scores, limits);
        }
        let first = self.compare(mv, book, self.level, self.scores_all, limits.clone())?;
        let is_doubtful =
            !first.mark().is_empty() || (self.confirms_small_losses && !first.is_good());
        if !is_doubtful || first.is_exact() {
            return Ok(first);
        }
        let level = match self.level {
            Level::Max if first.empties > SOLVED_EMPTIES => {
                limits.movetime = Some(2 * MAX_MOVETIME);
                Level::Max
            }
            level => confirming_level(level),
        };
        self.compare(mv, book, level, self.keeps_scores, limits)
    }

    /// The best move in the position.
    pub fn best(&mut self) -> Result<Best, EngineError> {
        let count = if self.keeps_scores { usize::MAX } else { 1 };
        let level = self.solver().unwrap_or(self.level);
        let ranked = self.rank(level, count, &Limits::until(&self.stop))?;
        Ok(self.describe(&ranked[0], &ranked))
    }

    /// The level that solves the position, if the judge's own may fail to give a proof that is due.
    fn solver(&self) -> Option<Level> {
        (self.proves && sometimes_proves(self.level, self.empties()))
            .then_some(Level::Trained(PERFECT as u8))
    }

    fn empties(&self) -> usize {
        self.engine.game().position().empty_squares().len()
    }

    /// One search scores both moves, so that the loss is not the noise between two searches.
    fn compare(
        &mut self,
        mv: Move,
        book: &[BookMove],
        level: Level,
        scores_all: bool,
        mut limits: Limits,
    ) -> Result<Review, EngineError> {
        let count = if scores_all { usize::MAX } else { 1 };
        let mut ranked = self.rank(level, count, &limits)?;
        if ranked.iter().all(|choice| choice.mv != mv) {
            let both = [ranked[0].mv, mv].into_iter().filter_map(Move::square);
            limits.moves = Some(both.collect());
            ranked = self.rank(level, 2, &limits)?;
        }
        let played = ranked.iter().find(|choice| choice.mv == mv);
        let played = played.ok_or(EngineError::NoSuchMove)?;
        let in_book = book.iter().find(|known| known.mv == mv);
        let book_loss = in_book.and_then(|known| Some(book[0].score? - known.score?));
        let is_best = (book_loss.is_some_and(|loss| loss <= BOOK_TOLERANCE) && !played.is_exact())
            || score(played).value() >= score(&ranked[0]).value();
        Ok(Review {
            mv,
            in_book: in_book.is_some(),
            is_imposed: self.is_imposed,
            empties: self.empties(),
            score: score(played),
            best: self.describe(if is_best { played } else { &ranked[0] }, &ranked),
        })
    }

    fn rank(
        &mut self,
        level: Level,
        count: usize,
        limits: &Limits,
    ) -> Result<Vec<Choice>, EngineError> {
        match self.engine.level() == Some(level) {
            true => self.engine.hint(count, limits, &mut |_| {}),
            false => self.engine.hint_by(level, count, limits, &mut |_| {}),
        }
    }

    fn describe(&self, choice: &Choice, ranked: &[Choice]) -> Best {
        let kept = ranked.iter().filter(|_| self.keeps_scores);
        Best {
            color: self.engine.game().position().turn(),
            mv: choice.mv,
            score: score(choice),
            line: choice.pv.clone(),
            scores: kept.map(|choice| (choice.mv, score(choice))).collect(),
        }
    }
}

fn score(choice: &Choice) -> Score {
    match choice.score {
        Some(Score::Discs(discs)) => Score::Discs(round_to_hundredths(discs)),
        other => other.unwrap_or(Score::Points(0)),
    }
}
