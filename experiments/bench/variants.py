#!/usr/bin/env python3
"""Uniqueness of the hard puzzles of variants/iss.jsonl: cluesat beside a peer, on one thread.

The peer is started once. For each line that it reads, a puzzle in the text of Interactive Sudoku
Solver, it prints a line: the solutions counted to two, and the CPU seconds that this took it. It is
warmed up on the easy puzzles. cluesat is timed as a whole process for each puzzle.

    variants.py --corpus CORPUS --peer 'ISS=node --single-threaded driver.mjs'
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import common

VERDICTS = ["none", "unique", "multiple"]
# A puzzle is hard if the collection records at least this time for it.
HARD_MS = 50


@dataclass(frozen=True)
class Puzzle:
    """A required puzzle of the collection."""

    name: str
    text: str
    verdict: str
    solution: str | None
    is_hard: bool


@dataclass(frozen=True)
class Result:
    """The median CPU seconds of each side."""

    puzzle: Puzzle
    ours: float
    theirs: float


def read_puzzles(path: Path) -> list[Puzzle]:
    rows = (json.loads(line) for line in path.read_text().splitlines())
    return [
        Puzzle(row["name"], row["input"], row["verdict"], row["solution"], row["iss_ms"] >= HARD_MS)
        for row in rows
        if row["required"]
    ]


def run_peer(peer: subprocess.Popen[str], puzzle: Puzzle) -> float:
    """The CPU time that the peer reports. Its verdict has to be the known one."""
    assert peer.stdin and peer.stdout
    print(puzzle.text, file=peer.stdin, flush=True)
    words = peer.stdout.readline().split()
    if len(words) != 2 or VERDICTS[int(words[0])] != puzzle.verdict:
        sys.exit(f"the peer answered {words} to {puzzle.name}")
    return float(words[1])


def run_cluesat(binary: str, puzzle: Puzzle, folder: Path) -> float:
    """The CPU time of the whole process. Its verdict and solution have to be the known ones."""
    source, output = folder / "puzzle.txt", folder / "cluesat.out"
    source.write_text(puzzle.text + "\n")
    seconds = common.run([binary, "check", "--json", "--threads", "1", str(source)], output).cpu
    answer = json.loads(output.read_text())
    solution = answer["solution"] if answer["verdict"] == "unique" else None
    if (answer["verdict"], solution) != (puzzle.verdict, puzzle.solution):
        sys.exit(f"cluesat answered {answer} to {puzzle.name}")
    return seconds


def print_results(peer: str, results: Sequence[Result]) -> None:
    ranked = sorted(results, key=lambda result: result.theirs / result.ours)
    ratios = [result.theirs / result.ours for result in ranked]
    common.print_table(
        ["puzzle", f"{peer}, ms", "cluesat, ms", "ratio"],
        [
            [
                result.puzzle.name,
                f"{1000 * result.theirs:.0f}",
                f"{1000 * result.ours:.1f}",
                f"{ratio:.1f}×",
            ]
            for result, ratio in zip(ranked, ratios, strict=True)
        ],
    )
    ours = sum(result.ours for result in results)
    theirs = sum(result.theirs for result in results)
    print()
    common.print_table(
        [f"ratio to {peer}", f"{len(results)} puzzles"],
        [
            ["geometric mean", f"{statistics.geometric_mean(ratios):.1f}×"],
            ["total time", f"{theirs / ours:.1f}× ({theirs:.1f} s against {ours:.2f} s)"],
            ["the worst puzzle", f"{ratios[0]:.1f}×"],
        ],
    )


def main() -> None:
    parser = common.parser(__doc__)
    arguments = parser.parse_args()
    if len(peers := common.peers(arguments)) != 1:
        parser.error("name one --peer")
    [(name, command)] = peers.items()
    puzzles = read_puzzles(arguments.corpus / "variants/iss.jsonl")
    results = []
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer,
        tempfile.TemporaryDirectory() as folder,
    ):
        for puzzle in sorted(puzzles, key=lambda puzzle: puzzle.is_hard):
            rounds = [
                (run_cluesat(arguments.cluesat, puzzle, Path(folder)), run_peer(peer, puzzle))
                for _ in range(arguments.repeats if puzzle.is_hard else 1)
            ]
            if puzzle.is_hard:
                ours, theirs = map(statistics.median, zip(*rounds, strict=True))
                results.append(Result(puzzle, ours, theirs))
    totals = {name: sum(result.theirs for result in results)}
    common.record(arguments, "variant puzzles", sum(result.ours for result in results), totals)
    print_results(name, results)


if __name__ == "__main__":
    main()
