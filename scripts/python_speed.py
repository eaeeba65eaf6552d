"""Measures the installed package on one core, beside OpenSpiel and the `reversi` command."""

import json
import random
import resource
import subprocess
import sys
import time

import numpy as np
import pyspiel  # type: ignore
import reversi_engine as rv


def open_spiel_steps_per_second(games: int) -> float:
    """Only the calls that list the legal actions and apply one are timed."""
    othello, steps, seconds = pyspiel.load_game("othello"), 0, 0.0
    for _ in range(games):
        state = othello.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        actions, state = state.history(), othello.new_initial_state()
        started = time.perf_counter()
        for action in actions:
            state.legal_actions()
            state.apply_action(action)
        seconds += time.perf_counter() - started
        steps += len(actions)
    return steps / seconds


def our_steps_per_second(data: rv.Positions, batch: int = 1000) -> float:
    started = time.perf_counter()
    for first in range(0, len(data), batch):
        boards = data.boards[first : first + batch]
        rv.legal(boards, threads=1)
        rv.step(boards, data.actions[first : first + batch], threads=1)
    return len(data) / (time.perf_counter() - started)


def solving_time_ratio(data: rv.Positions, command: str) -> float:
    """The time of `solve` as a multiple of the command's, on positions with 20 empty squares."""
    boards = data.boards[(data.boards == 0).sum(axis=(1, 2)) == 20][:100]
    text = "".join(
        "".join("-XO"[cell] for cell in board.flat) + " X\n" for board in boards
    )
    started = time.perf_counter()
    scores = rv.solve(boards, threads=1)
    ours, started = time.perf_counter() - started, time.perf_counter()
    output = subprocess.check_output(
        [command, "solve", "-", "--json", "--threads", "1"], input=text, text=True
    )
    ratio = ours / (time.perf_counter() - started)
    assert np.array_equal(
        scores, [json.loads(line)["score"] for line in output.splitlines()]
    )
    return ratio


def main() -> None:
    data = rv.self_play(17_000, level=1, seed=1)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(
        f"{len(data):,} positions of self_play: a peak of {megabytes:.0f} MB for the process"
    )
    theirs, ours = open_spiel_steps_per_second(2000), our_steps_per_second(data)
    print(
        f"legal and step: {ours:,.0f} boards a second, {ours / theirs:.0f} times OpenSpiel's {theirs:,.0f}"
    )
    print(
        f"solve: {solving_time_ratio(data, sys.argv[1]):.2f} times the command's time"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python_speed.py PATH_OF_THE_REVERSI_BINARY")
    main()
