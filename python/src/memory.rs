//! Allocations that raise `MemoryError`. Rust's usual ones abort the interpreter when they fail.

use std::collections::TryReserveError;

use numpy::ndarray::Dimension;
use numpy::{Element, PyArray};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// The bytes that must be left after a large allocation, for the weights, the threads and a
/// transposition table of the default size.
const MARGIN: usize = 128 << 20;
/// An array of fewer bytes than this hardly changes what is left.
const LARGE: usize = 1 << 20;

pub fn memory_error(cause: TryReserveError) -> PyErr {
    PyMemoryError::new_err(cause.to_string())
}

/// Checks that this many more bytes could be allocated, with a margin left over.
pub fn check_room(bytes: usize) -> PyResult<()> {
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(bytes + MARGIN);
    std::hint::black_box(probe);
    reserved.map_err(memory_error)
}

pub fn zeros<T: Element, D: Dimension>(py: Python, shape: D) -> PyResult<Bound<PyArray<T, D>>> {
    let bytes = shape.size() * size_of::<T>();
    if bytes < LARGE {
        return Ok(PyArray::zeros(py, shape, false));
    }
    let arguments = (shape.slice(), numpy::dtype::<T>(py));
    let array = py.import("numpy")?.call_method1("zeros", arguments)?;
    check_room(0)?;
    Ok(array.cast_into()?)
}
