//! Searches a batch of boards with the library's batch runner.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use numpy::ndarray::{Dimension, Ix1, Ix2};
use numpy::{Element, PyArray, PyArray1, PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use reversi::{Batch, Choice, Engine, Level, Limits, Score, Settings, Stop};

use crate::arguments::{Boards, as_boards, as_level};
use crate::boards::{ACTIONS, PASS, action_of, position_at, rows};
use crate::memory::zeros;
use crate::watch::Watch;

/// A runner is kept only after a call this short, which cannot have filled much memory. To a longer
/// call, setting up a new one adds little.
const SHORT_CALL: Duration = Duration::from_millis(50);
const KEPT_RUNNERS: usize = 4;

thread_local! {
    /// Setting up an engine takes a hundred times as long as a shallow search. An idle runner has
    /// no threads, so it survives a fork.
    static KEPT: RefCell<Vec<(Runner, Batch)>> = const { RefCell::new(Vec::new()) };
}

/// What a batch runner is for, and its threads, where `None` is one for each core.
#[derive(Clone, Copy, PartialEq)]
pub struct Runner(pub Purpose, pub Option<usize>);

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Solving,
    Scoring(Level),
    Playing(Level),
}

impl Runner {
    /// Lends the runner to `job`.
    pub fn with<T>(self, job: impl FnOnce(&Batch) -> T) -> T {
        let kept = KEPT.with_borrow_mut(|kept| kept.extract_if(.., |it| it.0 == self).next());
        let batch = kept.map_or_else(|| self.make(), |(_, batch)| batch);
        let (started, result) = (Instant::now(), job(&batch));
        if started.elapsed() < SHORT_CALL {
            KEPT.with_borrow_mut(|kept| {
                kept.insert(0, (self, batch));
                kept.truncate(KEPT_RUNNERS);
            });
        }
        result
    }

    fn make(self) -> Batch {
        let mut settings = Settings::default();
        settings.threads = self.1.unwrap_or_else(Batch::default_threads);
        match self.0 {
            Purpose::Solving => {
                settings.hash = Batch::default_solver_hash(settings.threads);
                Batch::solver(settings)
            }
            Purpose::Scoring(level) => Batch::new(level, settings),
            Purpose::Playing(level) => Batch::new(level, settings).unshared(),
        }
    }

    /// Makes an array with a row of `N` items for each board. `search` gets an engine that stands at
    /// the board, and the row's number.
    fn map_rows<'py, T: Element, D: Dimension, const N: usize>(
        self,
        boards: &Boards<'py>,
        shape: D,
        progress: Option<Py<PyAny>>,
        search: impl Fn(&mut Engine, usize, &Stop) -> [T; N] + Sync,
    ) -> PyResult<Bound<'py, PyArray<T, D>>> {
        let (py, boards) = (boards.py(), boards.try_readonly()?);
        let (boards, array) = (rows(&boards)?, zeros(py, shape)?);
        let mut output = array.readwrite();
        let output = output.as_slice_mut()?.as_chunks_mut().0;
        Watch::run(py, progress, boards.len() as u64, |watch| {
            // A bad board is found before any long work begins.
            (0..boards.len()).try_for_each(|row| position_at(boards, row).map(drop))?;
            let jobs = (output.iter_mut().enumerate())
                .map(|job| (position_at(boards, job.0).unwrap_or_default(), job));
            let work = |engine: &mut Engine, (row, out): (usize, &mut [T; N])| {
                *out = search(engine, row, &watch.stop);
            };
            self.with(|batch| batch.search(jobs, &watch.stop, work, |()| watch.count()))
        })?;
        Ok(array)
    }
}

pub fn score_of(choice: &Choice) -> f32 {
    // Adding zero turns -0 into 0.
    choice.score.map_or(f32::NAN, Score::value) + 0.0
}

#[pyfunction]
pub fn solve<'py>(
    boards: &Bound<'py, PyAny>,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyArray1<i32>>> {
    let (boards, runner) = (as_boards(boards)?, Runner(Purpose::Solving, threads));
    runner.map_rows(
        &boards,
        Ix1(boards.shape()[0]),
        progress,
        |engine, _, stop| {
            // It fails only when the game is over.
            let margin = engine.game().position().margin();
            [engine
                .solve(stop)
                .map_or(margin, |best| score_of(&best) as i32)]
        },
    )
}

#[pyfunction]
pub fn score_moves<'py>(
    boards: &Bound<'py, PyAny>,
    level: u8,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let boards = as_boards(boards)?;
    let runner = Runner(Purpose::Scoring(Level::Trained(level)), threads);
    let shape = Ix2(boards.shape()[0], ACTIONS);
    runner.map_rows(&boards, shape, progress, |engine, _, stop| {
        let mut scores = [f32::NAN; ACTIONS];
        let ranked = engine.hint(usize::MAX, &Limits::until(stop), &mut |_| {});
        for choice in ranked.unwrap_or_default() {
            scores[action_of(choice.mv)] = score_of(&choice);
        }
        scores
    })
}

/// The action that a level plays on each board, or a pass if the game is over.
#[pyfunction]
pub fn choose<'py>(
    boards: &Bound<'py, PyAny>,
    level: &Bound<PyAny>,
    seed: u64,
    threads: Option<usize>,
) -> PyResult<Bound<'py, PyArray1<i64>>> {
    let boards = as_boards(boards)?;
    let runner = Runner(Purpose::Playing(as_level(level)?), threads);
    runner.map_rows(
        &boards,
        Ix1(boards.shape()[0]),
        None,
        |engine, row, stop| {
            let mut settings = engine.settings().clone();
            settings.seed = seed.wrapping_add(row as u64);
            engine
                .configure(settings)
                .expect("only the seed has changed");
            let choice = engine.choose(&Limits::until(stop));
            [choice.map_or(PASS, |it| action_of(it.mv)) as i64]
        },
    )
}
