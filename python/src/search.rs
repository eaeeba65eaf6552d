//! Searches a batch of boards. Each board starts from an empty table, so that its result does not
//! depend on the boards before it.

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray3};
use pyo3::prelude::*;
use reversi::{Choice, Engine, Game, Level, Limits, Score, Settings, Stop};

use crate::batch::Batch;
use crate::boards::{ACTIONS, action_of, positions};

/// The mebibytes that the solver's tables share, as in `reversi solve`.
const SOLVER_HASH: usize = 512;

pub fn until(stop: &Stop) -> Limits {
    let mut limits = Limits::default();
    limits.stop = stop.clone();
    limits
}

/// Settings whose results do not depend on the machine.
pub fn single_threaded() -> Settings {
    let mut settings = Settings::default();
    settings.threads = 1;
    settings
}

pub fn score_of(choice: &Choice) -> f32 {
    // Adding zero turns -0 into 0.
    choice.score.map_or(f32::NAN, Score::value) + 0.0
}

#[pyfunction]
pub fn solve<'py>(
    boards: PyReadonlyArray3<'py, i8>,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyArray1<i32>>> {
    let (py, positions) = (boards.py(), positions(&boards)?);
    let batch = Batch {
        py,
        threads,
        progress,
    };
    // An exact score is the same on any number of threads, so a few boards can share them all.
    let engines = batch.threads().min(positions.len()).max(1);
    let mut settings = Settings::default();
    settings.threads = batch.threads() / engines;
    settings.hash = settings.hash.max(SOLVER_HASH / engines);
    let mut scores = vec![0; positions.len()];
    batch.run(
        positions.iter().zip(&mut scores),
        || Engine::new(Level::Max, settings.clone()),
        |engine, (&position, score), stop| {
            engine.set_game(Game::from_position(position));
            // It fails only when the game is over.
            *score = engine
                .solve(stop)
                .map_or(position.margin(), |best| score_of(&best) as i32);
        },
    )?;
    Ok(PyArray1::from_vec(py, scores))
}

#[pyfunction]
pub fn score_moves<'py>(
    boards: PyReadonlyArray3<'py, i8>,
    level: u8,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let (py, positions) = (boards.py(), positions(&boards)?);
    let mut scores = vec![[f32::NAN; ACTIONS]; positions.len()];
    Batch {
        py,
        threads,
        progress,
    }
    .run(
        positions.iter().zip(&mut scores),
        || Engine::new(Level::Trained(level), single_threaded()),
        |engine, (&position, scores), stop| {
            engine.set_game(Game::from_position(position));
            for choice in engine
                .hint(usize::MAX, &until(stop), &mut |_| {})
                .unwrap_or_default()
            {
                scores[action_of(choice.mv)] = score_of(&choice);
            }
        },
    )?;
    PyArray1::from_vec(py, scores.into_flattened()).reshape([positions.len(), ACTIONS])
}
