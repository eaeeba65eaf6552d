"""Times each function of the installed package at three batch sizes, beside OpenSpiel and rust-reversi.

It needs `pip install open_spiel rust-reversi`. The peers have no batches, so they work through a list of their own
boards, which are made beforehand. Everything runs on one core, unless --all-cores is given.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel  # type: ignore
import reversi_engine as rv
import rust_reversi  # type: ignore[import-not-found, unused-ignore]

SIZES = (1, 100, 100_000)
SOLVED_EMPTIES = 8
# A small batch is timed on this many different boards, and the best of some rounds counts.
SAMPLE = 2000
ROUNDS = 5

Call = Callable[[Any], object]
# A call, and a function that makes its arguments for one round.
Timing = tuple[Call, Callable[[], list[Any]]]


class Boards:
    """The same positions in each package's own form."""

    def __init__(self, data: rv.Positions, wanted: Any) -> None:
        self.data = data[wanted]
        self.spiel: list[Any] = []
        self.rust: list[Any] = []
        othello, previous = pyspiel.load_game("othello"), -1
        rows = zip(data.game.tolist(), data.actions.tolist(), wanted, strict=True)
        for game, action, is_wanted in rows:
            if game != previous:
                state, board = othello.new_initial_state(), rust_reversi.Board()
                previous = game
            if is_wanted:
                self.spiel.append((state.clone(), action))
                self.rust.append((board.clone(), action))
            state.apply_action(action)
            board.do_pass() if action == rv.PASS else board.do_move(action)


def batches(items: Any, size: int) -> list[Any]:
    """Cuts a list or a data set into batches, and repeats its rows if it has too few."""
    rows = np.arange(max(size, SAMPLE)).reshape(-1, size) % len(items)
    if isinstance(items, list):
        return [[items[row] for row in batch] for batch in rows]
    return [items[batch] for batch in rows]


def nanoseconds(timing: Timing, size: int) -> float:
    """The time for each board or game. A slow function gets fewer rounds."""
    (call, prepare), times, count = timing, list[float](), 0
    while len(times) < ROUNDS and sum(times) < 1:
        arguments = prepare()
        count, started = len(arguments), time.perf_counter()
        for argument in arguments:
            call(argument)
        times.append(time.perf_counter() - started)
    return min(times) / count / size * 1e9


