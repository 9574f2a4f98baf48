#!/usr/bin/env python3
"""Times `cluesat generate` on one thread, beside any peers, making minimal 9×9 puzzles.

In a peer's command, {count} stands for the number of puzzles, which it prints one to a line.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import common


def main() -> None:
    """Prints puzzles a second of CPU time, once all of them have proved minimal and distinct."""
    parser = common.parser(__doc__, needs_corpus=False)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--path", action="append", choices=["avx512", "avx2", "portable"])
    arguments = parser.parse_args()
    count = str(arguments.count)
    generate = [arguments.cluesat, "generate", "--threads", "1", "--count", count]
    generate += ["--seed", str(arguments.seed)]
    commands = {path: ["env", f"CLUESAT_SIMD={path}", *generate] for path in arguments.path or []}
    commands = commands or {"cluesat": generate}
    peers = common.peers(arguments)
    for peer, words in peers.items():
        commands[peer] = [word.replace("{count}", count) for word in words]

    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        timings = common.in_turn(commands, Path(temporary), arguments.repeats)
        best = min((timings[peer].cpu for peer in peers), default=None)
        for name, timing in timings.items():
            output = Path(temporary) / f"{name}.out"
            puzzles = common.read_puzzles(output)
            check = [arguments.cluesat, "check", "--minimal", str(output)]
            failed = subprocess.run(check, stdout=subprocess.DEVNULL, check=False).returncode
            if failed or len(set(puzzles)) != arguments.count:
                sys.exit(f"{name} did not print {count} different minimal puzzles")
            clues = statistics.mean(81 - puzzle.count(".") for puzzle in puzzles)
            ratio = f"{best / timing.cpu:.1f}×" if best else ""
            rows.append([name, f"{arguments.count / timing.cpu:,.0f}", ratio, f"{clues:.2f}"])
    seconds = {peer: timings[peer].cpu for peer in peers}
    common.record(arguments, "random minimal puzzles", next(iter(timings.values())).cpu, seconds)
    common.print_table(["program", "puzzles a second", "÷ best peer", "mean clues"], rows)


if __name__ == "__main__":
    main()
