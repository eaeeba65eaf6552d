#!/usr/bin/env python3
"""Measures how close the trained evaluation and the numbered levels come to perfect play."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path


def output(command: list[str], text: str = "") -> list[str]:
    done = subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=True
    )
    return done.stdout.splitlines()


def evaluation(args: argparse.Namespace, flags: list[str]) -> None:
    """The error of the evaluation with no search, on games spread evenly over the files."""
    games = output([args.reversi, "convert", *args.files, "--to", "jsonl"])
    sample = games[:: max(1, len(games) // args.games)][: args.games]
    solve = [args.reversi, "solve", "-", "--json", "--empties", str(args.empties)]
    solved = map(json.loads, output(solve + flags, "\n".join(sample)))
    errors = [abs(line["score"] - line["estimate"]) for line in solved]
    if len(errors) < 2:
        sys.exit(f"too few games reach {args.empties} empty squares")
    mean, doubt = statistics.mean(errors), statistics.stdev(errors) / len(errors) ** 0.5
    print(f"{len(errors)} positions with {args.empties} empty squares")
    print(f"mean absolute error {mean:.2f} discs (95%: +-{1.96 * doubt:.2f})")


def read_problems(file: str) -> list[tuple[str, dict[str, int]]]:
    """Each position of an OBF file that has scored moves, with their scores."""
    problems = []
    for line in Path(file).read_text(encoding="utf-8-sig").splitlines():
        position, *notes = line.split(";")
        scored = [note.strip().lower().split(":") for note in notes if ":" in note]
        if scored and not line.lstrip().startswith(("%", "#")):
            problems.append((position, {move: int(score) for move, score in scored}))
    if not problems:
        sys.exit(f"{file} has no position with scored moves")
    return problems


def fields(reply: str) -> dict[str, str]:
    return dict(field.split("=") for field in reply.split()[1:])


def moves(args: argparse.Namespace, flags: list[str]) -> None:
    """How often a level picks a best move, where the file has the score of every move."""
    problems = read_problems(args.file)
    go = f"go nodes {args.nodes}" if args.nodes else "go"
    script = "".join(f"setboard {position}\n{go}\n" for position, _ in problems)
    replies = output([args.reversi, "--level", args.level, "--no-book", *flags], script)
    if errors := [reply for reply in replies if reply.startswith("error")]:
        sys.exit(f"{args.file}: {errors[0]}")
    answers = [fields(reply) for reply in replies if reply.startswith("ok move=")]
    losses = []
    for (position, scores), answer in zip(problems, answers, strict=True):
        if answer["move"] not in scores:
            sys.exit(f"{args.file}: {position} has no score for {answer['move']}")
        best = max(scores.values())
        losses.append(best - scores[answer["move"]])
        if answer["exact"] == "true" and (losses[-1] or int(answer["score"]) != best):
            sys.exit(f"{position}: {answer['move']} {answer['score']} is not exact")
    milliseconds = statistics.mean(int(answer["time"]) for answer in answers)
    print(f"{len(losses)} positions at level {args.level}, {milliseconds:.0f} ms each")
    print(f"best move {losses.count(0) / len(losses):.1%}")
    exact = sum(answer["exact"] == "true" for answer in answers)
    print(f"solved {exact}, all to the file's scores")
    print(f"mean loss {statistics.mean(losses):.2f} discs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reversi", default="target/release/reversi", metavar="BINARY")
    parser.add_argument("--weights", metavar="FILE", help="default: the built-in ones")
    parser.add_argument("--threads", default="1")
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("evaluation", help=evaluation.__doc__)
    command.add_argument("files", metavar="GAMES", nargs="+")
    command.add_argument("--empties", type=int, default=20)
    command.add_argument("--games", type=int, default=1000)
    command.set_defaults(run=evaluation)
    command = commands.add_parser("moves", help=moves.__doc__)
    command.add_argument("file", metavar="OBF")
    command.add_argument("--level", default="15")
    command.add_argument("--nodes", type=int, help="a limit for each search")
    command.set_defaults(run=moves)
    args = parser.parse_args()
    flags = ["--threads", args.threads]
    args.run(args, flags + (["--weights", args.weights] if args.weights else []))


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
