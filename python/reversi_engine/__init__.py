"""Reversi (Othello) for people who train and test agents.

A batch of boards is an int8 array of shape (N, 8, 8): 1 for the side to move, -1 for the opponent and 0 for an empty
square, with [0, 0] as a1 and [0, 7] as h1. An action is 8 * row + column, or 64 for a pass. Scores are in discs, for
the side to move.

The batch functions release the GIL, use every core unless `threads` says otherwise, and stop on Ctrl-C. Their results
depend only on their inputs and their seed. `progress=True` shows a line on stderr, and a function in its place is
called with the work that is done and the total.
"""

from ._agents import agent
from ._boards import PASS, Board, score_moves, solve, start, transform
from ._contests import MatchResult, Rating, match, rate
from ._data import Positions, read_positions, self_play
from ._native import VERSION, Engine, Game, legal, result, step

__version__ = VERSION

__all__ = [
    "PASS",
    "Board",
    "Engine",
    "Game",
    "MatchResult",
    "Positions",
    "Rating",
    "agent",
    "legal",
    "match",
    "rate",
    "read_positions",
    "result",
    "score_moves",
    "self_play",
    "solve",
    "start",
    "step",
    "transform",
]
