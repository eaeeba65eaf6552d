//! Converts arguments. An array of the right type is taken as it is, which matters in a call for
//! one board. Anything else goes to `reversi_engine._arguments`, which converts it or says what is wrong.

use numpy::{PyArray1, PyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyList};
use reversi::{Level, Position};

use crate::boards::{position_at, rows};
use crate::value_error;

pub type Boards<'py> = Bound<'py, PyArray3<i8>>;

fn checks(py: Python) -> PyResult<Bound<PyModule>> {
    py.import("reversi_engine._arguments")
}

pub fn as_boards<'py>(value: &Bound<'py, PyAny>) -> PyResult<Boards<'py>> {
    match value.cast::<PyArray3<i8>>() {
        Ok(array) if array.is_c_contiguous() && array.shape()[1..] == [8, 8] => Ok(array.clone()),
        _ => Ok((checks(value.py())?.call_method1("as_boards", (value,))?).cast_into()?),
    }
}

/// Reads one board of shape (8, 8), with Black to move.
pub fn as_position(value: &Bound<PyAny>) -> PyResult<Position> {
    let batch = checks(value.py())?.call_method1("as_batch_of_one", (value,))?;
    position_at(rows(&batch.extract()?)?, 0)
}

pub fn as_actions<'py>(
    value: &Bound<'py, PyAny>,
    count: usize,
) -> PyResult<Bound<'py, PyArray1<i64>>> {
    let py = value.py();
    if let Ok(array) = value.cast::<PyArray1<i64>>()
        && array.len() == count
        && array.is_c_contiguous()
        && array.is_aligned()
    {
        return Ok(array.clone());
    }
    let integer = |item: Bound<PyAny>| item.cast_exact::<PyInt>().ok()?.extract().ok();
    if let Ok(list) = value.cast::<PyList>()
        && list.len() == count
        && let Some(actions) = list.iter().map(integer).collect::<Option<Vec<i64>>>()
    {
        return Ok(PyArray1::from_slice(py, &actions));
    }
    Ok((checks(py)?.call_method1("as_actions", (value, count))?).cast_into()?)
}

/// `None` is one thread for each core.
pub fn as_threads(value: Option<&Bound<PyAny>>) -> PyResult<Option<usize>> {
    let check = |it: &Bound<PyAny>| {
        checks(it.py())?
            .call_method1("as_threads", (it,))?
            .extract()
    };
    value.map(check).transpose()
}

/// Reads a level from its number or its name.
pub fn as_level(value: &Bound<PyAny>) -> PyResult<Level> {
    let is_number = value.extract::<i64>().is_ok() && !value.is_instance_of::<PyBool>();
    if !is_number && value.extract::<String>().is_err() {
        let message = format!("a level is a number or a name, not {}", value.repr()?);
        return Err(PyTypeError::new_err(message));
    }
    value.to_string().parse().map_err(value_error)
}

/// The level's name as the library spells it.
#[pyfunction]
pub fn level_name(level: &Bound<PyAny>) -> PyResult<String> {
    Ok(as_level(level)?.to_string())
}
