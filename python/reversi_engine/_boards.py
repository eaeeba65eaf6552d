"""The rules and the searches, on batches of boards."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Progress, as_integer, as_threads, reporting

PASS = 64
"""The action that stands for a pass."""
_START = _native.Game().board[None]
# For each symmetry, where each action goes to, and where it comes from.
_IMAGES = np.array(_native.action_images(), np.uint8)
_SOURCES = _IMAGES.argsort(axis=1).astype(np.uint8)


def start(count: int = 1) -> NDArray[np.int8]:
    """Returns a batch of starting positions, of shape (count, 8, 8)."""
    return _START.repeat(as_integer("count", count, 0, 2**40), axis=0)


def transform(values: ArrayLike, k: ArrayLike) -> NDArray[Any]:
    """Applies one of the eight symmetries to boards, actions, or rows of 65 values such as masks and scores.

    `k` is from 0 to 7, or an array with such a number for each row. 0 changes nothing, 1 swaps left and right, 2 swaps
    top and bottom, 3 is a half turn, 4 and 7 mirror in the two diagonals, and 5 and 6 are quarter turns to the left
    and right. Those last two undo each other, and each of the others undoes itself. A pass and -1 stay as they are.
    """
    array, symmetry = np.asarray(values), np.asarray(k)
    if symmetry.dtype.kind not in "iu":
        raise TypeError(f"k must be an integer, or one for each row, not {k!r}")
    if symmetry.size and not 0 <= symmetry.min() <= symmetry.max() <= 7:
        raise ValueError(f"k must be from 0 to 7, not {symmetry[(symmetry < 0) | (symmetry > 7)][0]}")
    are_actions = array.ndim <= 1 and (array.dtype.kind in "iu" or not array.size)
    are_boards = array.shape[-2:] == (8, 8)
    if not (are_actions or are_boards or array.shape[-1:] == (65,)):
        raise ValueError(
            f"expected boards of shape (N, 8, 8), masks of shape (N, 65) or integer actions of shape (N,), "
            f"not {array.dtype} of shape {array.shape}"
        )
    rows = array.reshape(*array.shape[:-2], 64) if are_boards else array
    if symmetry.ndim and (symmetry.shape != rows.shape[:1] or (rows.ndim == 1 and not are_actions)):
        raise ValueError(f"k must be one number, or one for each row, not of shape {symmetry.shape}")
    if are_actions:
        return _transform_actions(array, symmetry)
    sources = _SOURCES[symmetry, : rows.shape[-1]]
    if symmetry.ndim == 0:
        return rows.take(sources, axis=-1).reshape(array.shape)
    sources = np.expand_dims(sources, tuple(range(1, rows.ndim - 1)))
    return np.take_along_axis(rows, sources, axis=-1).reshape(array.shape)


def _transform_actions(actions: NDArray[Any], symmetry: NDArray[Any]) -> NDArray[Any]:
    numbers = actions.astype(np.int64)
    if wrong := np.flatnonzero((numbers < -1) | (numbers > PASS))[:1].tolist():
        raise ValueError(f"row {wrong[0]}: the action {numbers.flat[wrong[0]]} is not from 0 to {PASS}")
    return np.where(numbers < 0, numbers, _IMAGES[symmetry, numbers]).astype(actions.dtype)


def solve(boards: ArrayLike, *, threads: int | None = None, progress: Progress = False) -> NDArray[np.int32]:
    """Returns the final lead in discs of the side to move under perfect play, of shape (N,).

    Twenty empty squares take some hundredths of a second, and each one more takes two to three times as long.
    """
    with reporting(progress, "boards") as report:
        return _native.solve(boards, as_threads(threads), report)


def score_moves(
    boards: ArrayLike, level: int = 8, *, threads: int | None = None, progress: Progress = False
) -> NDArray[np.float32]:
    """Returns the score of every action, of shape (N, 65), with NaN where it is illegal.

    `level` is the depth of the search, from 1 to 60. Near the end of the game the scores are exact.
    """
    level, threads = as_integer("level", level, 1, 60), as_threads(threads)
    with reporting(progress, "boards") as report:
        return _native.score_moves(boards, level, threads, report)


class Board:
    """One board of shape (8, 8), which prints as a diagram and shows as a picture in a notebook.

    `turn` is the colour to draw the side to move in, "black" or "white".
    """

    def __init__(self, board: ArrayLike, turn: str = "black") -> None:
        self._text, self._svg = _native.picture(board, turn)

    def __repr__(self) -> str:
        return self._text

    def _repr_svg_(self) -> str:
        return self._svg
