#!/usr/bin/env python3
"""Uniqueness of large/25x25.txt: cluesat beside DIMACS solvers, on one thread.

A peer runs twice on each puzzle's clue-reduced extended formula: once to solve it, and once with
that solution forbidden. Only the solver is timed, not the writing of its formulas.

    large_boards.py --corpus CORPUS --peer 'CaDiCaL=cadical -q {input}' --engine auto
"""

import itertools
import json
import math
import sys
import tempfile
from pathlib import Path

import common

SYMBOLS = "123456789ABCDEFGHIJKLMNOP"
SIZE = len(SYMBOLS)
BOX = math.isqrt(SIZE)
CELLS = range(SIZE * SIZE)
REGIONS = [
    region
    for index in range(SIZE)
    for region in (
        [cell for cell in CELLS if cell // SIZE == index],
        [cell for cell in CELLS if cell % SIZE == index],
        [cell for cell in CELLS if cell // SIZE // BOX * BOX + cell % SIZE // BOX == index],
    )
]

Candidate = tuple[int, str]


def reduced_formula(puzzle: str) -> tuple[list[Candidate], list[tuple[int, ...]]]:
    """What each variable means, and the clauses."""
    taken = {(cell, puzzle[peer]) for region in REGIONS for cell in region for peer in region}
    blanks = [cell for cell in CELLS if puzzle[cell] == "."]
    candidates = [pair for pair in itertools.product(blanks, SYMBOLS) if pair not in taken]
    number = {candidate: index + 1 for index, candidate in enumerate(candidates)}
    groups = [[(cell, digit) for digit in SYMBOLS] for cell in blanks]
    for region in REGIONS:
        given = {puzzle[cell] for cell in region}
        groups += [[(cell, digit) for cell in region] for digit in SYMBOLS if digit not in given]
    clauses: list[tuple[int, ...]] = []
    for group in groups:
        variables = [number[candidate] for candidate in group if candidate in number]
        clauses.append(tuple(variables))
        clauses += [(-a, -b) for a, b in itertools.combinations(variables, 2)]
    return candidates, list(dict.fromkeys(clauses))


def run_peer(command: list[str], puzzle: str, folder: Path) -> tuple[float, str]:
    """The CPU time of both runs, and the solution. The second run has to find no model."""
    candidates, clauses = reduced_formula(puzzle)
    formula, answer = folder / "formula.cnf", folder / "answer.out"

    def solve(code: int) -> float:
        lines = (" ".join(map(str, clause)) + " 0\n" for clause in clauses)
        formula.write_text(f"p cnf {len(candidates)} {len(clauses)}\n" + "".join(lines))
        return common.run(common.with_input(command, formula), answer, codes=[code]).cpu

    seconds = solve(10)
    values = (line.split()[1:] for line in answer.read_text().splitlines() if line[:1] == "v")
    true = [literal for line in values for literal in map(int, line) if literal > 0]
    clauses.append(tuple(-literal for literal in true))
    filled = dict(candidates[literal - 1] for literal in true)
    return seconds + solve(20), "".join(filled.get(cell, puzzle[cell]) for cell in CELLS)


def run_cluesat(binary: str, engine: str, puzzle: str, folder: Path) -> tuple[float, str]:
    """The CPU time of the whole process, and the solution. The verdict has to be `unique`."""
    command = [binary, "check", "--json", "--threads", "1", "--engine", engine, puzzle]
    seconds = common.run(command, folder / "cluesat.out", codes=[0]).cpu
    return seconds, json.loads((folder / "cluesat.out").read_text())["solution"]


def validate(name: str, grid: str, puzzle: str) -> None:
    keeps_clues = all(clue in (".", digit) for clue, digit in zip(puzzle, grid, strict=True))
    if not keeps_clues or any({grid[cell] for cell in cells} != set(SYMBOLS) for cells in REGIONS):
        sys.exit(f"{name} gave a false solution of {puzzle}")


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--engine", action="append", default=[], help="an engine of cluesat")
    arguments = parser.parse_args()
    peers = common.peers(arguments)
    if shared := set(peers) & set(arguments.engine):
        parser.error(f"{shared.pop()} names both a peer and an engine")
    seconds: dict[str, list[float]] = {name: [] for name in [*peers, *arguments.engine]}
    with tempfile.TemporaryDirectory() as folder:
        for puzzle in common.read_puzzles(arguments.corpus / "large/25x25.txt", len(CELLS)):
            for name, times in seconds.items():
                if name in peers:
                    spent, grid = run_peer(peers[name], puzzle, Path(folder))
                else:
                    spent, grid = run_cluesat(arguments.cluesat, name, puzzle, Path(folder))
                validate(name, grid, puzzle)
                times.append(spent)
                print(f"puzzle {len(times)}, {name}: {spent:.2f} s", file=sys.stderr)
    for engine in arguments.engine[:1]:
        totals = {peer: sum(seconds[peer]) for peer in peers}
        common.record(arguments, "uniqueness of 25x25", sum(seconds[engine]), totals)
    common.print_table(
        ["solver", "CPU seconds", "slowest puzzle", *(f"speed against {name}" for name in peers)],
        [
            [name, f"{sum(times):.2f}", f"{max(times):.2f}"]
            + [f"{sum(seconds[peer]) / sum(times):.1f}×" for peer in peers]
            for name, times in seconds.items()
        ],
    )


if __name__ == "__main__":
    main()
