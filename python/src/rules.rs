//! The rules on a batch of boards. These functions are exported as they are, since a wrapper in
//! Python would take longer than they do on one board. The comments on them are their docstrings.

use std::collections::HashMap;

use numpy::ndarray::{ArrayView, Dimension, Ix1, Ix2, Ix3};
use numpy::{
    Element, PyArray, PyArray1, PyArray2, PyArrayMethods, PyUntypedArrayMethods, ToPyArray,
};
use pyo3::prelude::*;
use reversi::{Batch, Move, Position, Square, Symmetry};

use crate::arguments::{Boards, as_actions, as_boards, as_threads};
use crate::boards::{ACTIONS, Cells, PASS, action_of, encode, play, position_at, row_error, rows};
use crate::memory::{memory_error, zeros};
use crate::watch::Watch;

/// Up to this many boards, copying them costs less than borrowing them and releasing the GIL.
const FEW: usize = 256;
/// The rules take so little time that a thread is only worth starting for this many boards.
const CHUNK: usize = 8192;

/// Makes an array with a row of `N` items for each board. Of several errors, it reports the first row's.
fn map_rows<'py, T: Element + Copy + Default, D: Dimension, const N: usize>(
    boards: &Boards<'py>,
    shape: D,
    threads: Option<usize>,
    row_for: impl Fn(usize, Position) -> Result<[T; N], String> + Sync,
) -> PyResult<Bound<'py, PyArray<T, D>>> {
    let (py, count) = (boards.py(), shape[0]);
    let fill = |boards: &[Cells], first: usize, output: &mut [[T; N]]| {
        for (row, out) in (first..).zip(output) {
            *out = row_for(row, position_at(boards, row)?).map_err(|it| row_error(row, &it))?;
        }
        PyResult::Ok(())
    };
    if count <= FEW {
        let mut output = vec![[T::default(); N]; count];
        fill(boards.to_vec()?.as_chunks().0, 0, &mut output)?;
        let view = ArrayView::from_shape(shape, output.as_flattened());
        return Ok(view.expect("each row has N items").to_pyarray(py));
    }
    let (array, boards) = (zeros(py, shape)?, boards.try_readonly()?);
    let (mut output, boards) = (array.readwrite(), rows(&boards)?);
    let chunks = output.as_slice_mut()?.as_chunks_mut().0.chunks_mut(CHUNK);
    let threads = threads.or((count <= CHUNK).then_some(1));
    let threads = threads.unwrap_or_else(Batch::default_threads);
    let work = |(chunk, output)| fill(boards, chunk * CHUNK, output);
    Watch::run(py, None, 0, |watch| {
        Batch::map(threads, chunks.enumerate(), &watch.stop, work, |filled| {
            filled
        })
    })?;
    Ok(array)
}

/// Returns a mask of shape (N, 65) of the legal actions. A finished game's row is all False.
#[pyfunction]
#[pyo3(signature = (boards, *, threads = None))]
pub fn legal<'py>(
    boards: &Bound<'py, PyAny>,
    threads: Option<&Bound<PyAny>>,
) -> PyResult<Bound<'py, PyArray2<bool>>> {
    let boards = as_boards(boards)?;
    let shape = Ix2(boards.shape()[0], ACTIONS);
    map_rows(&boards, shape, as_threads(threads)?, |_, position| {
        let (moves, mut mask) = (position.legal_moves(), [false; ACTIONS]);
        moves.iter().for_each(|square| mask[square.index()] = true);
        mask[PASS] = moves.is_empty() && position.must_pass();
        Ok(mask)
    })
}

/// Plays one action on each board, and returns new boards as the next side sees them.
///
/// An action may also be text, such as "f5". A finished game is left as it is, whatever its action.
/// Any other illegal action is a ValueError.
#[pyfunction]
#[pyo3(signature = (boards, actions, *, threads = None))]
pub fn step<'py>(
    boards: &Bound<'py, PyAny>,
    actions: &Bound<PyAny>,
    threads: Option<&Bound<PyAny>>,
) -> PyResult<Boards<'py>> {
    let (boards, threads) = (as_boards(boards)?, as_threads(threads)?);
    let count = boards.shape()[0];
    let step_with = |actions: &[i64]| {
        map_rows(
            &boards,
            Ix3(count, 8, 8),
            threads,
            |row, position| match play(position, actions[row]) {
                Err(_) if position.is_over() => Ok(encode(position)),
                played => played.map(encode),
            },
        )
    };
    match as_actions(actions, count)? {
        actions if count <= FEW => step_with(&actions.to_vec()?),
        actions => step_with(actions.try_readonly()?.as_slice()?),
    }
}

type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// Returns `done, margin`, each of shape (N,): whether the game is over, and then the final lead in
/// discs of the side to move. The margin of a game that goes on is 0.
#[pyfunction]
#[pyo3(signature = (boards, *, threads = None))]
pub fn result<'py>(
    boards: &Bound<'py, PyAny>,
    threads: Option<&Bound<PyAny>>,
) -> PyResult<(Column<'py, bool>, Column<'py, i32>)> {
    let (boards, threads) = (as_boards(boards)?, as_threads(threads)?);
    let shape = Ix1(boards.shape()[0]);
    let margin = |it: Position| if it.is_over() { it.margin() } else { 0 };
    Ok((
        map_rows(&boards, shape, threads, |_, it| Ok([it.is_over()]))?,
        map_rows(&boards, shape, threads, |_, it| Ok([margin(it)]))?,
    ))
}

/// For each of the eight symmetries, the action that each action becomes.
#[pyfunction]
pub fn action_images() -> Vec<Vec<usize>> {
    let moves = || Square::all().map(Move::from).chain([Move::Pass]);
    let images = |symmetry| {
        moves()
            .map(|mv| action_of(mv.transformed(symmetry)))
            .collect()
    };
    Symmetry::ALL.map(images).into()
}

/// For each board, the first row that holds it or one of its mirror images.
#[pyfunction]
pub fn first_equal_rows<'py>(boards: &Bound<'py, PyAny>) -> PyResult<Column<'py, i64>> {
    let (py, boards) = (boards.py(), as_boards(boards)?.try_into_readonly()?);
    let (boards, mut first_rows) = (rows(&boards)?, HashMap::new());
    first_rows.try_reserve(boards.len()).map_err(memory_error)?;
    let array = zeros(py, Ix1(boards.len()))?;
    let mut output = array.readwrite();
    let output = output.as_slice_mut()?;
    py.detach(|| {
        for (row, first) in output.iter_mut().enumerate() {
            let (canonical, _) = position_at(boards, row)?.canonical();
            *first = *first_rows.entry(canonical).or_insert(row as i64);
        }
        PyResult::Ok(())
    })?;
    Ok(array)
}
