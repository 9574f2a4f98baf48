#!/usr/bin/env python3
"""Canonical forms of 9×9 puzzles and grids: cluesat beside a peer, on one thread.

A peer reads boards on standard input and prints their row-minlex forms, in any order. Each input is
a set of random images of a collection. Cluesat must give those the forms of the collection itself,
and its maps must reach them. The last column counts the peer's forms that are not least.
The peer named `puzzles` runs on puzzles and the one named `grids` on grids.

    canon.py --corpus CORPUS --peer 'puzzles=gridchecker --similar --subcanon' \\
        --peer 'grids=gridchecker --solve --groupbygrid'
"""

import json
import os
import random
import re
import sys
import tempfile
from pathlib import Path

import common

COLLECTIONS = ["17clue", "random_minimal", "hardest_11plus", "minimal_39clue"]
GRIDS = "grids of 17clue"
BOARD = re.compile(r"^[.1-9]{81}", re.MULTILINE)


def through(command: common.Command, boards: list[str], folder: Path) -> list[str]:
    """The lines that a command prints for some boards."""
    source, output = folder / "through.txt", folder / "through.out"
    source.write_text("".join(f"{board}\n" for board in boards))
    common.run(command, output, stdin=source, codes=(0,))
    return output.read_text().splitlines()


def follows_map(line: str) -> bool:
    """Whether a JSON result's map takes its puzzle to its form."""
    result = json.loads(line)
    image = ["."] * 81
    for clue, name in zip(result["puzzle"], result["map"]["cells"], strict=True):
        if clue != ".":
            image[9 * int(name[1]) + int(name[3]) - 10] = str(
                result["map"]["digits"][int(clue) - 1]
            )
    return bool("".join(image) == result["canonical"])


def main() -> None:
    arguments = common.parser(__doc__).parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    canon = [arguments.cluesat, "canon", "--threads", "1"]
    peers, rng = common.peers(arguments), random.Random(arguments.seed)
    if peers.keys() - {"puzzles", "grids"}:
        sys.exit("a peer is named either puzzles or grids")
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sets = {key: common.read_puzzles(arguments.corpus / f"{key}.txt") for key in COLLECTIONS}
        sets[GRIDS] = through([arguments.cluesat, "solve"], sets["17clue"], folder)
        for key, boards in sets.items():
            images = [common.isomorph(board, rng) for board in boards]
            source = folder / "images.txt"
            source.write_text("".join(f"{image}\n" for image in images))
            peer = "grids" if key == GRIDS else "puzzles"
            commands = {"cluesat": canon} | ({peer: peers[peer]} if peer in peers else {})
            timings = common.in_turn(commands, folder, arguments.repeats, stdin=source)

            forms = common.read_puzzles(folder / "cluesat.out")
            mapped = through([*canon, "--json"], images[:1000], folder)
            if forms != through(canon, boards, folder) or not all(map(follows_map, mapped)):
                sys.exit(f"{key}: cluesat gave a wrong form or map")
            row: list[object] = [key, len(boards), f"{len(boards) / timings['cluesat'].cpu:,.0f}"]
            if peer in peers:
                theirs = BOARD.findall((folder / f"{peer}.out").read_text())
                pairs = list(zip(through(canon, theirs, folder), theirs, strict=True))
                if any(ours > other for ours, other in pairs):
                    sys.exit(f"{key}: the peer found a form that is less than cluesat's")
                if {ours for ours, _ in pairs} != set(forms):
                    sys.exit(f"{key}: the peer answered for other classes")
                if key in ("17clue", GRIDS):
                    seconds = {Path(peers[peer][0]).name: timings[peer].cpu}
                    common.record(
                        arguments, f"canonical forms of {key}", timings["cluesat"].cpu, seconds
                    )
                row += [
                    f"{len(boards) / timings[peer].cpu:,.0f}",
                    f"{timings[peer].cpu / timings['cluesat'].cpu:.1f}×",
                    sum(ours < other for ours, other in pairs),
                ]
            rows.append(row)
    header = ["input", "boards", "cluesat, a second", "peer, a second", "ratio", "peer not least"]
    common.print_table(header, rows)


if __name__ == "__main__":
    main()
