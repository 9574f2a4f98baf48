#!/usr/bin/env python3
"""Runs the censuses of a spec with and without symmetry reduction, and stores what it saves.

The spec is a JSON object that gives each census a name and the flags of `cluesat search census`.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import common


def compare(program: str, flags: str, output: Path) -> dict[str, Any]:
    """The figures of one census. Both ways must print the same puzzles."""
    command = [program, "search", "census", "--json", "--threads", "1", *flags.split()]
    summaries, seconds, puzzles = [], [], []
    for way in ([], ["--no-symmetry"]):
        seconds.append(round(common.run([*command, *way], output, codes=[0]).cpu, 4))
        *results, summary = map(json.loads, output.read_text().splitlines())
        summaries.append(summary)
        puzzles.append(sorted(result["puzzle"] for result in results))
    fast, slow = summaries
    if puzzles[0] != puzzles[1] or any(fast[k] != slow[k] for k in ("grids", "by_clues")):
        sys.exit(f"{flags}: the two ways disagree")
    return {
        "flags": flags,
        "grids": fast["grids"],
        "by_clues": fast["by_clues"],
        "scans": {"with": fast["scans"], "without": slow["scans"]},
        "seconds": {"with": seconds[0], "without": seconds[1]},
    }


def row(name: str, census: dict[str, Any]) -> list[object]:
    """A census as a row of the table."""
    found = "; ".join(f"{clues}: {n['classes']:,}" for clues, n in census["by_clues"].items())
    counts = [f"{int(count):,}" for count in (census["grids"], *census["scans"].values())]
    return [name, found or "none", *counts, *(f"{cpu:.3f}" for cpu in census["seconds"].values())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec", type=Path)
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    parser.add_argument("--cluesat", default="target/release/cluesat", help="the release binary")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "census.jsonl"
        spec = json.loads(arguments.spec.read_text())
        results = {name: compare(arguments.cluesat, flags, output) for name, flags in spec.items()}
    header = ["census", "clues: classes", "grids", "scans", "scans without"]
    rows = [row(name, census) for name, census in results.items()]
    common.print_table([*header, "seconds", "seconds without"], rows)
    if arguments.out:
        arguments.out.write_text(json.dumps(results, indent=2, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
