//! Reviews a game: what each move was worth, what the best move was, and the discs lost between them.

mod accuracy;
mod judge;
mod review;
mod steps;

pub use self::accuracy::Accuracy;
pub(crate) use self::judge::Judge;
pub use self::review::{Best, Review};
use self::steps::{Step, runs};
use super::player::{Level, Settings};
use super::{Batch, Engine};
use crate::board::{Color, Game};
use crate::book::{Book, BookError, opening_name};
use crate::notation::{Record, Selection};
use crate::search::Stop;

/// The level that judges unless the user names another.
pub(crate) const DEFAULT_LEVEL: Level = Level::Trained(10);

/// The parts of a game, each of 20 moves. The endgame is the last 20 empty squares.
pub(crate) const PHASES: [&str; 3] = ["opening", "midgame", "endgame"];
const PHASE_MOVES: usize = 20;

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

    /// How well one side played the moves that it chose.
    pub fn accuracy(&self, color: Color) -> Accuracy {
        let phases = self.accuracy_by_phase(color).into_iter();
        phases.fold(Accuracy::default(), Accuracy::plus)
    }

    /// The same for each of the [`PHASES`].
    pub(crate) fn accuracy_by_phase(&self, color: Color) -> [Accuracy; PHASES.len()] {
        let mut phases = [Accuracy::default(); PHASES.len()];
        let own = self.moves.iter().filter(|it| it.best.color == color);
        for review in own.filter(|it| !it.is_imposed) {
            let later_phases = (review.empties - 1) / PHASE_MOVES;
            let phase = &mut phases[(PHASES.len() - 1).saturating_sub(later_phases)];
            *phase = phase.plus(Accuracy::of(review));
        }
        phases
    }
}

/// Reviews games, as `reversi analyze` does. Nearly every move is a job of a [`Batch`], so even
/// one game uses every thread, and the scores do not depend on their number.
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
    /// Names the player whose moves are wanted, if the others' are not.
    only: Option<Selection>,
}

/// What a [`Step`] finds.
enum Finding {
    Move(Review),
    /// What to play where the record stops. It is a game's last finding.
    End(Option<Best>),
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
            only: None,
        }
    }

    /// Whether it fills in [`Best::scores`]. The default is no.
    #[must_use]
    pub fn keeping_scores(mut self, keeps: bool) -> Self {
        self.keeps_scores = keeps;
        self
    }

    /// Looks for one player's mistakes: it leaves out the others' moves, and confirms small losses too.
    #[cfg(feature = "cli")]
    pub(crate) fn only_for(mut self, player: Option<Selection>) -> Self {
        self.only = player;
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
            let runs = runs(&record, self.level, self.only.as_ref());
            // A game's first job brings the record with it.
            let mut record = Some(Box::new(record));
            (runs.into_iter()).map(move |run| (run[0].position, (record.take(), run)))
        });
        let work = |engine: &mut Engine, (record, run): (Option<Box<Record>>, Vec<Step>)| {
            (record, self.follow(engine, &run, stop))
        };
        let mut current = None;
        self.batch.search(jobs, stop, work, |(record, findings)| {
            let mut analysis = current.take().unwrap_or_else(|| {
                let begun = Analysis {
                    record: *record.expect("a game's record comes first"),
                    level: self.level,
                    moves: Vec::new(),
                    next: None,
                };
                progress(&begun);
                begun
            });
            for finding in findings? {
                match finding {
                    Finding::Move(review) => analysis.moves.push(review),
                    Finding::End(next) => return deliver(Analysis { next, ..analysis }),
                }
                progress(&analysis);
            }
            current = Some(analysis);
            Ok(())
        })
    }

    /// Takes some steps in turn. Once a move's score is proven, the later ones are too.
    fn follow(
        &self,
        engine: &mut Engine,
        run: &[Step],
        stop: &Stop,
    ) -> Result<Vec<Finding>, BookError> {
        let (mut findings, mut proves) = (Vec::new(), false);
        for step in run {
            if !findings.is_empty() {
                engine.set_game(Game::from_position(step.position));
            }
            let mut judge = Judge {
                engine,
                level: self.level,
                scores_all: true,
                keeps_scores: self.keeps_scores,
                proves,
                confirms_small_losses: proves || self.only.is_some(),
                is_imposed: step.is_imposed,
                stop: stop.clone(),
            };
            let Some(mv) = step.mv else {
                // A level fails only when the game is over.
                let next = self.only.is_none().then(|| judge.best().ok());
                findings.push(Finding::End(next.flatten()));
                break;
            };
            let book = self.book.as_ref().map(|book| book.moves(step.position));
            // Only a search that is stopped gives no review, and its job is not delivered.
            let Ok(review) = judge.review(mv, &book.transpose()?.unwrap_or_default()) else {
                break;
            };
            proves |= review.score.is_exact();
            findings.push(Finding::Move(review));
        }
        Ok(findings)
    }
}
