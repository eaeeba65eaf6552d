//! One game and one engine, with squares as text. The comments here are the docstrings.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use reversi::{Choice, Color, EngineError, Level, Move, Reader, Settings, Stop};

use crate::batch::Batch;
use crate::boards::encode;
use crate::search::{score_of, until};
use crate::{picture, value_error};

/// The level that scores moves for a level that does not count in discs.
const FALLBACK_JUDGE: Level = Level::Trained(8);

/// Reads moves, a position, or a record in any text format.
pub fn parse_game(text: &str) -> Result<reversi::Game, String> {
    let input = std::io::Cursor::new(text.to_owned());
    let mut reader = Reader::new("the text", input).map_err(|error| error.to_string())?;
    let first = reader
        .next()
        .transpose()
        .map_err(|error| error.to_string())?;
    if let Some(warning) = reader.warnings().first() {
        return Err(warning.to_string());
    }
    match (first, reader.next()) {
        (Some(record), None) => Ok(record.game),
        (None, _) if text.trim().is_empty() => Ok(reversi::Game::new()),
        _ => Err("the text must hold one game or position".into()),
    }
}

/// One game. `text` may hold its moves so far, as in "f5d6", a position, or a whole record.
#[pyclass(module = "reversi_engine", eq)]
#[derive(PartialEq)]
pub struct Game(reversi::Game);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (text = ""))]
    fn new(text: &str) -> PyResult<Self> {
        parse_game(text).map(Self).map_err(value_error)
    }

    /// Plays a square such as "f5", or "pass". A forced pass before a square may be left out.
    fn play(&mut self, r#move: &str) -> PyResult<()> {
        self.0
            .play(r#move.parse().map_err(value_error)?)
            .map_err(value_error)
    }

    /// Takes back the last disc, and any passes after it.
    fn undo(&mut self) -> PyResult<()> {
        self.0.undo(1).map_err(value_error)
    }

    /// The legal moves: only "pass" when that is forced, and none when the game is over.
    fn legal_moves(&self) -> Vec<String> {
        let position = self.0.position();
        let squares = position.legal_moves().iter().map(Move::from);
        let moves = squares.chain(position.must_pass().then_some(Move::Pass));
        moves.map(|mv| mv.to_string()).collect()
    }

    /// A copy that can be played on without changing this game.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// The moves so far, with their passes.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.0
            .plies()
            .iter()
            .map(|ply| ply.mv.to_string())
            .collect()
    }

    /// "black" or "white".
    #[getter]
    fn turn(&self) -> String {
        self.0.position().turn().to_string()
    }

    /// Whether neither side can move.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.position().is_over()
    }

    /// Black's final lead in discs, or None until the game is over.
    #[getter]
    fn margin(&self) -> Option<i32> {
        self.0.margin()
    }

    /// The numbers of Black's and of White's discs.
    #[getter]
    fn discs(&self) -> (usize, usize) {
        [Color::Black, Color::White]
            .map(|side| self.0.position().count(side))
            .into()
    }

    /// The board as an int8 array of shape (8, 8), with 1 for the side to move.
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        PyArray1::from_slice(py, &encode(self.0.position())).reshape([8, 8])
    }

    /// The board and the side to move as text, as the `reversi` command reads them.
    #[getter]
    fn position(&self) -> String {
        self.0.position().to_string()
    }

    /// Lets `pickle` and `copy` rebuild the game.
    fn __getnewargs__(&self) -> (String,) {
        let moves = self.moves().join(" ");
        (match (self.0.start(), moves.is_empty()) {
            (reversi::Position::START, _) => moves,
            (start, true) => start.to_string(),
            (start, false) => format!("{start} moves {moves}"),
        },)
    }

    fn __repr__(&self) -> String {
        format!("Game({:?})", self.__getnewargs__().0)
    }

    fn __str__(&self) -> String {
        self.0.position().diagram()
    }

    fn _repr_svg_(&self) -> String {
        picture::svg(self.0.position())
    }
}

