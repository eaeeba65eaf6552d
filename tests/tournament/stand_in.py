"""Stand-ins that are as strict as some real engines, and one with an option to tune.

The first argument names the kind. A second is a file to which it adds what it has made of its
limits, a line for each move.
"""

import random
import re
import sys
import time

from engine import OTHER, SQUARES, Engine, note

KIND = sys.argv[1]


def tell(line):
    if len(sys.argv) > 2:
        note(sys.argv[2], line)


class Ntest:
    """Needs a depth, is slow to take one, and reads its opponent's clock in whole seconds."""

    def __init__(self):
        self.board, self.depth, self.clocks, self.increment = Engine(), None, {}, 0

    def set_game(self, game):
        self.board, self.clocks = Engine(), {}
        for name, value in re.findall(r"([A-Z]+)\[([^]]*)]", game):
            if name == "TI":
                main, self.increment, _ = map(self.seconds, value.split("/"))
                self.clocks = dict.fromkeys(OTHER, main)
            elif name == "BO":
                *cells, side = value[2:].replace(" ", "")
                colors = {"*": "black", "O": "white"}
                placed = zip(SQUARES.values(), cells)
                self.board.discs = {at: colors[it] for at, it in placed if it != "-"}
                self.board.turn = colors[side]
            elif name in ("B", "W"):
                self.move(value)
            elif name not in ("GM", "PB", "PW", "RE", "TY", "CO"):
                sys.exit(f"unknown property {name}")

    @staticmethod
    def seconds(text):
        minutes, seconds = text.split(":")
        return 60 * int(minutes) + int(seconds)

    def move(self, text):
        square, _, taken = [*text.lower().split("/"), "", ""][:3]
        turn = self.board.turn
        if self.clocks:
            self.clocks[turn] -= float(taken or 0)
            assert self.clocks[turn] >= 0, "the record has it lose on time"
            self.clocks[turn] += self.increment
        assert square == "pa" or self.board.play(turn, square) == "="
        self.board.turn = OTHER[turn]

    def go(self):
        if self.depth is None:
            return 'warning Must pick a depth with "set depth <n>" first'
        turn = self.board.turn
        tell(f"{self.depth} {self.clocks.get(OTHER[turn], 0):.3f}")
        time.sleep(0.4 if KIND == "ntest-without-clock" and self.clocks else 0)
        square = next((it for it in SQUARES if self.board.flips(it, turn)), "pa")
        return f"search {square} 1.5 0 7\nnodestats 99 0.0\n=== {square.upper()}/1.5/0"

    def answer(self, line):
        match line.split(" ", 2):
            case ["ping", number]:
                return f"pong {number}"
            case ["set", "depth", depth]:
                time.sleep(1)
                self.depth = depth
                return f"set myname Ntest{depth}"
            case ["set", "game", game]:
                self.set_game(game)
            case ["move", move]:
                self.move(move)
            case ["go"]:
                return self.go()
            case ["quit"]:
                sys.exit()
        return ""


class Edax(Engine):
    """Takes the main time for its time a move, and any `time_left` as the end of its level."""

    level, main, per_move, left = 6, 0, False, 0

    def answer(self, words):
        match words:
            case ["name"]:
                return "= Edax"
            case ["time_settings", main, _, stones]:
                self.main, self.per_move = int(main), stones != "0"
                return "="
            case ["time_left", _, left, _]:
                self.level, self.left = 60, float(left)
                return "="
            case ["clear_board"]:
                self.left = self.main
            case ["genmove", _]:
                tell(f"{self.level} {self.main if self.per_move else self.left:.0f}")
        return super().answer(words)


class Tunable(Engine):
    """Resigns at once, and the more often the further its option `x` is from 30."""

    x = 0.0

    def answer(self, words):
        match words:
            case ["set", "x", value] | ["option", "x", "is", value]:
                self.x = float(value)
                return "="
            case ["genmove", _]:
                luck = random.Random(f"{self.x} {self.discs}").random()
                if luck < 0.4 + 0.3 * ((self.x - 30) / 50) ** 2:
                    return "= resign"
        return super().answer(words)


if KIND.startswith("ntest"):
    ntest = Ntest()
    for command in sys.stdin:
        print(ntest.answer(command.strip()), flush=True)
else:
    engine = Edax() if KIND == "edax" else Tunable()
    for command in sys.stdin:
        print(engine.answer(command.split()), end="\n\n", flush=True)
