"""A small GTP engine with its own rules, and with the flaw that its first argument names.

It plays the first legal move. A second argument is a file to which it and every process that it
starts add their ids. Each holds a lock on the file of that name plus its id, for as long as it runs.
"""

import os
import subprocess
import sys
import time
from typing import IO

FLAW = sys.argv[1]
OTHER = {"black": "white", "white": "black"}
STEPS = [(rows, columns) for rows in (-1, 0, 1) for columns in (-1, 0, 1)]
SQUARES = {
    f"{'abcdefgh'[column]}{row + 1}": (row, column)
    for row in range(8)
    for column in range(8)
}
START = {(3, 3): "white", (3, 4): "black", (4, 3): "black", (4, 4): "white"}


class Engine:
    def __init__(self) -> None:
        self.discs = dict(START)
        self.turn = "black"

    def flips(self, name: str, color: str) -> list[tuple[int, int]]:
        found = []
        for rows, columns in STEPS:
            line = [
                (SQUARES[name][0] + n * rows, SQUARES[name][1] + n * columns)
                for n in range(1, 9)
            ]
            colors = [self.discs.get(square) for square in line]
            run = next((n for n in range(8) if colors[n] != OTHER[color]), 0)
            if colors[run] == color:
                found += line[:run]
        return [] if SQUARES[name] in self.discs else found

    def play(self, color: str, name: str) -> str:
        if name == "pass" and FLAW != "wants-passes":
            return "? syntax error"
        if color != self.turn and FLAW in ("wants-passes", "no-passes"):
            return "? out of turn"
        if name != "pass":
            flips = self.flips(name, color)
            if not flips or FLAW == "refuses":
                return "? illegal move"
            self.discs |= dict.fromkeys([SQUARES[name], *flips], color)
        self.turn = OTHER[color]
        return "="

    def genmove(self, color: str) -> str:
        misbehave()
        wrong = {"illegal": "d4", "passes": "pass", "babbles": "\x1b[2Jz9"}
        if FLAW in wrong or FLAW == "resign":
            return f"= {wrong.get(FLAW, FLAW)}"
        name = next((name for name in SQUARES if self.flips(name, color)), None)
        reply = self.play(color, name) if name else "="
        return f"= {(name or 'pass').upper()}" if reply == "=" else reply

    def final_score(self) -> str:
        lead = sum(1 if color == "black" else -1 for color in self.discs.values())
        return f"= {'B' if lead > 0 else 'W'}+{abs(lead)}"

    def answer(self, words: list[str]) -> str:
        match words:
            case ["clear_board"]:
                self.discs, self.turn = dict(START), "black"
            case ["play", color, name]:
                return self.play(color, name)
            case ["genmove", color]:
                return self.genmove(color)
            case ["final_score"]:
                return self.final_score()
            case ["name", *_]:
                return "= " + FLAW
            case ["write", path]:
                note(path, "written")
            case ["quit"]:
                time.sleep(600 if FLAW == "stays" else 0)
                sys.exit()
            case _:
                return "? unknown command"
        return "="


def note(path: str, line: object) -> None:
    with open(path, "a", encoding="utf-8", newline="\n") as file:
        print(line, file=file)


def start_children() -> None:
    for own_session in (False, True) if FLAW != "hangs-with-child" else (False,):
        known = os.path.getsize(sys.argv[2])
        command = [sys.executable, "-S", __file__, "deaf", sys.argv[2]]
        subprocess.Popen(command, start_new_session=own_session)
        while os.path.getsize(sys.argv[2]) == known:
            time.sleep(0.01)


def sign_in(path: str) -> IO[str]:
    held = open(f"{path}.{os.getpid()}", "w", encoding="utf-8")  # noqa: SIM115
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(held.fileno(), msvcrt.LK_LOCK, 1)
    else:
        import fcntl

        fcntl.flock(held, fcntl.LOCK_EX)
    note(path, os.getpid())
    return held


def misbehave() -> None:
    if FLAW.startswith("crash"):
        print("my last words", file=sys.stderr, flush=True)
        os._exit(3)
    if FLAW.startswith("hangs"):
        time.sleep(600)
    if FLAW == "slow":
        time.sleep(0.2)
    if FLAW == "chatty":
        print("thinking\n" * 20_000, file=sys.stderr, flush=True)
    while FLAW in ("floods", "endless-line"):
        sys.stdout.write(("x" * 999 + ("\n" if FLAW == "floods" else "x")) * 100)


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    _held = sign_in(sys.argv[2]) if len(sys.argv) > 2 else None
    if FLAW == "blind":
        print("=\n\n" * 10, flush=True)
    if "child" in FLAW or FLAW == "stays":
        start_children()
    if FLAW in ("deaf", "blind"):
        time.sleep(600)
    if FLAW == "chatty":
        print("\ufeff======\r\nA banner\r\n")
    engine = Engine()
    for line in sys.stdin:
        print(engine.answer(line.split()), end="\r\n\r\n", flush=True)


if __name__ == "__main__":
    main()
