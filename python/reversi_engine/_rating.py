"""Rates an agent on the scale of `reversi rate`."""

from collections.abc import Callable
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from . import _native
from ._arguments import Progress, as_actions, as_integer, as_seed, as_threads, reporting

MAX_GAMES = 1_000_000


@dataclass(frozen=True)
class Rating:
    """An Elo rating on the scale on which a random player is 0."""

    elo: int
    """The estimate. Far beyond an end of the scale it is only a bound, and equals `low` or `high`."""
    low: int | None
    """The lower end of the 95% interval, or None for an agent far weaker than random play."""
    high: int | None
    """The upper end, or None for an agent far stronger than the top rung."""
    games: int
    nearest: str | None
    """The level whose rating is nearest, or None for a bound."""
    scale: int
    """The version of the scale."""
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


def rate(
    agent: Callable[..., ArrayLike],
    *,
    games: int | None = None,
    seed: int | None = None,
    history: bool = False,
    threads: int | None = None,
    progress: Progress = False,
) -> Rating:
    """Rates `agent(boards, mask)`, which returns a legal action for each board.

    Up to 32 games run side by side, and the agent is called on the calling thread with all the boards on which it is
    to move. It is never asked to pass. With `history`, it gets a third argument: for each board, the list of actions
    that led to it from the start. Without `games`, play goes on until the interval is within 60 Elo either way.
    """
    if not callable(agent):
        raise TypeError(f"agent must be a function of the boards and the mask, not {agent!r}")
    wanted = None if games is None else as_integer("games", games, 1, MAX_GAMES)
    run = _native.RatingRun(as_seed(seed), wanted, as_threads(threads))
    with reporting(progress, "games") as report:
        while True:
            boards = run.next_boards()
            if report:
                report(Rating(*run.rating()).games, wanted or 0)
            if boards is None:
                return Rating(*run.rating())
            count, histories = len(boards), [run.histories()] if history else []
            actions = agent(boards, _native.legal(boards, 1), *histories)
            run.play(as_actions(actions, count, "actions from the agent"))
