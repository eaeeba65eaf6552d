#!/usr/bin/env python3
"""Plays a whole game against the engine through pipes: random moves for Black, `go` for White.

Usage: pipe_client.py [ENGINE [ARGUMENT ...]]    (default: reversi)
"""

import random
import subprocess
import sys


def ask(engine: "subprocess.Popen[str]", command: str) -> dict[str, str]:
    """Sends a command and returns the fields of its `ok` line."""
    assert engine.stdin and engine.stdout
    print(command, file=engine.stdin, flush=True)
    for line in engine.stdout:
        kind, _, rest = line.strip().partition(" ")
        if kind == "ok":
            return dict(field.split("=", 1) for field in rest.split())
        if kind == "error":
            sys.exit(f"{command}: {rest}")
    sys.exit(f"{command}: the engine has exited")


def play(engine: "subprocess.Popen[str]") -> None:
    ask(engine, "newgame")
    while (result := ask(engine, "result"))["state"] == "playing":
        if result["turn"] == "black":
            move = random.choice(ask(engine, "moves")["moves"].split(","))
            ask(engine, f"play {move}")
        else:
            move = ask(engine, "go")["move"]
        print(result["turn"], move)
    print(ask(engine, "board")["history"])
    print(*(f"{key}={value}" for key, value in result.items()))
    ask(engine, "quit")


def main() -> None:
    command = sys.argv[1:] or ["reversi"]
    if command[0] in ("-h", "--help"):
        print(__doc__)
        return
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as engine:
            play(engine)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")


if __name__ == "__main__":
    main()
