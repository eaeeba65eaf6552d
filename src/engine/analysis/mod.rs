//! Reviews a game: what each move was worth, what the best move was, and the discs lost between them.

mod accuracy;
mod judge;
mod review;

pub use self::accuracy::Accuracy;
pub(crate) use self::judge::Judge;
pub use self::review::{Best, Review};
use super::player::{Level, Settings};
use super::{Batch, Engine};
use crate::board::{Color, Move};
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

/// Reviews games, as `reversi analyze` does. Each move is a job of a [`Batch`], so even one game
/// uses every thread, and the scores do not depend on their number.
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
    batch: Batch,
    book: Option<Book>,
    level: Level,
    keeps_scores: bool,
}

/// A part of a game's analysis, as a job and then as its result.
enum Part<GameEnd, OneMove> {
    /// What to play where the record stops. It comes first, and brings the record with it.
    End(Box<Record>, GameEnd),
    Move(OneMove),
}

impl Analyst {
    /// Makes an analyst that scores with this level. Only trained levels always score in discs.
    pub fn new(level: Level, settings: Settings) -> Self {
        let book = settings.book.then(|| settings.shown_book());
        Self {
            batch: Batch::new(level, settings),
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
        let (stop, mut finished) = (Stop::default(), None);
        let show = |so_far: &Analysis| so_far.moves.last().into_iter().for_each(&mut progress);
        self.analyze_all([record].into_iter(), &stop, show, |analysis| {
            finished = Some(analysis);
            Ok::<_, BookError>(())
        })?;
        Ok(finished.expect("nothing stops the analysis"))
    }

    /// Delivers each game's analysis in order, until `stop` is given. `progress` sees each
    /// analysis when it is begun, and after each move.
    pub(crate) fn analyze_all<E: From<BookError>>(
        &self,
        records: impl Iterator<Item = Record> + Send,
        stop: &Stop,
        mut progress: impl FnMut(&Analysis),
        mut deliver: impl FnMut(Analysis) -> Result<(), E>,
    ) -> Result<(), E> {
        let jobs = records.flat_map(|record| {
            let placed = record
                .game
                .plies()
                .iter()
                .filter(|ply| ply.mv != Move::Pass);
            let moves: Vec<_> = placed.map(|ply| (ply.before, Part::Move(ply.mv))).collect();
            let end = record.game.position();
            let end = (
                end.play(Move::Pass).unwrap_or(end),
                Part::End(record.into(), ()),
            );
            [end].into_iter().chain(moves)
        });
        let work = |engine: &mut Engine, job| match job {
            // A level fails only when the game is over.
            Part::End(record, ()) => Part::End(record, self.judge(engine, stop).best().ok()),
            Part::Move(mv) => Part::Move(self.review(engine, mv, stop)),
        };
        let mut current = None;
        self.batch.search(jobs, stop, work, |part| {
            let analysis = match part {
                Part::End(record, next) => Analysis {
                    record: *record,
                    level: self.level,
                    moves: Vec::new(),
                    next,
                },
                Part::Move(review) => {
                    let mut analysis: Analysis = current.take().expect("its record came first");
                    analysis
                        .moves
                        .push(review?.expect("a level ranks every legal move"));
                    analysis
                }
            };
            progress(&analysis);
            if analysis.moves.len() == analysis.record.game.squares().count() {
                return deliver(analysis);
            }
            current = Some(analysis);
            Ok(())
        })
    }

    /// Only a search that is stopped can give no review.
    fn review(
        &self,
        engine: &mut Engine,
        mv: Move,
        stop: &Stop,
    ) -> Result<Option<Review>, BookError> {
        let book = self
            .book
            .as_ref()
            .map(|book| book.moves(engine.game().position()));
        let book = book.transpose()?.unwrap_or_default();
        Ok(self.judge(engine, stop).review(mv, &book).ok())
    }

    fn judge<'a>(&self, engine: &'a mut Engine, stop: &Stop) -> Judge<'a> {
        Judge {
            engine,
            level: self.level,
            scores_all: true,
            keeps_scores: self.keeps_scores,
            stop: stop.clone(),
        }
    }
}
