//! The native half of the Python package. `reversi_engine` checks the types and shapes of its
//! arguments, and this module checks their values and calls the library.

mod arguments;
mod boards;
mod contests;
mod data;
mod engine;
mod game;
mod memory;
mod picture;
mod rules;
mod search;
mod watch;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Runs the `reversi` command, and returns its exit code.
#[pyfunction]
fn run_command(py: Python, program: PathBuf, args: Vec<OsString>) -> u8 {
    let code = py.detach(|| reversi::run_command_line(&program, args));
    (0..=u8::MAX)
        .find(|&number| ExitCode::from(number) == code)
        .unwrap_or(1)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arguments::level_name,
        boards::action_named,
        contests::{duel, rate},
        data::{read_positions, self_play},
        engine::Engine,
        game::Game,
        picture::picture,
        rules::{action_images, first_equal_rows, legal, result, step},
        run_command,
        search::{choose, score_moves, solve},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_THREADS: usize = reversi::Settings::MAX_THREADS;
    #[pymodule_export]
    const MAX_GAMES: u64 = reversi::Rater::MAX_GAMES;
    #[pymodule_export]
    const RATING_BATCH: u64 = reversi::Rater::BATCH_GAMES;
}
