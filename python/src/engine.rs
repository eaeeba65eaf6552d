//! One engine. The comments on the class and its methods are their docstrings.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use reversi::{Choice, EngineError, Level, Limits, Settings, Stop};

use crate::arguments::{as_level, as_position, as_threads};
use crate::game::Game;
use crate::search::score_of;
use crate::value_error;
use crate::watch::Watch;

/// A player at a level from 1 to 60, or at a named one such as "easy", "skill-7" or "max".
///
/// Its searches take a `Game` or one board of shape (8, 8), and leave it as it is. They release the
/// GIL and stop on Ctrl-C. A copy, whether pickled or forked, starts as a new engine with the same
/// arguments.
#[pyclass(module = "reversi_engine", frozen)]
pub struct Engine {
    level: Level,
    seed: Option<u64>,
    threads: Option<usize>,
    book: bool,
    /// A search takes the engine out. The lock is held only together with the GIL, so a fork never
    /// finds it held.
    idle: Mutex<Option<Running>>,
}

/// The library's engine, and the process in which its threads run.
struct Running {
    process: u32,
    engine: Option<reversi::Engine>,
}

impl Drop for Running {
    fn drop(&mut self) {
        // A forked child has none of the threads, which may have held locks that dropping needs.
        if self.process != std::process::id() {
            std::mem::forget(self.engine.take());
        }
    }
}

impl Engine {
    fn idle(&self) -> MutexGuard<'_, Option<Running>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn new_engine(&self) -> reversi::Engine {
        let mut settings = Settings::default();
        settings.seed = self.seed.unwrap_or(settings.seed);
        // Several threads would keep a seed from repeating its games.
        settings.threads = (self.threads.or(self.seed.map(|_| 1))).unwrap_or(settings.threads);
        settings.book = self.book;
        reversi::Engine::new(self.level, settings)
    }

    fn search<T: Send>(
        &self,
        game: &Bound<PyAny>,
        search: impl FnOnce(&mut reversi::Engine, &Stop) -> Result<T, EngineError> + Send,
    ) -> PyResult<T> {
        let (py, process) = (game.py(), std::process::id());
        let game = match game.cast::<Game>() {
            Ok(game) => game.try_borrow()?.0.clone(),
            Err(_) => reversi::Game::from_position(as_position(game)?),
        };
        let idle = self.idle().take().filter(|it| it.process == process);
        let mut running = idle.unwrap_or(Running {
            process,
            engine: None,
        });
        let found = Watch::run(py, None, 0, |watch| {
            let engine = running.engine.get_or_insert_with(|| self.new_engine());
            // What it has learnt is kept only while the same game goes on.
            if engine.game().start() != game.start()
                || !game.plies().starts_with(engine.game().plies())
            {
                engine.new_game();
            }
            *engine.game_mut() = game;
            search(engine, &watch.stop).map_err(value_error)
        });
        *self.idle() = Some(running);
        found
    }
}

fn scored(choice: &Choice) -> (String, f32) {
    (choice.mv.to_string(), score_of(choice))
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (level = Level::Trained(10), *, seed = None, threads = None, book = true))]
    #[pyo3(text_signature = "(level=10, *, seed=None, threads=None, book=True)")]
    fn new(
        #[pyo3(from_py_with = as_level)] level: Level,
        seed: Option<u64>,
        threads: Option<&Bound<PyAny>>,
        book: bool,
    ) -> PyResult<Self> {
        Ok(Self {
            level,
            seed,
            threads: as_threads(threads)?,
            book,
            idle: Mutex::default(),
        })
    }

    /// Its move for the side to move, which is "pass" when that is forced. `seconds` limits the time.
    #[pyo3(signature = (game, *, seconds = None))]
    fn choose(&self, game: &Bound<PyAny>, seconds: Option<f64>) -> PyResult<String> {
        let movetime = seconds.map(Duration::try_from_secs_f64).transpose();
        let movetime = movetime.map_err(|_| value_error("seconds must be a number from 0 up"))?;
        self.search(game, |engine, stop| {
            let mut limits = Limits::until(stop);
            limits.movetime = movetime;
            Ok(engine.choose(&limits)?.mv.to_string())
        })
    }

    /// The best `count` moves, or all of them, best first, each with its score in discs.
    ///
    /// The levels 1 to 60 and "max" judge the moves themselves. For any other level, such as "hard"
    /// or "skill-7", level 8 judges them, since those count in points or are weak on purpose.
    #[pyo3(signature = (game, count = None))]
    fn hint(&self, game: &Bound<PyAny>, count: Option<usize>) -> PyResult<Vec<(String, f32)>> {
        self.search(game, |engine, stop| {
            let (judge, count) = (self.level.judge(), count.unwrap_or(usize::MAX));
            let ranked = engine.hint_by(judge, count, &Limits::until(stop), &mut |_| {})?;
            Ok(ranked.iter().take(count).map(scored).collect())
        })
    }

    /// The perfect move, and the final lead in discs that it gives the side to move, at any level.
    fn solve(&self, game: &Bound<PyAny>) -> PyResult<(String, i32)> {
        let (mv, score) = scored(&self.search(game, |engine, stop| engine.solve(stop))?);
        Ok((mv, score as i32))
    }

    /// Lets `pickle` and `copy` rebuild the engine.
    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((String,), Bound<'py, PyDict>)> {
        let numbers = [
            ("seed", self.seed),
            ("threads", self.threads.map(|it| it as u64)),
        ];
        let keywords = numbers.into_py_dict(py)?;
        keywords.set_item("book", self.book)?;
        Ok(((self.level.to_string(),), keywords))
    }
}
