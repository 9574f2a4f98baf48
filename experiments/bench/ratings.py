#!/usr/bin/env python3
"""Times `cluesat rate` and `generate --grade expert` on one thread, beside any peers.

The peer SHC is the command that starts it, and the peer `before` is an earlier cluesat.
"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

import common

Row = list[str]


def row(job: str, count: int, timings: dict[str, common.Timing]) -> Row:
    """The job's seconds, and how many times as many its peer takes."""
    ours = timings.pop("cluesat").cpu
    theirs = [f"{name}: {t.cpu:.3g} s, {t.cpu / ours:.0f}×" for name, t in timings.items()]
    return [job, f"{count:,}", f"{ours:.3g}", "; ".join(theirs)]


def rate(
    arguments: argparse.Namespace, folder: Path, rating: str, published: list[tuple[str, str]]
) -> Row:
    """Rates some puzzles, and holds every program to the published values."""
    puzzles, answers = folder / "puzzles.txt", folder / "answers.txt"
    puzzles.write_text("".join(f"{puzzle}\n" for puzzle, _ in published))
    commands = {"cluesat": [arguments.cluesat, "rate", "--threads", "1", str(puzzles)]}
    if shc := common.peers(arguments).get("SHC"):
        mode = {"braid": "B", "depth": "TE-depth"}[rating]
        commands["SHC"] = [*shc, mode, "-input", str(puzzles), "-output", str(answers)]
    timings = common.in_turn(commands, folder, arguments.repeats)
    lines = (folder / "cluesat.out").read_text().splitlines()
    found = {"cluesat": [line.split(f"{rating}=")[1].split()[0] for line in lines]}
    if shc:
        found["SHC"] = [line for line in answers.read_text().splitlines() if line.isdigit()]
    for name, values in found.items():
        if values != [value for _, value in published]:
            sys.exit(f"{name} did not give the published {rating} ratings")
    return row(rating, len(published), timings)


def expert(arguments: argparse.Namespace, folder: Path) -> Row:
    """Makes expert puzzles, which must prove minimal, of that grade and of different grids."""
    words = f"generate --grade expert --threads 1 --count {arguments.count} --seed {arguments.seed}"
    programs = {"cluesat": [arguments.cluesat]}
    if before := common.peers(arguments).get("before"):
        programs["before"] = before
    commands = {name: [*program, *words.split()] for name, program in programs.items()}
    timings = common.in_turn(commands, folder, arguments.repeats)
    made, checked = str(folder / "cluesat.out"), folder / "checked.out"
    common.run([arguments.cluesat, "check", "--minimal", made], checked, codes=[0])
    common.run([arguments.cluesat, "explain", "--brief", made], checked, codes=[0])
    if checked.read_text().count("solved expert") != arguments.count:
        sys.exit(f"cluesat did not print {arguments.count} expert puzzles")
    common.run([arguments.cluesat, "solve", made], checked, codes=[0])
    if len(set(checked.read_text().splitlines())) != arguments.count:
        sys.exit("some expert puzzles have the same solution")
    return row("generate --grade expert", arguments.count, timings)


def main() -> None:
    """Prints CPU seconds for each job."""
    parser = common.parser(__doc__)
    parser.add_argument("--count", type=int, default=200, help="how many expert puzzles")
    arguments = parser.parse_args()

    def table(name: str) -> list[list[str]]:
        return list(csv.reader((arguments.corpus / "ratings" / name).read_text().splitlines()))[1:]

    minimal = common.read_puzzles(arguments.corpus / "random_minimal.txt")[:2000]
    braids = list(zip(minimal, (braid for braid, _ in table("random_minimal.csv")), strict=False))
    deepest = [(puzzle, depth) for puzzle, depth in table("depths.csv") if depth == "3"]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        rows = [
            rate(arguments, folder, "braid", braids),
            rate(arguments, folder, "depth", deepest),
            expert(arguments, folder),
        ]
    common.print_table(["job", "puzzles", "cluesat, seconds", "peer"], rows)


if __name__ == "__main__":
    main()
