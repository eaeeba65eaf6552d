#!/usr/bin/env python3
"""Times the exact solver against other engines, on the same positions and in one run.

Each ENGINE is one of:

  nboard:COMMAND  an NBoard engine, asked to play at depth 60
  gtp:COMMAND     a GTP engine that COMMAND sets to perfect play; GTP cannot set up a board,
                  so this needs positions that come with the moves that lead to them
  file:COMMAND    a program that solves {file}, a board and side on each line, and exits

{threads} in a COMMAND becomes the number of threads. With no ENGINE, the comparison is with
our scalar kernel and with gtp-rhino, if that is installed.

A file: engine is not charged for starting or for clearing its tables: the time that it takes
for as many positions with one empty square is subtracted. Its answers are checked if it prints
a line for each position, with the score as the first signed number.

A ratio that would only be noise is not printed. That is when either time is under 20 ms, or
when more was subtracted from a file: engine's time than is left. Use harder positions then.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

START = "-" * 27 + "OX------XO" + "-" * 27 + " X"
ONE_EMPTY = "-O" + "X" * 62 + " X"
DEFAULT_EMPTIES = range(16, 17)
DEFAULT_GAMES = 10
MIN_SECONDS = 0.02


class EngineError(Exception):
    """An engine that cannot be measured."""


@dataclass
class Problem:
    position: str
    # The side and the square of each move from the standard start, if they are known.
    history: list[tuple[str, str]] | None


@dataclass
class Timing:
    seconds: float
    # What is known of the answers.
    note: str
    # The seconds that were subtracted for starting.
    overhead: float = 0

    def is_noise(self) -> bool:
        return self.seconds < max(MIN_SECONDS, self.overhead)


@dataclass
class Reversi:
    binary: str
    threads: int
    cpu: str

    def output(self, *args: str, text: str = "") -> str:
        command = [self.binary, *args]
        return subprocess.run(
            command, input=text, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    def solve(self, problems: list[Problem]) -> list[dict[str, Any]]:
        text = "".join(f"{problem.position}\n" for problem in problems)
        flags = ("--json", "--threads", str(self.threads), "--cpu", self.cpu)
        lines = self.output("solve", "-", *flags, text=text).splitlines()
        return [json.loads(line) for line in lines]

    def replay(self, start: str, squares: list[str]) -> Problem:
        """The position after some moves and any forced pass, and who made each move."""
        script = f"setboard {start}\n"
        script += "".join(f"play {square}\nboard\n" for square in squares)
        replies = self.output(text=script + "play pass\nboard\n").splitlines()
        boards = [
            dict(field.split("=") for field in reply.split()[1:])
            for reply in replies
            if reply.startswith("ok board=")
        ]
        history = [
            ("black" if after["board"][index(square)] == "X" else "white", square)
            for square, after in zip(squares, boards)
        ]
        side = "X" if boards[-1]["turn"] == "black" else "O"
        position = f"{boards[-1]['board']} {side}"
        return Problem(position, history if start == START else None)

    def is_perfect(self, solved: dict[str, Any], square: str) -> bool:
        if square == solved["move"]:
            return True
        script = f"setboard {solved['position']} moves {square}\nboard\n"
        first, board = self.output(text=script).splitlines()
        if first != "ok":
            return False
        fields = dict(field.split("=") for field in board.split()[1:])
        after = Problem(f"{fields['board']} {fields['turn']}", None)
        return bool(-self.solve([after])[0]["score"] == solved["score"])


def index(square: str) -> int:
    return ord(square[0]) - ord("a") + 8 * (int(square[1]) - 1)


def load_problems(
    reversi: Reversi, path: str | None, empties: range | None, limit: int | None
) -> list[Problem]:
    if path is None:
        empties = empties or DEFAULT_EMPTIES
        with tempfile.TemporaryDirectory() as folder:
            flags = ["--games", str(limit or DEFAULT_GAMES), "--seed", "1"]
            reversi.output("match", "medium", "medium", *flags, "--out", folder)
            lines = Path(folder, "games.jsonl").read_text()
    else:
        lines = reversi.output("convert", path, "--to", "jsonl")
    records = sorted(map(json.loads, lines.splitlines()), key=lambda r: r["index"])
    problems = []
    for number, record in enumerate(records[:limit]):
        start, moves = record.get("start", START), record["moves"]
        squares = [moves[at : at + 2] for at in range(0, len(moves), 2)]
        if empties is not None:
            left = empties[number % len(empties)]
            squares = squares[: max(0, start.count("-") - left)]
        problems.append(reversi.replay(start, squares))
    return problems


@dataclass
class Peer:
    process: subprocess.Popen[str]

    def ask(self, command: str, *prefixes: str) -> str:
        """Sends a command, and gives the first line that starts with a prefix."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(command + "\n")
        self.process.stdin.flush()
        for line in self.process.stdout:
            if line.startswith(prefixes):
                return line.strip()
        raise EngineError(f"it exited or ran out of time after {command!r}")

    def gtp(self, command: str) -> str:
        reply = self.ask(command, "=", "?")
        if reply.startswith("?"):
            raise EngineError(f"it answered {command!r} with {reply!r}")
        return reply[1:].strip()


@contextmanager
def started(command: list[str], timeout: float) -> Iterator[Peer]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        deadline = threading.Timer(timeout, process.kill)
        deadline.start()
        try:
            yield Peer(process)
        finally:
            deadline.cancel()
            process.kill()


