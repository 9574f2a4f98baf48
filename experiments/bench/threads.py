#!/usr/bin/env python3
"""Times `cluesat check` on two threads beside two processes with half the input each.

Times are elapsed times, so the machine has to be idle. The output is validated in a run of its own.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import common

# Each collection, and how often its puzzles come in half the input.
SETS = {"17clue": 20, "hardest_11plus": 5}


def elapsed(commands: Sequence[common.Command]) -> float:
    """The time until all the commands have ended, if they start together."""
    started = time.perf_counter()
    children = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    if any([child.wait() for child in children]):
        sys.exit("a puzzle was not found unique")
    return time.perf_counter() - started


def main() -> None:
    arguments = common.parser(__doc__).parse_args()
    check = [arguments.cluesat, "check", "--threads"]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        half, whole, output = (Path(folder) / name for name in ("half", "whole", "output"))
        for name, copies in SETS.items():
            puzzles = common.read_puzzles(arguments.corpus / f"{name}.txt") * copies
            text = "".join(f"{puzzle}\n" for puzzle in puzzles)
            half.write_text(text)
            whole.write_text(2 * text)
            ways = {
                "one thread": [[*check, "1", str(whole)]],
                "two threads": [[*check, "2", str(whole)]],
                "two processes": 2 * [[*check, "1", str(half)]],
            }
            rounds = [[elapsed(way) for way in ways.values()] for _ in range(arguments.repeats)]
            medians = [f"{statistics.median(times):.2f}" for times in zip(*rounds, strict=True)]
            common.run(ways["two threads"][0], output, codes=[0])
            if output.read_text() != 2 * text.replace("\n", " unique\n"):
                sys.exit(f"{name}: two threads did not answer each puzzle in order")
            rows.append([name, f"{2 * len(puzzles):,}", *medians])
    common.print_table(["set", "puzzles", *(f"{way}, s" for way in ways)], rows)


if __name__ == "__main__":
    main()
