"""The rules and the searches, on batches of boards."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Progress, as_actions, as_boards, as_integer, as_threads, reporting

PASS = 64
"""The action that stands for a pass."""


def start(count: int = 1) -> NDArray[np.int8]:
    """Returns a batch of starting positions, of shape (count, 8, 8)."""
    return np.repeat(_native.Game().board[None], as_integer("count", count, 0, 2**40), axis=0)


def legal(boards: ArrayLike, *, threads: int | None = None) -> NDArray[np.bool_]:
    """Returns a mask of shape (N, 65) of the legal actions. A finished game's row is all False."""
    return _native.legal(as_boards(boards), as_threads(threads))


def step(boards: ArrayLike, actions: ArrayLike, *, threads: int | None = None) -> NDArray[np.int8]:
    """Plays one action on each board, and returns new boards as the next side sees them.

    A finished game is left as it is, whatever its action. Any other illegal action is a ValueError.
    """
    batch = as_boards(boards)
    return _native.step(batch, as_actions(actions, len(batch)), as_threads(threads))


def solve(boards: ArrayLike, *, threads: int | None = None, progress: Progress = False) -> NDArray[np.int32]:
    """Returns the final lead in discs of the side to move under perfect play, of shape (N,).

    Twenty empty squares take some hundredths of a second, and each one more takes two to three times as long.
    """
    batch, threads = as_boards(boards), as_threads(threads)
    with reporting(progress, "boards") as report:
        return _native.solve(batch, threads, report)


def score_moves(
    boards: ArrayLike, level: int = 8, *, threads: int | None = None, progress: Progress = False
) -> NDArray[np.float32]:
    """Returns the score of every action, of shape (N, 65), with NaN where it is illegal.

    `level` is the depth of the search, from 1 to 60. Near the end of the game the scores are exact.
    """
    batch, level, threads = as_boards(boards), as_integer("level", level, 1, 60), as_threads(threads)
    with reporting(progress, "boards") as report:
        return _native.score_moves(batch, level, threads, report)


class Board:
    """One board of shape (8, 8), which prints as a diagram and shows as a picture in a notebook.

    `turn` is the colour to draw the side to move in, "black" or "white".
    """

    def __init__(self, board: ArrayLike, turn: str = "black") -> None:
        if np.shape(board) != (8, 8):
            raise ValueError(f"a board must have the shape (8, 8), not {np.shape(board)}")
        self._text, self._svg = _native.picture(as_boards(np.asarray(board)[None]), turn)

    def __repr__(self) -> str:
        return self._text

    def _repr_svg_(self) -> str:
        return self._svg
