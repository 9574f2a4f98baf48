#!/usr/bin/env python3
"""Writing the 25×25 extended formula: cluesat beside a PySAT script, and beside copying the file.

Run it with a Python that has the package python-sat. With --write FILE, it is that PySAT script.

    export.py --cluesat target/release/cluesat
"""

import argparse
import itertools
import statistics
import sys
import tempfile
from pathlib import Path

import common

BOX = 5
SIZE = BOX * BOX


def write_with_pysat(path: Path) -> None:
    from pysat.formula import CNF  # type: ignore[import-not-found, import-untyped, unused-ignore]

    def variable(row: int, column: int, digit: int) -> int:
        return (row * SIZE + column) * SIZE + digit + 1

    formula = CNF()
    places = range(SIZE)
    for a, b in itertools.product(places, places):
        for group in (
            [variable(a, b, k) for k in places],
            [variable(a, k, b) for k in places],
            [variable(k, a, b) for k in places],
            [variable(a - a % BOX + k // BOX, a % BOX * BOX + k % BOX, b) for k in places],
        ):
            formula.append(group)
            formula.extend([-x, -y] for x, y in itertools.combinations(group, 2))
    formula.to_file(str(path))


def clauses(path: Path) -> list[str]:
    return sorted(line for line in path.read_text().splitlines() if line[0] != "c")


def one_round(cluesat: str) -> dict[str, common.Timing]:
    """Each program writes a new file, so that none is charged for freeing an old one."""
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs, copy = (f"{folder}/{name}.cnf" for name in ("ours", "theirs", "copy"))
        flags = ["--size", str(SIZE), "--keep-duplicates", "--threads", "1"]
        commands = {
            "cluesat": [cluesat, "encode", *flags, "-o", ours],
            "cp": ["cp", "--reflink=never", ours, copy],
            "PySAT": [sys.executable, __file__, "--write", theirs],
        }
        timings = common.in_turn(commands, Path(folder), 1)
        if clauses(Path(ours)) != clauses(Path(theirs)):
            sys.exit("the two formulas differ")
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cluesat", default="target/release/cluesat", help="the release binary")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--write", type=Path, metavar="FILE")
    common.add_record(parser)
    arguments = parser.parse_args()
    if arguments.write:
        write_with_pysat(arguments.write)
        return
    rounds = [one_round(arguments.cluesat) for _ in range(arguments.repeats)]
    cpu = {name: statistics.median(each[name].cpu for each in rounds) for name in rounds[0]}
    common.record(arguments, "writing a 25x25 formula", cpu["cluesat"], {"PySAT": cpu["PySAT"]})
    common.print_table(
        ["program", "CPU ms", "time against cluesat"],
        [[name, f"{1000 * cpu[name]:.1f}", f"{cpu[name] / cpu['cluesat']:.2f}×"] for name in cpu],
    )


if __name__ == "__main__":
    main()
