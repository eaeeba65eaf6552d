"""Checks the arguments of the public functions, and converts them to what the native module takes."""

import operator
import secrets
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Callback = Callable[[int, int], object]
Progress = bool | Callback


def as_integer(name: str, value: SupportsIndex, low: int, high: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    number = operator.index(value)
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {number}")
    return number


def as_threads(threads: int | None) -> int | None:
    return None if threads is None else as_integer("threads", threads, 1, _native.MAX_THREADS)


def as_seed(seed: int | None) -> int:
    return secrets.randbelow(10**9) if seed is None else as_integer("seed", seed, 0, 2**64 - 1)


def _as_rows(name: str, values: ArrayLike, row_shape: tuple[int, ...]) -> NDArray[Any]:
    """Returns an array of integers whose rows have this shape."""
    shape = str(("N", *row_shape)).replace("'", "")
    try:
        array = np.asarray(values)
    except ValueError as error:
        rows = enumerate(values) if isinstance(values, Sequence) else ()
        odd = next((row for row, value in rows if np.shape(np.array(value, dtype=object)) != row_shape), None)
        raise ValueError(f"{name} must have the shape {shape}, and row {odd} does not fit it") from error
    if array.ndim == 0 or array.shape[1:] != row_shape:
        advice = "; add an axis to make a batch of one" if array.shape == row_shape else ""
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}{advice}")
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, but row 0 is of type {array.dtype}; convert it with astype")
    return array


def as_boards(boards: ArrayLike) -> NDArray[np.int8]:
    array = _as_rows("boards", boards, (8, 8))
    # The cast could turn a wrong value into a right one, such as 255 into -1.
    if array.dtype != np.int8 and array.size and (array.min() < -1 or array.max() > 1):
        place = tuple(np.argwhere((array.astype(float) < -1) | (array > 1))[0])
        raise ValueError(f"row {place[0]}: a square holds {array[place]}, and not 1, -1 or 0")
    return np.ascontiguousarray(array, dtype=np.int8)


def as_batch_of_one(board: ArrayLike) -> NDArray[np.int8]:
    if isinstance(board, str):
        raise TypeError(f"expected a Game or a board array, not the text {board!r}; pass Game(text)")
    if np.shape(board) != (8, 8):
        raise ValueError(f"a board must have the shape (8, 8), not {np.shape(board)}")
    return as_boards(np.asarray(board)[None])


def _as_action(row: int, action: Any) -> Any:
    try:
        return _native.action_named(action) if isinstance(action, str) else action
    except ValueError as error:
        raise ValueError(f"row {row}: {error}") from None


def as_actions(actions: Any, count: int, name: str = "actions") -> NDArray[np.int64]:
    if isinstance(actions, list | tuple) or (isinstance(actions, np.ndarray) and actions.dtype.kind == "U"):
        actions = [_as_action(row, action) for row, action in enumerate(actions)]
    array = _as_rows(name, actions, ())
    if len(array) != count:
        raise ValueError(f"there are {count} boards, but {len(array)} {name}")
    return np.require(array, np.int64, ["C_CONTIGUOUS", "ALIGNED"])


@contextmanager
def reporting(progress: Progress, unit: str) -> Iterator[Callback | None]:
    """Gives the function to call with the work that is done and the total, which is 0 if it is not known."""
    if callable(progress) or not progress:
        yield progress or None
        return
    shown = ""

    def show(done: int, total: int) -> None:
        nonlocal shown
        text = f"{done} of {total} {unit}" if total else f"{done} {unit}"
        if text != shown:
            shown = text
            print(f"\r{text}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print(file=sys.stderr)