def gtp_move(peer: Peer, problem: Problem) -> tuple[str, float]:
    if problem.history is None:
        raise EngineError("GTP cannot set up these positions")
    peer.gtp("boardsize 8")
    peer.gtp("clear_board")
    for side, square in problem.history:
        peer.gtp(f"play {side} {square}")
    began = time.perf_counter()
    move = peer.gtp("genmove " + ("black" if problem.position[-1] == "X" else "white"))
    return move.lower(), time.perf_counter() - began


def nboard_move(peer: Peer, problem: Problem) -> tuple[str, float]:
    game = f"(;GM[Othello]TY[8]BO[8 {problem.position.replace('X', '*')}];)"
    peer.ask(f"nboard 2\nset depth 60\nset game {game}\nping 1", "pong")
    began = time.perf_counter()
    move = peer.ask("go", "===")[3:].strip()[:2]
    return move.lower(), time.perf_counter() - began


def solve_file(
    command: list[str], positions: list[str], timeout: float
) -> tuple[float, list[int]]:
    """The command's seconds, and the scores that it printed."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "positions.obf")
        file.write_text("".join(f"{position}\n" for position in positions))
        command = [word.replace("{file}", str(file)) for word in command]
        began = time.perf_counter()
        output = subprocess.check_output(command, input="", text=True, timeout=timeout)
        seconds = time.perf_counter() - began
    scores = re.findall(r"^.*?[\s|]([+-]\d+)[\s|]", output, re.MULTILINE)
    return seconds, [int(score) for score in scores]


def measure_file(
    command: list[str], solved: list[dict[str, Any]], timeout: float
) -> Timing:
    # The first run brings the program's files into the system's cache.
    overhead = min(
        solve_file(command, [ONE_EMPTY] * len(solved), timeout)[0] for _ in range(2)
    )
    seconds, scores = solve_file(
        command, [answer["position"] for answer in solved], timeout
    )
    note = "answers not checked"
    if len(scores) == len(solved):
        equal = sum(score == answer["score"] for score, answer in zip(scores, solved))
        note = f"{equal} of {len(solved)} scores agree"
    return Timing(max(0, seconds - overhead), note, overhead)


def measure(
    engine: str,
    reversi: Reversi,
    problems: list[Problem],
    solved: list[dict[str, Any]],
    timeout: float,
) -> Timing:
    kind, _, text = engine.partition(":")
    command = shlex.split(text.replace("{threads}", str(reversi.threads)))
    if kind not in ("file", "gtp", "nboard") or not command:
        raise EngineError("an engine is file:COMMAND, gtp:COMMAND or nboard:COMMAND")
    if kind == "file":
        return measure_file(command, solved, timeout)
    move = gtp_move if kind == "gtp" else nboard_move
    with started(command, timeout) as peer:
        answers = [move(peer, problem) for problem in problems]
    perfect = sum(map(reversi.is_perfect, solved, (square for square, _ in answers)))
    seconds = sum(seconds for _, seconds in answers)
    return Timing(seconds, f"{perfect} of {len(problems)} moves perfect")


def default_engines() -> list[str]:
    search_path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
    rhino = shutil.which("gtp-rhino", path=search_path)
    return [f"gtp:{shlex.quote(rhino)} -b 0 -e 20 -w 20"] if rhino else []


def number_range(text: str) -> range:
    low, _, high = text.partition("-")
    numbers = range(int(low), int(high or low) + 1)
    if not numbers:
        raise argparse.ArgumentTypeError(f"{text} ends below its start")
    return numbers


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engines", metavar="ENGINE", nargs="*")
    parser.add_argument("--positions", metavar="FILE", help="default: seeded games")
    parser.add_argument(
        "--empties",
        type=number_range,
        help="take games at this many empties, or at each of a range such as 20-26 in turn",
    )
    parser.add_argument("--first", type=int, help="use only the first so many")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--cpu", default="auto", help="our kernel, such as avx2")
    parser.add_argument("--timeout", type=float, default=3600, help="seconds an engine")
    parser.add_argument("--reversi", default="target/release/reversi", metavar="BINARY")
    return parser.parse_args()


def main() -> int:
    args = arguments()
    reversi = Reversi(args.reversi, args.threads, args.cpu)
    problems = load_problems(reversi, args.positions, args.empties, args.first)
    answers = zip(problems, reversi.solve(problems))
    playable = [(problem, answer) for problem, answer in answers if answer["move"]]
    if not playable:
        sys.exit("there is no position with a move to find; for games, give --empties")
    problems, solved = [pair[0] for pair in playable], [pair[1] for pair in playable]
    ours = sum(answer["seconds"] for answer in solved)

    def show(name: str, timing: Timing) -> None:
        is_noise = timing.is_noise() or ours < MIN_SECONDS
        ratio = "noise" if is_noise else f"{timing.seconds / ours:.2f}"
        print(f"{timing.seconds:9.2f} {ratio:>7}  {name} ({timing.note})", flush=True)

    def show_own(name: str, answers: list[dict[str, Any]]) -> None:
        nodes = sum(answer["nodes"] for answer in answers)
        seconds = sum(answer["seconds"] for answer in answers)
        show(name, Timing(seconds, f"{nodes:,} nodes"))

    print(f"{len(problems)} positions, {args.threads} thread(s)\n  seconds   ratio")
    show_own("reversi", solved)
    if not args.engines:
        show_own("reversi --cpu scalar", replace(reversi, cpu="scalar").solve(problems))
    failed = False
    for engine in args.engines or default_engines():
        try:
            show(engine, measure(engine, reversi, problems, solved, args.timeout))
        except (EngineError, OSError, subprocess.SubprocessError) as error:
            print(f"{engine}: not measured: {error}", file=sys.stderr)
            failed = bool(args.engines)
    return int(failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
