"""What the benchmarks share: arguments, shuffled inputs, timing in turn, and tables."""

import argparse
import csv
import os
import random
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str]


@dataclass(frozen=True)
class Timing:
    """One run of a whole process."""

    cpu: float
    wall: float
    peak_mb: float


def parser(description: str | None, *, needs_corpus: bool = True) -> argparse.ArgumentParser:
    """The arguments that every benchmark takes."""
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--cluesat", default="target/release/cluesat", help="the release binary")
    if needs_corpus:
        made.add_argument("--corpus", type=Path, required=True, help="the folder of collections")
    made.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="a program to compare with; {input} in the command stands for the input file",
    )
    add_record(made)
    made.add_argument("--repeats", type=int, default=3)
    made.add_argument("--seed", type=int, default=1)
    return made


def add_record(made: argparse.ArgumentParser) -> None:
    """Adds the argument that `record` obeys."""
    made.add_argument("--record", type=Path, metavar="CSV", help="store the times for plots.py")


def record(
    arguments: argparse.Namespace, job: str, ours: float, theirs: Mapping[str, float]
) -> None:
    """Puts cluesat's seconds and the best peer's in the job's row of the file of --record."""
    if not arguments.record or not theirs:
        return
    rows = {"job": ["peer", "cluesat_seconds", "peer_seconds"]}
    if arguments.record.exists():
        rows |= {
            name: rest for name, *rest in csv.reader(arguments.record.read_text().splitlines())
        }
    peer = min(theirs, key=theirs.__getitem__)
    rows[job] = [peer, f"{ours:.4g}", f"{theirs[peer]:.4g}"]
    with arguments.record.open("w") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [name, *rest] for name, rest in rows.items()
        )


def peers(arguments: argparse.Namespace) -> dict[str, list[str]]:
    """The words of each --peer, by name."""
    commands = {}
    for text in arguments.peer:
        name, _, command = text.partition("=")
        if not command:
            sys.exit(f"--peer {text}: expected NAME=COMMAND")
        commands[name] = shlex.split(command)
    return commands


def with_input(command: Command, path: Path) -> list[str]:
    """The command with {input} filled in."""
    return [word.replace("{input}", str(path)) for word in command]


def read_puzzles(path: Path, length: int = 81) -> list[str]:
    """The one-line puzzles of a collection, with dots for blanks."""
    lines = path.read_text().splitlines()
    kept = (line for line in lines if len(line) >= length and not line.startswith("#"))
    return [line[:length].replace("0", ".") for line in kept]


def isomorph(puzzle: str, rng: random.Random) -> str:
    """A random image of a 9×9 puzzle, so that no solver gains from a collection's layout."""

    def lines() -> list[int]:
        return [3 * band + k for band in rng.sample(range(3), 3) for k in rng.sample(range(3), 3)]

    rows, columns = lines(), lines()
    down, across = rng.choice([(9, 1), (1, 9)])
    relabel = str.maketrans("123456789", "".join(rng.sample("123456789", 9)))
    return "".join(puzzle[down * r + across * c] for r in rows for c in columns).translate(relabel)


_REGIONS = (
    [[9 * r + c for c in range(9)] for r in range(9)]
    + [[9 * r + c for r in range(9)] for c in range(9)]
    + [[27 * (b // 3) + 3 * (b % 3) + 9 * (k // 3) + k % 3 for k in range(9)] for b in range(9)]
)


def solves(grid: str, puzzle: str) -> bool:
    """Whether a 9×9 grid is valid and keeps the puzzle's clues."""
    return (
        len(grid) == 81
        and all(clue in (".", digit) for clue, digit in zip(puzzle, grid, strict=True))
        and all({grid[cell] for cell in region} == set("123456789") for region in _REGIONS)
    )


def run(
    command: Command,
    output: Path,
    *,
    stdin: Path | None = None,
    codes: Collection[int] = (0, 1),
    env: Mapping[str, str] | None = None,
) -> Timing:
    """Times a command whose standard output goes to a file. Any other exit code is fatal."""
    errors = output.with_suffix(".err")
    with (
        open(stdin or os.devnull, "rb") as source,
        output.open("wb") as out,
        errors.open("wb") as err,
    ):
        started = time.perf_counter()
        child = subprocess.Popen(
            command, stdin=source, stdout=out, stderr=err, env={**os.environ, **(env or {})}
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - started
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in codes:
        sys.exit(f"{shlex.join(command)} exited {child.returncode}:\n{errors.read_text()[-2000:]}")
    return Timing(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def in_turn(
    commands: Mapping[str, Command], folder: Path, repeats: int, *, stdin: Path | None = None
) -> dict[str, Timing]:
    """Runs the commands round by round, so that drift hits all alike, and gives the medians.

    The last output of each is left in FOLDER/NAME.out, to be validated outside the timing.
    """
    timings: dict[str, list[Timing]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, command in commands.items():
            timings[name].append(run(command, folder / f"{name}.out", stdin=stdin))
    return {
        name: Timing(
            statistics.median(timing.cpu for timing in runs),
            statistics.median(timing.wall for timing in runs),
            max(timing.peak_mb for timing in runs),
        )
        for name, runs in timings.items()
    }


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Prints a Markdown table."""
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