def timings(
    middle: Boards, ending: Boards, size: int
) -> dict[str, tuple[Timing, Timing | None, Timing | None]]:
    """Ours, OpenSpiel's and rust-reversi's way to do each job."""

    def on(items: Any, call: Call) -> Timing:
        cut = batches(items, size)
        return call, lambda: cut

    def ours(call: Call, boards: Boards = middle) -> Timing:
        return on(boards.data, call)

    def spiel(call: Call) -> Timing:
        return on(middle.spiel, call)

    def rust(call: Call, boards: Boards = middle) -> Timing:
        return on(boards.rust, call)

    def on_copies(items: list[Any], copy: Call, call: Call) -> Timing:
        cut = batches(items, size)
        return call, lambda: [[(copy(it), a) for it, a in batch] for batch in cut]

    def rust_step(batch: list[Any]) -> list[Any]:
        children = []
        for board, action in batch:
            children.append(child := board.clone())
            child.do_move(action)
        return children

    othello, player = pyspiel.load_game("othello"), rv.agent("random")
    discs = rust_reversi.PieceEvaluator()
    one_ply = rust_reversi.AlphaBetaSearch(discs, 0, 1 << 10)
    to_the_end = rust_reversi.AlphaBetaSearch(discs, 2 * SOLVED_EMPTIES, 1 << 10)
    games = list(zip(middle.data.boards, middle.data.actions.tolist(), strict=True))
    return {
        "start": (
            ours(lambda it: rv.start(size)),
            spiel(lambda it: [othello.new_initial_state() for _ in it]),
            rust(lambda it: [rust_reversi.Board() for _ in it]),
        ),
        "legal": (
            ours(lambda it: rv.legal(it.boards)),
            spiel(lambda it: [state.legal_actions_mask() for state, _ in it]),
            rust(lambda it: [board.get_legal_moves_tf() for board, _ in it]),
        ),
        "step": (
            ours(lambda it: rv.step(it.boards, it.actions)),
            spiel(lambda it: [state.child(action) for state, action in it]),
            rust(rust_step),
        ),
        "Game.play": (
            on_copies(games, rv.Game, lambda it: [g.play(a) for g, a in it]),
            on_copies(
                middle.spiel,
                lambda state: state.clone(),
                lambda it: [state.apply_action(a) for state, a in it],
            ),
            on_copies(
                middle.rust,
                lambda board: board.clone(),
                lambda it: [board.do_move(a) for board, a in it],
            ),
        ),
        "result": (
            ours(lambda it: rv.result(it.boards)),
            spiel(lambda it: [(s.is_terminal(), s.returns()) for s, _ in it]),
            rust(lambda it: [(b.is_game_over(), b.diff_piece_num()) for b, _ in it]),
        ),
        "transform": (ours(lambda it: rv.transform(it.boards, 5)), None, None),
        'agent("random")': (
            ours(lambda it: player(it.boards)),
            None,
            rust(lambda it: [board.get_random_move() for board, _ in it]),
        ),
        "score_moves, level 1": (
            ours(lambda it: rv.score_moves(it.boards, 1)),
            None,
            rust(lambda it: [one_ply.get_move(board) for board, _ in it]),
        ),
        f"solve, {SOLVED_EMPTIES} empty squares": (
            ours(lambda it: rv.solve(it.boards), ending),
            None,
            rust(lambda it: [to_the_end.get_move(board) for board, _ in it], ending),
        ),
    }


def game_timings(size: int, folder: Path) -> dict[str, Timing]:
    """The functions that work on whole games, with enough games for about `size` positions."""
    games, file = max(1, size // 60), folder / "games.txt"
    data = rv.self_play(max(2, games), level=1, seed=1)
    lines = [rv.Game() for _ in range(games)]
    for game, action in zip(data.game, data.actions, strict=True):
        if game < games:
            lines[game].play(action)
    file.write_text("".join(" ".join(line.moves) + "\n" for line in lines))

    def first(boards: Any, mask: Any) -> Any:
        return mask.argmax(axis=1)

    calls: dict[str, Call] = {
        "self_play, level 1": lambda _: rv.self_play(games, level=1, seed=1),
        "read_positions": lambda _: rv.read_positions(file),
        "Positions.split": lambda _: data.split(0.5, seed=1),
        "match": lambda _: rv.match(first, "random", games, seed=1),
        "rate": lambda _: rv.rate(first, games=games, seed=1),
    }
    return {name: (call, lambda: [None]) for name, call in calls.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all-cores", action="store_true")
    if not parser.parse_args().all_cores and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    data = rv.self_play(400, level=1, seed=1)
    has_move, empties = data.actions != rv.PASS, (data.boards == 0).sum(axis=(1, 2))
    middle = Boards(data, has_move)
    ending = Boards(data, has_move & (empties == SOLVED_EMPTIES))
    print(f"{'Nanoseconds for each board':28}", end="")
    print(*(f"{it:>13}" for it in ["batch", "ours", "OpenSpiel", "rust-reversi"]))
    for size in SIZES:
        for name, row in timings(middle, ending, size).items():
            cells = [f"{nanoseconds(it, size):,.0f}" if it else "-" for it in row]
            print(f"{name:28}", end="")
            print(*(f"{it:>13}" for it in [f"{size:,}", *cells]), flush=True)
    print(f"\n{'Microseconds for each game':28}{'games':>13} {'ours':>13}")
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES[1:]:
            games = max(1, size // 60)
            for name, timing in game_timings(size, Path(folder)).items():
                each = nanoseconds(timing, games) / 1000
                print(f"{name:28}{games:13,} {each:13,.0f}", flush=True)


if __name__ == "__main__":
    main()
