//! The native half of the Python package. `reversi_engine` checks the types and shapes of its
//! arguments, and this module checks their values and calls the library.

mod batch;
mod boards;
mod data;
mod game;
mod picture;
mod rating;
mod search;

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
        boards::{legal, step},
        data::{read_positions, self_play},
        game::{Engine, Game},
        picture::picture,
        rating::RatingRun,
        run_command,
        search::{score_moves, solve},
    };
}
