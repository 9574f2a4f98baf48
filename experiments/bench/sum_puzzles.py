#!/usr/bin/env python3
"""Makes the puzzles on which the encodings of sums are compared.

Each is a random 9x9 grid with random rules that it fits, and a minimal set of givens.
"""

import argparse
import json
import random
import subprocess
from collections.abc import Callable
from itertools import product
from pathlib import Path

Cell = tuple[int, int]
Grid = dict[Cell, int]
Rule = dict[str, object]

CELLS: list[Cell] = list(product(range(1, 10), range(1, 10)))
SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
CORNERS = {"down-right": (1, 1), "down-left": (1, -1), "up-right": (-1, 1), "up-left": (-1, -1)}


def names(cells: list[Cell]) -> str:
    return " ".join(f"r{row}c{column}" for row, column in cells)


def beside(cell: Cell, steps: list[Cell], free: set[Cell]) -> list[Cell]:
    """The free cells that are one step away."""
    return [near for down, right in steps if (near := (cell[0] + down, cell[1] + right)) in free]


def cages(grid: Grid, rng: random.Random) -> list[Rule]:
    """Cages of up to six cells that cover the board."""
    free = set(CELLS)
    rules: list[Rule] = []
    for start in rng.sample(CELLS, len(CELLS)):
        if start not in free:
            continue
        cage, size = [start], rng.randint(3, 6)
        free.remove(start)
        while len(cage) < size:
            held = {grid[cell] for cell in cage}
            near = [n for cell in cage for n in beside(cell, SIDES, free) if grid[n] not in held]
            if not near:
                break
            cage.append(rng.choice(near))
            free.remove(cage[-1])
        rules.append({"rule": "cage", "cells": names(cage), "sum": sum(grid[c] for c in cage)})
    return rules


def arrows(grid: Grid, rng: random.Random, count: int, bulb: int) -> list[Rule]:
    """Arrows that do not cross, with a circle or a pill of two cells."""
    free = set(CELLS)
    rules: list[Rule] = []
    for _ in range(20_000):
        line = [rng.choice(sorted(free))]
        while near := beside(line[-1], SIDES + list(CORNERS.values()), free - set(line)):
            line.append(rng.choice(near))
            head, shaft = line[:bulb], line[bulb:]
            missing = int("".join(str(grid[c]) for c in head)) - sum(grid[c] for c in shaft)
            if missing == 0 and len(shaft) > 1:
                rules.append({"rule": "arrow", "bulb": names(head), "cells": names(shaft)})
                free -= set(line)
            if missing <= 0 or len(shaft) == 7:
                break
        if len(rules) == count or not free:
            break
    return rules


def little_killers(grid: Grid, rng: random.Random) -> list[Rule]:
    """Sums of eight diagonals."""
    rules: list[Rule] = []
    for at in range(8):
        starts = [(0, at), (at, 10), (10 - at, 0), (10, 10 - at)]
        for (row, column), (direction, (down, right)) in zip(starts, CORNERS.items(), strict=True):
            steps = ((row + down * step, column + right * step) for step in range(1, 10))
            total = sum(grid.get(cell, 0) for cell in steps)
            outside = names([(row, column)])
            rules.append(
                {"rule": "little-killer", "outside": outside, "direction": direction, "sum": total}
            )
    return rng.sample(rules, 8)


SETS: dict[str, Callable[[Grid, random.Random], list[Rule]]] = {
    "killer": cages,
    "arrow": lambda grid, rng: arrows(grid, rng, count=11, bulb=1),
    "pill": lambda grid, rng: arrows(grid, rng, count=7, bulb=2),
    "little-killer": little_killers,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets a file of JSON lines for each kind")
    parser.add_argument("--count", type=int, default=8, help="puzzles of each kind")
    parser.add_argument("--cluesat", default="target/release/cluesat", help="the release binary")
    arguments = parser.parse_args()

    def ask(command: str, text: str = "") -> list[dict[str, object]]:
        words = [arguments.cluesat, *command.split(), "--json", "--threads", "1"]
        run = subprocess.run(words, input=text, stdout=subprocess.PIPE, text=True, check=True)
        return [row for row in map(json.loads, run.stdout.splitlines()) if row["type"] == "result"]

    for seed, (name, draw) in enumerate(SETS.items(), start=1):
        rng, lines = random.Random(seed), []
        for made in ask(f"generate --count {arguments.count} --seed {seed}"):
            solution = str(made["solution"])
            grid = dict(zip(CELLS, map(int, solution), strict=True))
            rules = {"version": 2, "size": 9, "rules": draw(grid, rng)}
            full = json.dumps({"puzzle": solution, "rules": rules})
            (least,) = ask(f"minimize --seed {seed}", full)
            lines.append(json.dumps({"puzzle": least["puzzle"], "rules": rules}) + "\n")
        (arguments.folder / f"{name}.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
