#!/usr/bin/env python3
"""Times `check_many` beside `cluesat check` on a million puzzles, and a single `check` call.

Run it with a Python that has a release build of the package. The command line's time is that of its
process, writing to a file. Python's is that of the call, with the puzzles in memory or in that
process's input file.
"""

import importlib
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import common
import numpy as np

# By name, so that the other benchmarks can be type-checked without the package.
cluesat = importlib.import_module("cluesat")

SETS = ["17clue", "random_minimal"]
CALLS = 5000


def timed(call: Callable[[], object]) -> common.Timing:
    cpu, wall = time.process_time(), time.perf_counter()
    result = call()
    timing = common.Timing(time.process_time() - cpu, time.perf_counter() - wall, 0)
    del result
    return timing


def ratios(theirs: list[common.Timing], ours: list[common.Timing]) -> str:
    """Python's rate over the command line's, by CPU time and by elapsed time."""
    pairs = list(zip(theirs, ours, strict=True))
    cpu = statistics.median(a.cpu / b.cpu for a, b in pairs)
    return f"{cpu:.2f} ({statistics.median(a.wall / b.wall for a, b in pairs):.2f})"


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--puzzles", type=int, default=1_000_000)
    arguments = parser.parse_args()
    rng, rows = random.Random(arguments.seed), []
    with tempfile.TemporaryDirectory() as folder:
        path, output = Path(folder) / "input", Path(folder) / "output"
        for name in SETS:
            source = common.read_puzzles(arguments.corpus / f"{name}.txt")
            images = [common.isomorph(puzzle, rng) for puzzle in source]
            path.write_text("\n".join(rng.choices(images, k=arguments.puzzles)) + "\n")
            lines = path.read_text().split()
            text = "".join(lines).replace(".", "0").encode()
            array = (np.frombuffer(text, np.uint8) - ord("0")).reshape(-1, 9, 9)
            forms = {"uint8": array, "int64": array.astype(np.int64), "strings": lines}
            forms["file"] = path
            for threads in [1, os.cpu_count() or 1]:
                command = [arguments.cluesat, "check", "--threads", str(threads), str(path)]
                theirs: list[common.Timing] = []
                ours: dict[str, list[common.Timing]] = {form: [] for form in forms}
                for _ in range(arguments.repeats):
                    theirs.append(common.run(command, output, codes=[0]))
                    for form, boards in forms.items():
                        ours[form].append(
                            timed(partial(cluesat.check_many, boards, threads=threads))
                        )
                seconds = statistics.median(timing.cpu for timing in theirs)
                figures = [ratios(theirs, timings) for timings in ours.values()]
                rows.append([name, threads, f"{seconds:.2f}", *figures])
            batch = cluesat.check_many(lines)
            checked = zip(batch.solutions[::100], lines[::100], strict=True)
            if set(batch.verdicts) != {"unique"} or not all(
                common.solves(*pair) for pair in checked
            ):
                sys.exit(f"{name}: a verdict or a solution is wrong")
    common.print_table(["set", "threads", "command line, CPU s", *forms], rows)
    single = timed(lambda: [cluesat.check(line) for line in lines[:CALLS]])
    print(f"\nOne `check` call: {single.cpu / CALLS * 1e6:.0f} µs of CPU time.")


if __name__ == "__main__":
    main()
