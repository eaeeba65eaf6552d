"""A bot that takes a corner when it can. Rate it with `reversi rate bot:starter.py`."""

import random
import sys

CORNERS = {"a1", "h1", "a8", "h8"}


def choose(board: str, side: str, milliseconds: int, moves: list[str]) -> str:
    """Picks one of the legal moves. board[0] is a1, board[7] is h1, and each is X, O or -."""
    corners = [move for move in moves if move in CORNERS]
    return random.choice(corners or moves)


for line in sys.stdin:
    board, side, milliseconds, *moves = line.split()
    # Without the flush, the answer would wait in a buffer and never arrive.
    print(choose(board, side, int(milliseconds), moves), flush=True)
