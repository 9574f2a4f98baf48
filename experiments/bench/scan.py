#!/usr/bin/env python3
"""Times the exhaustive scans, on one thread.

    scan.py peers --corpus DIR --peer gridchecker=PATH --peer 'Sk_S17VB=COMMAND'
    scan.py minimum --corpus DIR > experiments/minimum/minima.csv
    scan.py census --corpus DIR --classes FILE

Sk_S17VB scans whole families of grids, so its command must be a driver that reads grids from
standard input. The classes are the output of `cluesat grids --size 8`. Times are CPU times of whole
processes, and every answer is validated outside the timing.
"""

import argparse
import csv
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import common


def search(arguments: argparse.Namespace, *words: str) -> list[str]:
    """One of our searches, on one thread."""
    return [arguments.cluesat, "search", *words, "--threads", "1"]


def objects(path: Path) -> list[dict[str, Any]]:
    """The results of a --json run, which must be complete."""
    *results, summary = map(json.loads, path.read_text().splitlines())
    if not summary["complete"]:
        sys.exit(f"the search was cut short: {summary}")
    return results


def classes(arguments: argparse.Namespace, output: Path) -> set[str]:
    """The canonical forms of the puzzles that a program has printed, without its full grids."""
    lines = [line for line in common.read_puzzles(output) if set(line) <= set(".123456789")]
    text = "".join(f"{line}\n" for line in lines if "." in line)
    if not text:
        return set()
    forms = subprocess.check_output([arguments.cluesat, "canon"], input=text, text=True)
    return {line[:81] for line in forms.splitlines()}


def peers(arguments: argparse.Namespace, folder: Path) -> None:
    """Each program scans the same grids, and they must find the same puzzles."""
    os.environ["OMP_NUM_THREADS"] = "1"
    commands = common.peers(arguments)
    fastscan = [*commands["gridchecker"], "--scan", "--fastscan", "--gridlist", "{input}"]
    jobs = [
        ("random_grids.txt", 16, "gridchecker", [*fastscan, "--numclues", "16"]),
        ("random_grids.txt", 17, "Sk_S17VB", commands["Sk_S17VB"]),
        ("sf_grid.txt", 17, "Sk_S17VB", commands["Sk_S17VB"]),
    ]
    rows = []
    for name, clues, peer, command in jobs:
        grids = common.read_puzzles(arguments.corpus / name)
        path = folder / "grids.txt"
        path.write_text("".join(f"{grid}\n" for grid in grids))
        both = {
            "cluesat": search(arguments, "scan", "--max-clues", str(clues)),
            peer: common.with_input(command, path),
        }
        ours, theirs = common.in_turn(both, folder, arguments.repeats, stdin=path).values()
        found, expected = (classes(arguments, folder / f"{program}.out") for program in both)
        if found != expected:
            sys.exit(f"{name}: the programs differ on {sorted(found ^ expected)[:5]}")
        common.record(
            arguments, f"{clues}-clue scan of {Path(name).stem}", ours.cpu, {peer: theirs.cpu}
        )
        seconds = [f"{timing.cpu / len(grids):.3f}" for timing in (ours, theirs)]
        ratio = f"{theirs.cpu / ours.cpu:.0f}×"
        rows.append([name, clues, len(found), peer, *seconds, ratio, f"{ours.peak_mb:.0f}"])
    header = ["grids", "clues", "puzzles", "peer", "cluesat, s a grid", "peer", "ratio", "peak MB"]
    common.print_table(header, rows)


def minimum(arguments: argparse.Namespace, folder: Path) -> None:
    """Settles each grid of the published study, and writes a row for each as CSV."""
    with (arguments.corpus / "ilp_grids.csv").open() as file:
        cases = list(csv.DictReader(file))
    print("id,published_minimum,minimum,cpu_seconds,peak_mb,witness")
    times = []
    for case in cases:
        output = folder / "minimum.out"
        timing = common.run(search(arguments, "minimum", "--json", case["grid"]), output, codes=[0])
        [result] = objects(output)
        witness, found = result["puzzle"], result["minimum"]
        check = [arguments.cluesat, "check", "--json", "--engine", "varisat", witness]
        verdict = json.loads(subprocess.check_output(check).splitlines()[0])
        if verdict["solution"] != case["grid"] or verdict["clues"] != found:
            sys.exit(f"grid {case['id']}: {witness} is no witness")
        if case["published_minimum"] not in ("", str(found)):
            sys.exit(f"grid {case['id']}: {found} clues, but {case['published_minimum']} published")
        figures = [found, f"{timing.cpu:.2f}", f"{timing.peak_mb:.0f}", witness]
        print(case["id"], case["published_minimum"], *figures, sep=",", flush=True)
        times.append(timing.cpu)
    print(f"median {statistics.median(times):.2f} s, longest {max(times):.1f} s", file=sys.stderr)


def census(arguments: argparse.Namespace, folder: Path) -> None:
    """Projects the cost of the 8×8 census from a uniform sample of its grid classes."""
    grids = common.read_puzzles(arguments.classes, 64)
    times, puzzles = [], 0
    for grid in random.Random(arguments.seed).sample(grids, arguments.sample):
        command = search(arguments, "scan", "--json", "--max-clues", "13", grid)
        times.append(common.run(command, folder / "census.out", codes=[0]).cpu)
        puzzles += len(objects(folder / "census.out"))
    mean, error = statistics.mean(times), statistics.stdev(times) / math.sqrt(len(times))
    seconds = [f"{value:.3f}" for value in (mean, statistics.median(times), max(times))]
    hours = f"{mean * len(grids) / 3600:.0f} ± {2 * error * len(grids) / 3600:.0f}"
    header = ["classes", "sample", "puzzles", "mean s", "median s", "longest s", "CPU hours"]
    common.print_table(header, [[len(grids), len(times), puzzles, *seconds, hours]])


def main() -> None:
    """Runs the job that the arguments name."""
    jobs = {"peers": peers, "minimum": minimum, "census": census}
    parser = common.parser(__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--classes", type=Path, help="one 8×8 grid of each class, for census")
    parser.add_argument("--sample", type=int, default=1000, help="grids to scan, for census")
    arguments = parser.parse_args()
    if arguments.job == "census" and arguments.classes is None:
        parser.error("census needs --classes")
    if arguments.job == "peers" and not {"gridchecker", "Sk_S17VB"} <= set(common.peers(arguments)):
        parser.error("peers needs --peer gridchecker=… and --peer Sk_S17VB=…")
    with tempfile.TemporaryDirectory() as folder:
        jobs[arguments.job](arguments, Path(folder))


if __name__ == "__main__":
    main()
