#!/usr/bin/env python3
"""Times `cluesat check` on one thread, beside any peers, on shuffled isomorphs of the collections.

A peer prints one line a puzzle, ending in its count of solutions to two, and that is validated.
A peer named in --unchecked may print anything. With --one-by-one, the example of that name is
timed in place of `cluesat check`.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import common

# Each collection, the puzzles that a run takes from it, and the verdict that they all have.
SETS = {
    "random_minimal": (100_000, "unique"),
    "17clue": (100_000, "unique"),
    "top1465": (30_000, "unique"),
    "hardest_11plus": (10_000, "unique"),
    "hardest_1106": (3_750, "unique"),
    "serg_multi": (100_000, "multiple"),
    "pencilmark_hard": (50, "unique"),
}
COUNTS = {"unique": "1", "multiple": "2"}


def sample(corpus: Path, name: str, count: int, rng: random.Random) -> list[str]:
    """Puzzles of a collection in a random order, each as often as the others, or once more."""
    if name.startswith("pencilmark"):
        return common.read_puzzles(corpus / f"{name}.txt", 729)[:count]
    puzzles = common.read_puzzles(corpus / f"{name}.txt")
    rng.shuffle(puzzles)
    return [common.isomorph(puzzles[index % len(puzzles)], rng) for index in range(count)]


def solves(grid: str, puzzle: str) -> bool:
    """Whether a grid solves a puzzle of givens or of pencilmarks."""
    if len(puzzle) == 81:
        return common.solves(grid, puzzle)
    allowed = all(digit in puzzle[9 * cell : 9 * cell + 9] for cell, digit in enumerate(grid))
    return allowed and common.solves(grid, "." * 81)


def validate_solutions(check: common.Command, puzzles: list[str], verdict: str) -> None:
    """Has cluesat show the solutions behind its verdicts on some puzzles."""
    shown = subprocess.run(
        [*check, "--json", "-"],
        input="\n".join(puzzles),
        capture_output=True,
        text=True,
        check=False,
    )
    for puzzle, line in zip(puzzles, shown.stdout.splitlines(), strict=True):
        result = json.loads(line)
        grids = set(result.get("solutions") or [result["solution"]])
        if str(len(grids)) != COUNTS[verdict] or not all(solves(g, puzzle) for g in grids):
            sys.exit(f"wrong solutions: {line}")


def validate_verdicts(output: Path, count: int, verdict: str) -> None:
    """Checks the last word of each line."""
    words = [line.split()[-1] for line in output.read_text().splitlines()]
    if len(words) != count or not set(words) <= {verdict, COUNTS[verdict]}:
        sys.exit(f"{output.stem} did not find all {count} puzzles {verdict}")


def main() -> None:
    """Prints puzzles a second of CPU time, and the ratio of each path to the best peer."""
    parser = common.parser(__doc__)
    parser.add_argument("--set", action="append", choices=SETS, help="default: the six of givens")
    parser.add_argument("--path", action="append", choices=["avx512", "avx2", "portable"])
    parser.add_argument("--unchecked", action="append", default=[], metavar="NAME")
    parser.add_argument("--one-by-one", metavar="PROGRAM", help="the built examples/one_by_one.rs")
    arguments = parser.parse_args()
    peers = common.peers(arguments)
    check = [arguments.cluesat, "check", "--threads", "1"]
    job = "uniqueness"
    if arguments.one_by_one:
        check, job = [arguments.one_by_one], "single checks"
    ours = {path: ["env", f"CLUESAT_SIMD={path}", *check] for path in arguments.path or []}
    ours = ours or {"cluesat": check}

    rows = []
    for name in arguments.set or list(SETS)[:6]:
        count, verdict = SETS[name]
        puzzles = sample(arguments.corpus, name, count, random.Random(arguments.seed))
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            source = folder / "puzzles.txt"
            source.write_text("\n".join(puzzles) + "\n")
            commands = {path: [*command, str(source)] for path, command in ours.items()}
            commands |= {peer: common.with_input(words, source) for peer, words in peers.items()}
            timings = common.in_turn(commands, folder, arguments.repeats)
            for program in commands.keys() - arguments.unchecked:
                validate_verdicts(folder / f"{program}.out", len(puzzles), verdict)
        if not arguments.one_by_one:
            for command in ours.values():
                validate_solutions(command, puzzles[:2000], verdict)
        seconds = {peer: timings[peer].cpu for peer in peers}
        common.record(arguments, f"{job} of {name}", timings[next(iter(ours))].cpu, seconds)
        rates = {program: len(puzzles) / timing.cpu for program, timing in timings.items()}
        best = max((rates[peer] for peer in peers), default=None)
        rows.append(
            [name]
            + [f"{rate:,.1f}" if rate < 1000 else f"{rate:,.0f}" for rate in rates.values()]
            + [f"{rates[path] / best:.1f}×" for path in ours if best]
        )
    ratios = [f"{path} ÷ best peer" for path in ours if peers]
    common.print_table(["set", *ours, *peers, *ratios], rows)


if __name__ == "__main__":
    main()
