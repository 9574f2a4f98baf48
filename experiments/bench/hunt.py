#!/usr/bin/env python3
"""Times `search near` against gridchecker and `search hunt` against tdoku, on one thread.

    hunt.py near --corpus DIR --peer gridchecker=PATH [--move 22]
    hunt.py descent --corpus DIR --peer tdoku=PATH_OF_GENERATE
    hunt.py climb --corpus DIR [--clues 38]

Times are CPU times of whole processes. Every answer is validated outside the timing.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import common

TDOKU_FLAGS = ["-p0", "-c1", "-g0", "-r1", "-d2", "-n500", "-e1", "-s0"]
# The collection, the clues to remove and to add, and the number of puzzles.
NEAR_JOBS = [
    ("17clue", "11", 200),
    ("17clue", "21", 20),
    ("random_minimal", "11", 100),
    ("random_minimal", "21", 10),
    ("17clue", "22", 1),
]
ONE_THREAD = {"OMP_NUM_THREADS": "1"}


def classes(cluesat: str, puzzles: Iterable[str]) -> set[str]:
    """The canonical forms of some puzzles."""
    text = "".join(f"{puzzle}\n" for puzzle in puzzles)
    if not text:
        return set()
    done = subprocess.run(
        [cluesat, "canon"], input=text, capture_output=True, text=True, check=True
    )
    return {line[:81] for line in done.stdout.splitlines()}


def near(arguments: argparse.Namespace, folder: Path) -> None:
    """Both programs list the neighbours of the same puzzles, and must agree."""
    rng = random.Random(arguments.seed)
    rows = []
    for collection, move, count in NEAR_JOBS:
        if arguments.move not in (None, move):
            continue
        remove, add = move[0], move[1]
        known = common.read_puzzles(arguments.corpus / f"{collection}.txt")
        starts = [common.isomorph(puzzle, rng) for puzzle in rng.sample(known, count)]
        path = folder / "starts.txt"
        path.write_text("".join(f"{puzzle}\n" for puzzle in starts))
        ours = [arguments.cluesat, "search", "near", "--threads", "1"]
        theirs = common.peers(arguments)["gridchecker"]
        commands = {
            "cluesat": [*ours, "--remove", remove, "--add", add],
            "peer": [*theirs, "--similar", "--minusandup", move],
        }
        timings = common.in_turn(commands, folder, arguments.repeats, stdin=path)
        given = classes(arguments.cluesat, starts)
        found, expected = (
            classes(arguments.cluesat, common.read_puzzles(folder / f"{name}.out")) - given
            for name in commands
        )
        if found != expected:
            sys.exit(f"move {move}: the programs differ on {sorted(found ^ expected)[:5]}")
        rates = [count / timings[name].cpu for name in commands]
        figures = [f"{rate:.3g}" for rate in rates]
        job = f"`{collection}`, remove {remove} add {add}"
        seconds = {"gridchecker": timings["peer"].cpu}
        common.record(arguments, job.replace("`", ""), timings["cluesat"].cpu, seconds)
        rows.append([job, len(found), *figures, f"{rates[0] / rates[1]:.1f}×"])
    common.print_table(["job", "new classes", "cluesat", "gridchecker", "ratio"], rows)


def first_with(clues: int, command: common.Command) -> tuple[str, float]:
    """The first puzzle of so many clues that a program prints, and its CPU time until then."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        boards = (line[:81] for line in child.stdout)
        puzzle = next((board for board in boards if board.count(".") == 81 - clues), None)
        if puzzle is None:
            sys.exit(f"{command[0]} ended without a {clues}-clue puzzle")
        os.kill(child.pid, 9)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return puzzle, usage.ru_utime + usage.ru_stime


def descent(arguments: argparse.Namespace) -> None:
    """Each program goes from the empty board to 17 clues. tdoku draws its own seeds."""
    hunt = [arguments.cluesat, "search", "hunt", "--threads", "1", "--target", "17"]
    commands = {"cluesat": [*hunt, "--seed", "{seed}"]}
    if "tdoku" in common.peers(arguments):
        commands["tdoku"] = ["stdbuf", "-oL", *common.peers(arguments)["tdoku"], *TDOKU_FLAGS]
    times: dict[str, list[float]] = {name: [] for name in commands}
    found = []
    for seed in range(arguments.seed, arguments.seed + arguments.runs):
        for name, command in commands.items():
            puzzle, cpu = first_with(17, [word.replace("{seed}", str(seed)) for word in command])
            print(f"{name} {puzzle} {cpu:.3f} s", file=sys.stderr)
            times[name].append(cpu)
            found.append(puzzle)
    check = [arguments.cluesat, "check", "--minimal", "--engine", "varisat", *found]
    subprocess.run(check, stdout=subprocess.DEVNULL, check=True)
    rows = [
        [name, *(f"{figure(runs):.2f}" for figure in (statistics.median, min, max))]
        for name, runs in times.items()
    ]
    common.print_table(["program", "median seconds", "least", "most"], rows)
    if len(times) == 2:
        ours, theirs = map(statistics.median, times.values())
        common.record(arguments, "from nothing to 17 clues", ours, {"tdoku": theirs})
        print(f"\nratio: {theirs / ours:.0f}×")


def climb(arguments: argparse.Namespace) -> None:
    """cluesat goes from the empty board to many clues, once for each seed."""
    hunt = [arguments.cluesat, "search", "hunt", "--most", "--threads", "1"]
    rows = []
    for seed in range(arguments.seed, arguments.seed + arguments.runs):
        puzzle, cpu = first_with(arguments.clues, [*hunt, "--seed", str(seed)])
        check = [arguments.cluesat, "check", "--minimal", "--engine", "varisat", puzzle]
        subprocess.run(check, stdout=subprocess.DEVNULL, check=True)
        rows.append([seed, f"{cpu:.1f}", puzzle])
    common.print_table(["seed", "seconds", "puzzle"], rows)


def main() -> None:
    """Runs the job that the arguments name."""
    parser = common.parser(__doc__)
    parser.add_argument("job", choices=["near", "descent", "climb"])
    parser.add_argument("--runs", type=int, default=10, help="hunts of each program")
    parser.add_argument("--move", choices=["11", "21", "22"], help="only these neighbours")
    parser.add_argument("--clues", type=int, default=38, help="where a climb ends")
    arguments = parser.parse_args()
    os.environ.update(ONE_THREAD)
    if arguments.job == "descent":
        descent(arguments)
    elif arguments.job == "climb":
        climb(arguments)
    else:
        with tempfile.TemporaryDirectory() as folder:
            near(arguments, Path(folder))


if __name__ == "__main__":
    main()
