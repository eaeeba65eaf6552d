#!/usr/bin/env python3
"""Measures the ratings of the levels, which are the scale of `reversi rate`.

`random` and each skill level play the next two above them, and one fit rates them all. Each other
level then plays the two of those that are nearest to it. The ratings are written to
src/tournament/rating/scale.json and web/board/common/ratings.js. Build again afterwards.
"""

import argparse
import json
import subprocess
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SCALE = ROOT / "src/tournament/rating/scale.json"
WEB_RATINGS = ROOT / "web/board/common/ratings.js"
LADDER = ["random", *(f"skill-{number}" for number in range(1, 21))]
OTHERS = ["easy", "medium", "hard", "6"]
# The levels `easy` to `hard` are quick, so they can play more games.
OTHERS_FACTOR = 2
SCOUTING_GAMES = 100


class Result(NamedTuple):
    first: str
    second: str
    games: int
    points: float


def play(binary: str, first: str, second: str, games: int, seed: int) -> Result:
    flags = [
        "--games",
        str(games),
        "--seed",
        str(seed),
        "--openings",
        "balanced",
        "--json",
    ]
    output = subprocess.run(
        [binary, "match", first, second, *flags], check=True, stdout=subprocess.PIPE
    ).stdout
    score = json.loads(output)["pairings"][0]["score"]
    print(f"{first} scores {score:.1%} against {second} in {games} games", flush=True)
    return Result(first, second, games, score * games)


def fit(ratings: dict[str, float], names: Iterable[str], results: list[Result]) -> None:
    """Moves the named ratings until each level expects the points that it scored."""
    names = list(names)
    for _ in range(20_000):
        for name in names:
            surplus = games = 0.0
            for result in (it for it in results if name in (it.first, it.second)):
                expected = 1 / (
                    1 + 10 ** ((ratings[result.second] - ratings[result.first]) / 400)
                )
                surplus += (result.points - result.games * expected) * (
                    1 if name == result.first else -1
                )
                games += result.games
            ratings[name] += 400 * surplus / games


def checksum(binary: str) -> int:
    """A checksum of some games of the trained levels on the scale. tests/tournament/rating.rs plays the same."""
    with tempfile.TemporaryDirectory() as folder:
        flags = [
            "--gauntlet",
            "--games",
            "2",
            "--seed",
            "1",
            "--openings",
            "balanced",
            "--out",
            folder,
        ]
        subprocess.run(
            [binary, "match", "medium", *LADDER[1:], "6", *flags],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        games = map(json.loads, Path(folder, "games.jsonl").read_text().splitlines())
        return zlib.crc32(
            "".join(
                game["moves"] for game in sorted(games, key=lambda game: game["index"])
            ).encode()
        )


def measure(binary: str, games: int) -> dict[str, float]:
    pairings = [
        (upper, lower)
        for step in (1, 2)
        for lower, upper in zip(LADDER, LADDER[step:], strict=False)
    ]
    results = [
        play(binary, upper, lower, games, seed)
        for seed, (upper, lower) in enumerate(pairings)
    ]
    ratings = dict.fromkeys(LADDER, 0.0)
    fit(ratings, LADDER[1:], results)
    for name in OTHERS:
        ratings[name] = ratings[LADDER[len(LADDER) // 2]]
        fit(
            ratings,
            [name],
            [play(binary, name, rung, SCOUTING_GAMES, 1) for rung in LADDER[1::3]],
        )
        distances = {rung: abs(ratings[rung] - ratings[name]) for rung in LADDER}
        nearest = sorted(LADDER, key=distances.__getitem__)[:2]
        fit(
            ratings,
            [name],
            [
                play(binary, name, it, OTHERS_FACTOR * games, LADDER.index(it))
                for it in nearest
            ],
        )
    return ratings


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--binary", default=str(ROOT / "target/release/reversi"))
    parser.add_argument(
        "--games",
        type=int,
        default=1000,
        help="the games of each pairing (default: %(default)s)",
    )
    parser.add_argument(
        "--version",
        type=int,
        required=True,
        help="the scale's version; raise it after a release",
    )
    args = parser.parse_args()
    measured = sorted(
        measure(args.binary, args.games).items(), key=lambda item: item[1]
    )
    ratings = {name: round(elo) for name, elo in measured}
    scale = {
        "version": args.version,
        "checksum": checksum(args.binary),
        "ratings": ratings,
    }
    SCALE.write_text(json.dumps(scale, indent=2) + "\n")
    WEB_RATINGS.write_text(
        "// The levels' ratings on the scale of `reversi rate`. scripts/ladder.py writes this file.\n\n"
        f"/** @type {{Record<string, number>}} */\nexport const RATINGS = {json.dumps(ratings, indent=2)};\n"
    )


if __name__ == "__main__":
    main()