/// A level as Python gives it.
#[derive(FromPyObject)]
enum LevelName {
    Number(i64),
    Name(String),
}

/// A player at a level from 1 to 60, or at a named one such as "easy", "skill-7" or "max".
///
/// Its searches release the GIL, stop on Ctrl-C, and leave the game as it is.
#[pyclass(module = "reversi_engine", frozen)]
pub struct Engine(Mutex<reversi::Engine>);

impl Engine {
    fn search<T: Send>(
        &self,
        game: &Bound<Game>,
        search: impl FnOnce(&mut reversi::Engine, &Stop) -> Result<T, EngineError> + Send,
    ) -> PyResult<T> {
        let (batch, game) = (Batch::new(game.py(), Some(1)), game.try_borrow()?.0.clone());
        let found = batch.run_one(|stop| {
            let mut engine = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            // What it has learnt is kept only while the same game goes on.
            if engine.game().start() != game.start()
                || !game.plies().starts_with(engine.game().plies())
            {
                engine.new_game();
            }
            *engine.game_mut() = game;
            search(&mut engine, stop)
        });
        found?.map_err(value_error)
    }
}

fn scored(choice: &Choice) -> (String, f32) {
    (choice.mv.to_string(), score_of(choice))
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (level = LevelName::Number(10), *, seed = None, threads = None, book = true))]
    #[pyo3(text_signature = "(level=10, *, seed=None, threads=None, book=True)")]
    fn new(
        level: LevelName,
        seed: Option<u64>,
        threads: Option<usize>,
        book: bool,
    ) -> PyResult<Self> {
        let level = match level {
            LevelName::Number(number) => number.to_string().parse(),
            LevelName::Name(name) => name.parse(),
        };
        let mut settings = Settings::default();
        settings.seed = seed.unwrap_or(settings.seed);
        // Several threads would keep a seed from repeating its games.
        settings.threads = threads.or(seed.map(|_| 1)).unwrap_or(settings.threads);
        settings.book = book;
        settings.validate().map_err(value_error)?;
        Ok(Self(Mutex::new(reversi::Engine::new(
            level.map_err(value_error)?,
            settings,
        ))))
    }

    /// Its move for the side to move, which is "pass" when that is forced. `seconds` limits the time.
    #[pyo3(signature = (game, *, seconds = None))]
    fn choose(&self, game: &Bound<Game>, seconds: Option<f64>) -> PyResult<String> {
        let movetime = seconds.map(Duration::try_from_secs_f64).transpose();
        let movetime = movetime.map_err(|_| value_error("seconds must be a number from 0 up"))?;
        self.search(game, |engine, stop| {
            let mut limits = until(stop);
            limits.movetime = movetime;
            Ok(engine.choose(&limits)?.mv.to_string())
        })
    }

    /// The best `count` moves, or all of them, best first, each with its score in discs.
    #[pyo3(signature = (game, count = None))]
    fn hint(&self, game: &Bound<Game>, count: Option<usize>) -> PyResult<Vec<(String, f32)>> {
        self.search(game, |engine, stop| {
            let judge = engine
                .level()
                .filter(|it| matches!(it, Level::Trained(_) | Level::Max));
            let (judge, count) = (judge.unwrap_or(FALLBACK_JUDGE), count.unwrap_or(usize::MAX));
            let ranked = engine.hint_by(judge, count, &until(stop), &mut |_| {})?;
            Ok(ranked.iter().take(count).map(scored).collect())
        })
    }

    /// The perfect move, and the final lead in discs that it gives the side to move.
    fn solve(&self, game: &Bound<Game>) -> PyResult<(String, i32)> {
        let (mv, score) = scored(&self.search(game, |engine, stop| engine.solve(stop))?);
        Ok((mv, score as i32))
    }
}
