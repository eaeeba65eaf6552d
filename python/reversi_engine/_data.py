"""Data sets of positions, from the engine's own games or from files."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Progress, as_integer, as_seed, as_threads, reporting

StrPath = str | os.PathLike[str]
MAX_GAMES = 10_000_000


@dataclass(frozen=True, eq=False)
class Positions:
    """Arrays with a row for each position, game by game and in the order of play. A forced pass has a row too.

    `data["boards"]` is `data.boards`, so `np.savez("data.npz", **data)` saves them all. Any other index picks rows
    as it would of an array, and gives `Positions`: `data[:10]`, `data[data.game < 3]`.
    """

    boards: NDArray[np.int8]
    """Of shape (N, 8, 8)."""
    actions: NDArray[np.int64]
    """The action that was played, or -1 if none is known."""
    scores: NDArray[np.float32]
    """The position's score for the side to move, or NaN if none is known."""
    outcomes: NDArray[np.float32]
    """The final lead in discs of the side to move, or NaN if the game was forfeited or has no result."""
    game: NDArray[np.int64]
    """The number of the position's game, from 0."""
    random: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(0, bool))
    """True where `self_play` picked the action at random, so that it is no example of good play."""

    def __post_init__(self) -> None:
        if not len(self.random):
            object.__setattr__(self, "random", np.zeros(len(self), bool))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Data sets that were pickled without `random` get its default."""
        vars(self).update(vars(Positions(**state)))

    def __len__(self) -> int:
        return len(self.boards)

    def keys(self) -> list[str]:
        """The names of the arrays."""
        return [it.name for it in fields(self)]

    @overload
    def __getitem__(self, index: str) -> NDArray[Any]: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, index: slice | ArrayLike) -> "Positions": ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, str):
            return vars(self)[index]
        rows: Any = [index] if isinstance(index, int | np.integer) else index
        if self.game[rows].ndim != 1:
            raise IndexError("rows are picked by a number, a slice, a mask or a list of numbers")
        return Positions(**{name: array[rows] for name, array in vars(self).items()})

    def __iter__(self) -> Any:
        return iter(self.keys())

    def split(self, fraction: float = 0.1, seed: int | None = None) -> tuple["Positions", "Positions"]:
        """Returns `train, test`, with no position in both under any symmetry.

        It holds out whole games, since a game's positions are alike, until `test` has about `fraction` of the rows. A
        position that also occurs in a training game, as most early ones do, goes to `train`.
        """
        if not 0 < fraction < 1:
            raise ValueError(f"fraction must be between 0 and 1, not {fraction}")
        games, game_of_row = np.unique(self.game, return_inverse=True)
        turn = np.random.default_rng(as_seed(seed)).permutation(len(games))[game_of_row]
        # Games are held out in turn, and a position follows when the last game that has it does.
        position = _native.first_equal_rows(self.boards)
        last_turn = np.zeros(len(self), np.int64)
        np.maximum.at(last_turn, position, turn)
        last_turn = last_turn[position]
        sizes = np.cumsum(np.bincount(last_turn))
        misses = np.where((sizes > 0) & (sizes < len(self)), abs(sizes - fraction * len(self)), np.inf)
        if not np.isfinite(misses).any():
            raise ValueError(f"too few different games to split: there are {len(games)}")
        is_test = last_turn <= misses.argmin()
        return self[~is_test], self[is_test]


def self_play(
    games: int,
    level: int = 4,
    seed: int | None = None,
    *,
    random_moves: int = 10,
    threads: int | None = None,
    progress: Progress = False,
) -> Positions:
    """Has the engine play itself at a level from 1 to 60, and returns about 60 positions for each game.

    The first `random_moves` of each game are random, which makes the games differ, and `random` marks them. Every
    position is scored by the level's search. A seed always gives the same games, and asking for more only adds to
    them.
    """
    arguments = (
        as_integer("games", games, 0, MAX_GAMES),
        as_integer("level", level, 1, 60),
        as_seed(seed),
        as_integer("random_moves", random_moves, 0, 60),
        as_threads(threads),
    )
    with reporting(progress, "games") as report:
        return Positions(*_native.self_play(*arguments, report))


def _as_range(name: str, value: int | tuple[int, int], high: int) -> tuple[int, int]:
    ends = value if isinstance(value, tuple | list) else (value, value)
    if len(ends) != 2:
        raise ValueError(f"{name} must be a number, or a pair of the first and the last")
    first = as_integer(name, ends[0], 0, high)
    return first, as_integer(f"the end of {name}", ends[1], first, high)


def read_positions(
    path: StrPath | Iterable[StrPath],
    *,
    player: str | None = None,
    color: str | None = None,
    years: int | tuple[int, int] | None = None,
    reaches: str | None = None,
    empties: int | tuple[int, int] = (0, 64),
    unique: bool = False,
    encoding: str | None = None,
    skip_errors: bool = False,
) -> Positions:
    """Reads the positions of one file or several, in any format that `reversi convert` reads, or of a match's folder.

    `player`, `color`, `years` and `reaches` select games, and `empties` and `unique` select positions, as the flags of
    `reversi convert --positions` do. A range is a pair that includes both ends. A bad game is a ValueError that names
    its place, or a warning with `skip_errors`. Only positions from OBF files have scores.
    """
    paths = [Path(it) for it in ([path] if isinstance(path, str | os.PathLike) else path)]
    files = [it / "games.jsonl" if it.is_dir() else it for it in paths]
    for file in files:
        file.stat()
    if color is not None and player is None:
        raise ValueError("color needs a player")
    options = {
        "player": player,
        "color": color,
        "years": None if years is None else _as_range("years", years, 9999),
        "reaches": reaches,
        "empties": _as_range("empties", empties, 64),
        "unique": unique,
        "encoding": encoding,
        "skip_errors": skip_errors,
    }
    arrays, messages = _native.read_positions(files, options)
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return Positions(*arrays)
