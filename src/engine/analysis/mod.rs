//! Reviews a game: what each move was worth, what the best move was, and the discs lost between them.

mod accuracy;
mod judge;
mod review;

pub use self::accuracy::Accuracy;
pub(crate) use self::judge::Judge;
pub use self::review::{Best, Review};
use super::Engine;
use super::player::{Level, Settings};
use crate::board::{Color, Game, Move, Position};
use crate::book::{Book, BookError, opening_name};
use crate::notation::Record;
use crate::search::Stop;

/// The level that judges unless the user names another.
pub(crate) const DEFAULT_LEVEL: Level = Level::Trained(10);

/// A game, with a review of each move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The game.
    pub record: Record,
    /// The level that scored the moves.
    pub level: Level,
    /// A review of each move other than a pass.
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
    /// Makes an analyst that scores with this level. Only trained levels always score in discs.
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
            scores_all: true,
            keeps_scores: self.keeps_scores,
            stop: Stop::default(),
        }
    }
}
