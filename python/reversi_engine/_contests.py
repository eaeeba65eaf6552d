"""Rates an agent on the scale of `reversi rate`, and plays matches between agents."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._agents import LevelAgent
from ._arguments import Progress, as_actions, as_integer, as_seed, as_threads, reporting

Player = Callable[..., ArrayLike] | int | str
MAX_BATCH = 65_536


@dataclass(frozen=True)
class Rating:
    """An Elo rating on the scale on which a random player is 0."""

    elo: int | None
    """The estimate, or None if the games give only a bound, which is then in `low` or `high`."""
    low: int | None
    """The lower end of the 95% interval, or None if the games give only an upper bound."""
    high: int | None
    """The upper end, or None if the games give only a lower bound."""
    games: int
    nearest: str | None
    """The level whose rating is nearest, or None for a bound."""
    scale: int
    """The version of the scale."""
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class MatchResult:
    """The result of a match, as its first player sees it. It prints as the summary of `reversi match` does."""

    wins: int
    draws: int
    losses: int
    elo: float | None
    """The first player's lead in Elo, or None if one side took every point."""
    low: float | None
    """The lower end of the lead's 95% interval, or None if the games are too few or too alike to give one."""
    high: float | None
    """The upper end, or None likewise."""
    los: float | None
    """The likelihood of superiority: the chance that the first player is the stronger one."""
    mean_margin: float | None
    """The first player's mean lead in discs."""
    games: int
    seed: int
    """The seed that repeats the match."""
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text.rstrip()


def _as_player(player: Player, role: str, history: bool) -> object:
    """Returns a level's name, or an agent in the form in which the native module calls it."""
    if isinstance(player, LevelAgent) and not player.is_seeded:
        # The level then takes its seeds from the games, so that their seed repeats them.
        return player.__name__
    if isinstance(player, int | str | np.integer):
        return _native.level_name(player)
    if not callable(player):
        raise TypeError(f"{role} must be a level, or a function of the boards and the mask, not {player!r}")
    name = str(getattr(player, "__name__", role))

    def ask(boards: NDArray[np.int8], histories: list[list[int]] | None) -> NDArray[np.int64]:
        count, extra = len(boards), [histories] if history else []
        return as_actions(player(boards, _native.legal(boards), *extra), count, "actions from the agent")

    return name if name.isidentifier() or isinstance(player, LevelAgent) else role, ask, bool(history)


def _as_options(games: int | None, seed: int, batch: int, threads: int | None) -> dict[str, int | None]:
    return {
        "games": games,
        "seed": seed,
        "batch": as_integer("batch", batch, 1, MAX_BATCH),
        "threads": as_threads(threads),
    }


def rate(
    agent: Player,
    *,
    games: int | None = None,
    seed: int | None = None,
    batch: int = _native.RATING_BATCH,
    history: bool = False,
    threads: int | None = None,
    progress: Progress = False,
) -> Rating:
    """Rates a level, or `agent(boards, mask)`, which returns a legal action for each board.

    Games run side by side, and the agent is called on the calling thread with up to `batch` boards on which it is to
    move. It is never asked to pass. With `history`, it gets a third argument: for each board, the list of actions that
    led to it from the start. Without `games`, play goes on until the interval is within 60 Elo either way.

    The opponents are chosen anew after each batch of games, so a `batch` above the default gives other games.
    """
    player = _as_player(agent, "agent", history)
    wanted = None if games is None else as_integer("games", games, 1, _native.MAX_GAMES)
    options = _as_options(wanted, as_seed(seed), batch, threads)
    with reporting(progress, "games") as report:
        return Rating(*_native.rate(player, options, report))


def match(
    a: Player,
    b: Player,
    games: int = 1000,
    seed: int | None = None,
    *,
    batch: int = 64,
    history: bool | tuple[bool, bool] = False,
    threads: int | None = None,
    progress: Progress = False,
) -> MatchResult:
    """Plays `a` against `b`, and returns the result for `a`. Each is a level, or an agent as in `rate`.

    The games come in pairs from one balanced opening, with the colours swapped. `batch` games run side by side, and
    neither it nor `threads` changes them. `history` is for both agents, or a pair with a value for each.
    """
    histories = history if isinstance(history, tuple | list) else (history, history)
    players = [_as_player(*it) for it in zip((a, b), "ab", histories, strict=True)]
    games, seed = as_integer("games", games, 1, _native.MAX_GAMES), as_seed(seed)
    options = _as_options(games, seed, batch, threads)
    with reporting(progress, "games") as report:
        counts, figures, text = _native.duel(players, options, report)
    return MatchResult(*counts, *figures, games, seed, text)
