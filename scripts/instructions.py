#!/usr/bin/env python3
"""Counts the instructions that an aarch64 binary's kernels take for the same searches, under qemu.

It needs no ARM machine, and says nothing of how long an instruction takes on one.
"""

import argparse
import re
import subprocess
from collections import Counter

QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-d", "in_asm,exec,nochain"]
MIDGAME = "play f5d6c3d3c4f4f6f3e6e7d7g6d8c5c6c7"
ENDING = "setboard --XOOOOX-OOOOOX-XOXOOOX-XOOXXOXXOOOOXOX--OOXOXX---OXXXX---OOOOO- X"
# All but the last command is start-up, which is counted apart and taken off. None may have a
# time limit, or its count would depend on the machine's load.
WORKLOADS = {
    "trained": f"level max\n{MIDGAME}\nhint nodes 1\ngo depth 12",
    "hard": f"level hard\n{MIDGAME}\nhint nodes 1\ngo depth 6",
    "solve": f"level 60\n{ENDING}\nhint nodes 1\nhint all",
}


def count(binary: str, kernel: str, commands: str) -> int:
    """qemu logs each block's instructions once, and its address each time that it runs."""
    command = [*QEMU, binary, "--threads", "1", "--no-book", "--cpu", kernel]
    sizes: Counter[int] = Counter()
    runs: Counter[bytes] = Counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as qemu:
        assert qemu.stdin and qemu.stderr
        qemu.stdin.write(commands.encode())
        qemu.stdin.close()
        block = None
        for line in qemu.stderr:
            if line.startswith(b"Trace"):
                runs[line.split(b"/")[1]] += 1
            elif line.startswith(b"IN:"):
                block = None
            elif listed := re.match(rb"0x([0-9a-f]+):", line):
                if block is None:
                    block = int(listed[1], 16)
                    sizes[block] = 0
                sizes[block] += 1
    if qemu.returncode != 0:
        raise SystemExit(f"{binary} failed with the {kernel} kernel")
    return sum(times * sizes[int(block, 16)] for block, times in runs.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="from `scripts/cross.sh arm build --release`")
    binary = parser.parse_args().binary
    print(f"{'workload':10}{'scalar':>14}{'neon':>14}  ratio")
    for name, commands in WORKLOADS.items():
        start_up = count(binary, "scalar", commands.rsplit("\n", 1)[0])
        scalar, neon = (
            count(binary, k, commands) - start_up for k in ("scalar", "neon")
        )
        print(f"{name:10}{scalar:14,}{neon:14,}  {neon / scalar:.2f}")


if __name__ == "__main__":
    main()
