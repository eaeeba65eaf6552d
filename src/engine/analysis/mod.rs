//! Reviews a game: what each move was worth, what the best move was, and the discs lost between them.

mod accuracy;
mod judge;

pub use self::accuracy::Accuracy;
pub(crate) use self::judge::{Breadth, Judge};

use super::Engine;
use super::player::{Level, Settings};
use crate::board::{Color, Game, Move, Position, Score};
use crate::book::{Book, BookError, opening_name};
use crate::notation::Record;
use crate::search::Stop;

/// Losses from this many discs stand clear of the noise in a midgame search.
pub(crate) const MISTAKE: f32 = 4.0;
/// Losses from this many discs decide most games between equals.
pub(crate) const BLUNDER: f32 = 10.0;

/// The level that judges unless the user names another.
pub(crate) const DEFAULT_LEVEL: Level = Level::Trained(10);

/// The best move in a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Best {
    /// The side to move.
    pub color: Color,
    /// The move.
    pub mv: Move,
    /// For the side that would play it.
    pub score: Score,
    /// The expected play, from the move on.
    pub line: Vec<Move>,
    /// Every legal move, best first, if that was asked for.
    pub scores: Vec<(Move, Score)>,
}

/// A move beside the best one, both scored for the mover by one search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The move that was played.
    pub mv: Move,
    /// Its worth to the side that played it.
    pub score: Score,
    /// The move itself, if nothing scores higher.
    pub best: Best,
    /// Whether the opening book has the move. One that it scores within a disc of its best counts as best.
    pub in_book: bool,
}

impl Review {
    /// Whether no move scores higher.
    pub fn is_best(&self) -> bool {
        self.mv == self.best.mv
    }

    /// The discs that the move gave away, unless it was scored in points.
    pub fn loss(&self) -> Option<f32> {
        Some(as_shown(self.best.score.discs()? - self.score.discs()?))
    }

    /// Whether both scores are proven.
    pub fn is_exact(&self) -> bool {
        self.score.is_exact() && self.best.score.is_exact()
    }

    /// `?` for a mistake and `??` for a blunder.
    pub fn mark(&self) -> &'static str {
        match self.loss() {
            Some(BLUNDER..) => "??",
            Some(MISTAKE..) => "?",
            _ => "",
        }
    }
}

/// A game, with a review of each move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The game.
    pub record: Record,
    /// The judge.
    pub level: Level,
    /// One for each disc played; a pass is no choice.
    pub moves: Vec<Review>,
    /// What to play where the record stops, if the game could go on.
    pub next: Option<Best>,
}

impl Analysis {
    /// The last opening with a name that the game went through.
    pub fn opening(&self) -> Option<&'static str> {
        self.record.game.positions().rev().find_map(opening_name)
    }

    /// How well one side played.
    pub fn accuracy(&self, color: Color) -> Accuracy {
        let own = self.moves.iter().filter(|mv| mv.best.color == color);
        own.map(Accuracy::of)
            .fold(Accuracy::default(), Accuracy::plus)
    }

    /// The player's name; empty if the record has none.
    pub(crate) fn name(&self, color: Color) -> &str {
        match color {
            Color::Black => &self.record.black,
            Color::White => &self.record.white,
        }
    }
}

/// Reviews games, as `reversi analyze` does.
///
/// ```
/// use reversi::{Analyst, Color, Game, Level, Record, Settings};
///
/// let mut game = Game::new();
/// for mv in ["d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4"] {
///     game.play(mv.parse()?)?;
/// }
/// let mut analyst = Analyst::new(Level::Trained(4), Settings::default());
/// let analysis = analyst.analyze(Record::new("Black", "White", game), |_| {})?;
/// assert_eq!(analysis.moves[7].mark(), "??");
/// assert!(analysis.accuracy(Color::White).discs_lost > 50.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Analyst {
    engine: Engine,
    book: Option<Book>,
    level: Level,
    keeps_scores: bool,
}

impl Analyst {
    /// One that judges as this level does. Only the trained levels score every move in discs.
    pub fn new(level: Level, settings: Settings) -> Self {
        let book = settings.book.then(|| settings.shown_book());
        let engine = Engine::new(level, settings);
        Self {
            engine,
            book,
            level,
            keeps_scores: false,
        }
    }

    /// Whether it fills in [`Best::scores`]. The default is no.
    #[must_use]
    pub fn keeping_scores(mut self, keeps: bool) -> Self {
        self.keeps_scores = keeps;
        self
    }

    /// Shows each move's review to `progress` as it is made. It fails only on a damaged part of a large book.
    pub fn analyze(
        &mut self,
        record: Record,
        mut progress: impl FnMut(&Review),
    ) -> Result<Analysis, BookError> {
        self.engine.new_game();
        let plies = record.game.plies().iter();
        let moves = plies
            .filter(|ply| ply.mv != Move::Pass)
            .map(|ply| self.review(ply.before, ply.mv).inspect(&mut progress));
        let moves = moves.collect::<Result<_, _>>()?;
        let end = record.game.position();
        let end = end.play(Move::Pass).unwrap_or(end);
        // A level fails only when the game is over.
        let next = self.judge(end).best().ok();
        Ok(Analysis {
            record,
            level: self.level,
            moves,
            next,
        })
    }

    fn review(&mut self, position: Position, mv: Move) -> Result<Review, BookError> {
        let book = self.book.as_ref().map(|book| book.moves(position));
        let review = self
            .judge(position)
            .review(mv, &book.transpose()?.unwrap_or_default());
        Ok(review.expect("a level ranks every legal move"))
    }

    fn judge(&mut self, position: Position) -> Judge<'_> {
        *self.engine.game_mut() = Game::from_position(position);
        Judge {
            engine: &mut self.engine,
            level: self.level,
            breadth: Breadth::All,
            keeps_scores: self.keeps_scores,
            stop: Stop::default(),
        }
    }
}

/// Rounds to two decimals, so that losses, marks and sums agree with the figures beside them.
/// Adding zero turns -0 into 0.
fn as_shown(discs: f32) -> f32 {
    (discs * 100.0).round() / 100.0 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn review(score: Score, best: Score) -> Review {
        let mv = "a1".parse().unwrap();
        let best = Best {
            color: Color::Black,
            mv: "b1".parse().unwrap(),
            score: best,
            line: Vec::new(),
            scores: Vec::new(),
        };
        Review {
            mv,
            score,
            best,
            in_book: false,
        }
    }

    #[test]
    fn marks_begin_at_4_and_10_discs() {
        let mark = |loss: f32| review(Score::Discs(1.1 - loss), Score::Discs(1.1)).mark();
        assert_eq!([3.99, 4.0, 9.99, 10.0].map(mark), ["", "?", "?", "??"]);
    }

    #[test]
    fn points_are_never_taken_for_discs() {
        assert_eq!(review(Score::Points(1), Score::Points(90)).loss(), None);
        assert_eq!(review(Score::Points(1), Score::Exact(64)).loss(), None);
        assert_eq!(review(Score::Discs(1.5), Score::Exact(4)).loss(), Some(2.5));
    }
}
