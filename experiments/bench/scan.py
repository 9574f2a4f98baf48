#!/usr/bin/env python3
"""Times the exhaustive scans, on one thread.

    scan.py peers --corpus DIR --peer gridchecker=PATH --peer 'Sk_S17VB=COMMAND'
    scan.py siblings --corpus DIR --peer Sk_S17VB=PATH
    scan.py minimum --corpus DIR > experiments/minimum/minima.csv
    scan.py census --corpus DIR --classes FILE --peer 4bd81aa=PATH
    scan.py nine --corpus DIR

For `peers`, the command of Sk_S17VB must be a driver that reads grids from standard input;
`siblings` runs the program itself. The classes are the output of `cluesat grids --size 8`. Times
are CPU times of whole processes, and every answer is validated outside the timing.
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

# The three passes of Sk_S17VB: its flag, a first band, and a slice of 64 second bands. The bands
# are about the median of each pass, and the first slice has a 17-clue puzzle.
PASSES = {"2a": ("01", 81, 9205), "2b": ("001", 81, 9205), "1": ("0", 238, 2000)}
GRID_CLASSES = 5_472_730_538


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


def completions(arguments: argparse.Namespace, puzzle: str) -> list[str]:
    """Every solution."""
    command = [arguments.cluesat, "solve", "--all", puzzle]
    return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).split()


def scan_time(arguments: argparse.Namespace, grids: list[str], clues: int, folder: Path) -> float:
    """The seconds a grid that one scan of them all takes. It prints to scan.out."""
    path = folder / "grids.txt"
    path.write_text("".join(f"{grid}\n" for grid in grids))
    command = search(arguments, "scan", "--max-clues", str(clues), str(path))
    return common.run(command, folder / "scan.out", codes=[0]).cpu / len(grids)


def siblings(arguments: argparse.Namespace, folder: Path) -> None:
    """Whole scans of grids that share two bands, beside the three passes of a batch of the peer.

    A pass of the peer looks for only some spreads of clues, and each class of grid is in each pass
    once, among other siblings. So its time for a grid is the sum over the passes.
    """
    rows, theirs, grids = [], 0.0, {}
    log, codes = folder / "peer.out", range(256)  # Its exit code means nothing.
    for name, (flag, band, number) in PASSES.items():
        batch = [*common.peers(arguments)["Sk_S17VB"], "-c0", f"-b0-{flag}", f"-v0-{band}"]
        batch += [f"-v2-{number}", f"-v3-{number}"]
        listing = common.run([*batch, "-b2-01", f"-o{folder}/grids"], log, codes=codes).cpu
        grids[name] = common.read_puzzles(folder / "grids_file1.txt")
        seconds = common.run([*batch, f"-o{folder}/{name}"], log, codes=codes).cpu - listing
        theirs += seconds / len(grids[name])
        pairs = len({grid[:54] for grid in grids[name]})
        rows.append(
            [f"pass {name}", pairs, len(grids[name]), f"{seconds / len(grids[name]):.3f}", ""]
        )

    ours = scan_time(arguments, grids["2a"], 17, folder)
    missed = classes(arguments, folder / "2a_file1.txt") - classes(arguments, folder / "scan.out")
    if missed or not classes(arguments, folder / "2a_file1.txt"):
        sys.exit(f"the peer finds no puzzle, or these that cluesat does not: {sorted(missed)}")
    tops = sorted({grid[:54] for grid in grids["2a"]})
    ratio = f"{theirs / ours:.1f}×"
    rows.append(
        ["cluesat, the grids of pass 2a", len(tops), len(grids["2a"]), f"{ours:.3f}", ratio]
    )
    common.record(arguments, "17-clue scan of siblings", ours, {"Sk_S17VB": theirs})

    tops = random.Random(arguments.seed).sample(tops, 8)
    # The rows of the third band are in order.
    every = [grid for top in tops for grid in completions(arguments, top + "." * 27)]
    whole = [grid for grid in every if grid[54] < grid[63] < grid[72]]
    ours = scan_time(arguments, whole, 17, folder)
    ratio = f"{theirs / ours:.1f}×"
    rows.append(["cluesat, every third band", len(tops), len(whole), f"{ours:.3f}", ratio])
    common.print_table(["run", "pairs of bands", "grids", "seconds a grid", "ratio"], rows)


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


def hours(seconds: list[float], grids: int) -> str:
    """The CPU hours of so many grids, with two standard errors, from a sample of their times."""
    error = statistics.stdev(seconds) / math.sqrt(len(seconds))
    return f"{statistics.mean(seconds) * grids / 3600:,.0f} ± {2 * error * grids / 3600:,.0f}"


def census(arguments: argparse.Namespace, folder: Path) -> None:
    """The 8×8 census: a uniform sample of its grids beside the release, and then all of it."""
    grids = common.read_puzzles(arguments.classes, 64)
    sample = random.Random(arguments.seed).sample(grids, arguments.sample)
    release = [*common.peers(arguments)["4bd81aa"], "search", "scan", "--threads", "1", "--json"]
    times, output = [], folder / "census.out"
    for grid in sample:
        times.append(common.run([*release, "--max-clues", "13", grid], output, codes=[0]).cpu)
        if objects(output):
            sys.exit(f"{grid} has a puzzle of 13 clues")
    theirs, alone = statistics.mean(times), scan_time(arguments, sample, 13, folder)
    print(f"4bd81aa: {theirs:.4f} s a grid, or {hours(times, len(grids))} CPU hours in all")
    print(f"cluesat, the sample alone: {alone:.4f} s a grid, {theirs / alone:.0f}×", flush=True)
    command = search(arguments, "census", "--json", "--size", "8", "--max-clues", "13")
    whole = common.run(command, output, codes=[0])
    if objects(output) or (folder / "scan.out").read_text():
        sys.exit("cluesat finds a puzzle of 13 clues")
    ratio = theirs * len(grids) / whole.cpu
    print(f"cluesat, the census: {whole.cpu:.0f} s, {whole.peak_mb:.0f} MB, {ratio:.0f}×")
    print(output.read_text().strip())


def nine(arguments: argparse.Namespace, folder: Path) -> None:
    """Estimates the 9×9 census at 16 clues, from random grids among their siblings in it.

    The grids come from a walk that redraws one band or stack from all that fit, which leaves the
    uniform distribution as it is.
    """
    rng, times, sizes = random.Random(arguments.seed), [], []
    grid = common.read_puzzles(arguments.corpus / "random_grids.txt")[0]

    def forms(grids: list[str]) -> list[str]:
        text = subprocess.check_output(
            [arguments.cluesat, "canon"], input="\n".join(grids), text=True
        )
        return [line[:81] for line in text.splitlines()]

    for _ in range(arguments.sample):
        for blank in rng.choices(range(6), k=12):
            kept = (blank not in (cell // 27, 3 + cell % 9 // 3) for cell in range(81))
            puzzle = "".join(digit if keep else "." for digit, keep in zip(grid, kept, strict=True))
            grid = rng.choice(sorted(completions(arguments, puzzle)))
        every = completions(arguments, forms([grid])[0][:54] + "." * 27)
        listed = [one for one, form in zip(every, forms(every), strict=True) if one == form]
        times.append(scan_time(arguments, listed, 16, folder))
        sizes.append(len(listed))
    row = [len(times), f"{statistics.mean(sizes):.1f}", f"{statistics.mean(times):.4f}"]
    header = ["sample", "mean siblings", "seconds a grid", "CPU hours"]
    common.print_table(header, [[*row, hours(times, GRID_CLASSES)]])


def main() -> None:
    """Runs the job that the arguments name."""
    jobs = {
        "peers": peers,
        "siblings": siblings,
        "minimum": minimum,
        "census": census,
        "nine": nine,
    }
    parser = common.parser(__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--classes", type=Path, help="one 8×8 grid of each class, for census")
    parser.add_argument(
        "--sample", type=int, default=200, help="grids to draw, for census and nine"
    )
    arguments = parser.parse_args()
    if arguments.job == "census" and arguments.classes is None:
        parser.error("census needs --classes")
    needed = {"peers": ["gridchecker", "Sk_S17VB"], "siblings": ["Sk_S17VB"], "census": ["4bd81aa"]}
    for name in needed.get(arguments.job, []):
        if name not in common.peers(arguments):
            parser.error(f"{arguments.job} needs --peer {name}=…")
    with tempfile.TemporaryDirectory() as folder:
        jobs[arguments.job](arguments, Path(folder))


if __name__ == "__main__":
    main()
