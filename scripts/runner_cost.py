#!/usr/bin/env python3
"""Measures what the match runner itself costs, on Linux, and exits 1 if it misses a target.

Usage: scripts/runner_cost.py [REVERSI]    (default: target/release/reversi)
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MOST_MS_PER_MOVE = 0.2
MOST_MIB = 100
# Ten times the games may take this much more than ten times the CPU.
MOST_EXCESS = 1.3
ENGINE_GAMES = 500
SIZES = (100_000, 1_000_000)


@dataclass
class Cost:
    wall: float
    cpu: float
    mib: float


def measure(reversi: str, arguments: list[str]) -> Cost:
    """The CPU time is the runner's alone. The peak memory is never less than this script's."""
    started = time.perf_counter()
    process = subprocess.Popen([reversi, *arguments], stdout=subprocess.DEVNULL)
    # Once the runner is reaped, its time can no longer be told from that of its engines.
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    wall = time.perf_counter() - started
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    user, system = fields[11:13]
    cpu = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{shlex.join(arguments)} exited with {process.returncode}")
    return Cost(wall, cpu, usage.ru_maxrss / 1024)


def verdict(text: str, met: bool) -> bool:
    print(f"{text}  {'ok' if met else 'MISSED'}", flush=True)
    return met


def move_cost(reversi: str, scratch: Path, dialect: str) -> bool:
    """The wall time takes in the engines, and the waits for the system to wake each side."""
    engine = f"{dialect}:{shlex.quote(reversi)} --level random"
    out = scratch / dialect
    flags = f"--games {ENGINE_GAMES} --seed 1 --openings start --tc 60 --concurrency 1"
    cost = measure(
        reversi, ["match", engine, engine, *flags.split(), "--out", str(out)]
    )
    lines = (out / "games.jsonl").read_text().splitlines()
    games = [json.loads(line) for line in lines]
    if any(game["termination"] != "normal" for game in games):
        sys.exit(f"{dialect}: a game was forfeited")
    moves = sum(len(game["moves"]) // 2 for game in games)
    wall, cpu = 1000 * cost.wall / moves, 1000 * cost.cpu / moves
    text = f"{dialect:<7} {cpu:.3f} ms of CPU a move, {wall:.3f} ms of wall time"
    return verdict(text, cpu < MOST_MS_PER_MOVE)


def scaling(reversi: str, scratch: Path) -> bool:
    results, costs = [], []
    for games in SIZES:
        out = str(scratch / str(games))
        flags = f"match random random --seed 1 --games {games} --out".split()
        costs.append(measure(reversi, [*flags, out]))
        report = measure(reversi, ["report", out])
        for name, cost in ("match", costs[-1]), ("report", report):
            text = f"{name:<7} {games:>7} games {cost.wall:5.1f} s, {cost.cpu:5.1f} s of CPU"
            results.append(verdict(f"{text}, {cost.mib:.0f} MiB", cost.mib < MOST_MIB))
    growth, size = costs[1].cpu / costs[0].cpu, SIZES[1] // SIZES[0]
    text = f"{size} times the games take {growth:.1f} times the CPU"
    return verdict(text, growth < size * MOST_EXCESS) and all(results)


def main() -> None:
    built = Path(__file__).resolve().parent.parent / "target/release/reversi"
    reversi = sys.argv[1] if len(sys.argv) > 1 else str(built)
    with tempfile.TemporaryDirectory() as folder:
        try:
            dialects = ("native", "gtp", "nboard")
            met = [move_cost(reversi, Path(folder), dialect) for dialect in dialects]
            met.append(scaling(reversi, Path(folder)))
        except FileNotFoundError as error:
            sys.exit(f"{error}\n\n{__doc__}")
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
