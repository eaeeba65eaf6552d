//! Reviews a game: what each move was worth, what the best move was, and the discs lost between them.

mod accuracy;
mod json;
#[cfg(feature = "cli")]
mod page;

pub use accuracy::Accuracy;
#[cfg(feature = "cli")]
pub(crate) use page::Games;

use crate::board::{Color, Move, Position, Score};
use crate::book::{Book, BookError, opening_name};
use crate::engine::Engine;
use crate::game::Game;
use crate::notation::Record;
use crate::player::{Level, Settings};
use crate::search::{Choice, Limits};

/// Losses from this many discs stand clear of the noise in a midgame search.
pub(crate) const MISTAKE: f32 = 4.0;
/// Losses from this many discs decide most games between equals.
pub(crate) const BLUNDER: f32 = 10.0;

/// A book has looked much further than a review does, so its word that a move is sound stands.
const SOUND: f32 = 1.0;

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
        let game = &self.record.game;
        let positions = game
            .plies()
            .iter()
            .map(|ply| ply.before)
            .chain([game.position()]);
        positions.rev().find_map(opening_name)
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
        let ranked = self.rank(end, if self.keeps_scores { usize::MAX } else { 1 });
        let next = ranked.first().map(|choice| self.best(end, choice, &ranked));
        Ok(Analysis {
            record,
            level: self.level,
            moves,
            next,
        })
    }

    fn review(&mut self, position: Position, mv: Move) -> Result<Review, BookError> {
        let ranked = self.rank(position, position.legal_moves().len());
        let played = ranked.iter().find(|choice| choice.mv == mv);
        let played = played.expect("a level ranks every legal move");
        let known = self
            .book
            .as_ref()
            .map_or(Ok(Vec::new()), |book| book.moves(position))?;
        let own = known.iter().find(|known| known.mv == mv);
        let is_sound = own
            .and_then(|own| Some(known[0].score? - own.score?))
            .is_some_and(|loss| loss <= SOUND);
        let as_good =
            (is_sound && !played.is_exact()) || score(played).value() >= score(&ranked[0]).value();
        Ok(Review {
            mv,
            in_book: own.is_some(),
            score: score(played),
            best: self.best(position, if as_good { played } else { &ranked[0] }, &ranked),
        })
    }

    fn best(&self, position: Position, choice: &Choice, ranked: &[Choice]) -> Best {
        let kept = ranked.iter().filter(|_| self.keeps_scores);
        Best {
            color: position.turn(),
            mv: choice.mv,
            score: score(choice),
            line: choice.pv.clone(),
            scores: kept.map(|choice| (choice.mv, score(choice))).collect(),
        }
    }

    /// The best moves, best first; none after the end, which is the one way for a level to fail.
    fn rank(&mut self, position: Position, count: usize) -> Vec<Choice> {
        *self.engine.game_mut() = Game::from_position(position);
        let ranked = self.engine.hint(count, &Limits::default(), &mut |_| {});
        ranked.unwrap_or_default()
    }
}

fn score(choice: &Choice) -> Score {
    match choice.score {
        Some(Score::Discs(discs)) => Score::Discs(as_shown(discs)),
        other => other.unwrap_or(Score::Points(0)),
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
