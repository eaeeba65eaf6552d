"""The levels as agents."""

import random
import secrets

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_seed, as_threads


class LevelAgent:
    """A level that chooses an action for each board of a batch. `agent` makes one."""

    def __init__(self, level: int | str, seed: int | None, threads: int | None) -> None:
        self.__name__ = _native.level_name(level)
        self._threads = as_threads(threads)
        # Without a seed it keeps no state, so that forked workers do not all play the same games.
        self._seeds = None if seed is None else random.Random(as_seed(seed))

    def __call__(self, boards: ArrayLike, mask: ArrayLike | None = None, histories: object = None) -> NDArray[np.int64]:
        if mask is not None and not np.array_equal(mask, _native.legal(boards)):
            raise ValueError("a level chooses among all the legal actions, so the mask must be legal(boards)")
        seed = secrets.randbits(64) if self._seeds is None else self._seeds.getrandbits(64)
        return _native.choose(boards, self.__name__, seed, self._threads)

    def __repr__(self) -> str:
        return f"agent({self.__name__!r})"

    @property
    def is_seeded(self) -> bool:
        return self._seeds is not None


def agent(level: int | str, seed: int | None = None, *, threads: int | None = None) -> LevelAgent:
    """Returns a level, such as 4, "hard" or "skill-5", as a function `agent(boards, mask)` that gives the actions.

    The action is a pass where that is forced or the game is over. With a seed, the same calls give the same actions.
    """
    return LevelAgent(level, seed, threads)
