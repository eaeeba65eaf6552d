#!/usr/bin/env python3
"""Measures what a search gains from more threads, on simulated cores.

Build the binary with `cargo build --release --features simulate`. Its searches count their
elapsed time in nodes, as if each thread had a core, so the result is the same on any machine.
A speed-up is the geometric mean over the positions, which come from self-play.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from compare import Reversi, load_problems


@dataclass
class Workload:
    name: str
    empties: range
    positions: int
    depth: int


WORKLOADS = [
    Workload("midgame, depth 24", range(34, 46), 24, 24),
    Workload("midgame, depth 30", range(36, 48), 12, 30),
    Workload("solve, 22 to 24 empties", range(22, 25), 12, 60),
]


def times(
    args: argparse.Namespace, positions: list[str], depth: int, threads: int
) -> list[int]:
    """The simulated time of each search, from an empty table."""
    script = "".join(f"set {option.replace('=', ' ')}\n" for option in args.set)
    script += "".join(f"newgame\nsetboard {it}\ngo depth {depth}\n" for it in positions)
    flags = ["--level", "max", "--threads", str(threads), "--hash", "256"]
    replies = Reversi(args.reversi, threads, "auto").output(*flags, text=script)
    if errors := [line for line in replies.splitlines() if line.startswith("error")]:
        sys.exit(errors[0])
    fields = [field.partition("=") for field in replies.split()]
    return [int(value) for name, _, value in fields if name == "nodes"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reversi", default="target/release/reversi", metavar="BINARY")
    parser.add_argument("--threads", type=int, nargs="+", default=[4, 8, 16])
    parser.add_argument("--seed", default="1", help="for the self-play games")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a search parameter, if the build also has the tune feature",
    )
    args = parser.parse_args()
    reversi = Reversi(args.reversi, 1, "auto")
    with tempfile.TemporaryDirectory() as folder:
        games = str(max(workload.positions for workload in WORKLOADS))
        flags = ["--games", games, "--seed", args.seed, "--openings", "balanced"]
        reversi.output("match", "5", "6", *flags, "--out", folder)
        for workload in WORKLOADS:
            file = str(Path(folder, "games.jsonl"))
            problems = load_problems(
                reversi, file, workload.empties, workload.positions
            )
            positions = [problem.position for problem in problems]
            alone = times(args, positions, workload.depth, 1)
            print(f"{workload.name}: {statistics.mean(alone):,.0f} nodes each")
            for threads in args.threads:
                shared = times(args, positions, workload.depth, threads)
                ratios = [one / many for one, many in zip(alone, shared, strict=True)]
                speedup = statistics.geometric_mean(ratios)
                if speedup < 1.1:
                    sys.exit(f"{args.reversi} lacks the simulate feature")
                print(f"{threads:4} threads: {speedup:.2f}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
