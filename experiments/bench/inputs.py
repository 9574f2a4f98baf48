#!/usr/bin/env python3
"""Times reading in each format, `audit` on large sets, and the refusal of hostile inputs."""

import gzip
import json
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import common

MEMORY_CAP = 2 << 30
READ_PUZZLES = 200_000


def reading(builds: list[str], puzzles: list[str], repeats: int, folder: Path) -> None:
    """Has each build in turn convert the same puzzles from each format, and checks the lines."""
    grid = "123456789456789123789123456231564897564897231897231564312645978645978312978312645"

    def rows(puzzle: str) -> list[str]:
        return [puzzle[start : start + 9] for start in range(0, 81, 9)]

    formats: dict[str, tuple[str, Callable[[str], str]]] = {
        "lines": ("", lambda puzzle: puzzle),
        "CSV with solutions": ("quizzes,solutions\n", lambda puzzle: f"{puzzle},{grid}"),
        "JSON Lines": ("", lambda puzzle: json.dumps({"puzzle": puzzle, "rating": 1.2})),
        "grids": ("", lambda puzzle: "\n".join(rows(puzzle)) + "\n"),
    }
    table = []
    for name, (header, spell) in formats.items():
        source, output = folder / "set", folder / "set.out"
        source.write_text(header + "".join(spell(puzzle) + "\n" for puzzle in puzzles))
        rates = dict.fromkeys(builds, 0.0)
        for build in builds * repeats:
            timing = common.run([build, "convert", "--threads", "1", str(source)], output)
            if output.read_text().split() != puzzles:
                sys.exit(f"{name} did not read back")
            rates[build] = max(rates[build], len(puzzles) / timing.cpu)
        table.append([name, *(f"{rate:,.0f}" for rate in rates.values())])
    print("Puzzles a CPU second, in the quickest run:\n")
    common.print_table(["format", *(Path(build).name for build in builds)], table)


def auditing(cluesat: str, sources: list[Path], ignore: str | None, folder: Path) -> None:
    """Audits each set whole."""
    table = []
    for source in sources:
        output = folder / "audit.out"
        flags = ["--ignore", ignore] if ignore else []
        command = [cluesat, "audit", "--json", "--threads", "1", *flags, str(source)]
        timing = common.run(command, output)
        with output.open("rb") as lines:
            lines.seek(max(0, output.stat().st_size - 10_000))
            summary = json.loads(lines.read().splitlines()[-1])
        if not summary["complete"]:
            sys.exit(f"the audit of {source} was cut short")
        counts = [f"{summary[key]:,}" for key in ("puzzles", "classes")]
        table.append([*counts, f"{timing.cpu:.1f}", f"{timing.peak_mb:.0f}"])
    common.print_table(["puzzles", "classes", "CPU seconds", "peak MB"], table)


def padded_puzzles(cluesat: str, corpus: Path, count: int, rng: random.Random, path: Path) -> None:
    """Writes unique puzzles of nearly all different classes: minimal ones with clues added."""
    source = corpus / "random_minimal.txt"
    solved = subprocess.run([cluesat, "solve", source], capture_output=True, check=True, text=True)
    pairs = zip(common.read_puzzles(source), solved.stdout.split(), strict=True)
    bases = [(puzzle.encode(), grid.encode()) for puzzle, grid in pairs]
    with path.open("wb") as out:
        for index in range(count):
            puzzle, grid = bases[index % len(bases)]
            cells = bytearray(puzzle)
            for cell in rng.choices(range(81), k=10):
                cells[cell] = grid[cell]
            out.write(cells + b"\n")


def refusals(cluesat: str, rng: random.Random, folder: Path) -> None:
    """Feeds each hostile input to `check`, with its address space capped."""

    def bomb(unit: bytes) -> bytes:
        return gzip.compress(unit * ((16 << 20) // len(unit))) * 640

    cases: dict[str, tuple[Callable[[], bytes], list[str]]] = {
        "a 200 MB line": (lambda: b"." * 200_000_000, []),
        "a million nested brackets": (lambda: b"[" * 1_000_000, []),
        "a binary file": (lambda: rng.randbytes(1_000_000), []),
        "10 GiB of zero bytes in gzip": (lambda: bomb(b"\0"), []),
        "10 GiB of digits in gzip": (lambda: bomb(b"0"), []),
        "10 GiB of empty lines in gzip": (lambda: bomb(b"\n"), []),
        "10 GiB of prose in gzip": (lambda: bomb(b"some, words\n"), []),
        "`--size 100000`": (lambda: b"." * 81, ["--size", "100000"]),
    }
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    table = []
    for name, (content, flags) in cases.items():
        source, output = folder / "hostile", folder / "hostile.out"
        source.write_bytes(content())
        timing = common.run([cluesat, "check", *flags], output, stdin=source, codes=(2,))
        message = output.with_suffix(".err").read_text().splitlines()[-1]
        table.append([name, f"{timing.cpu:.2f}", message.split(": ")[-1]])
    common.print_table(["input", "CPU seconds", "message"], table)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("job", choices=["read", "audit", "refuse"])
    parser.add_argument("--counts", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--ignore", help="the findings that the audit does not look for")
    parser.add_argument("--beside", nargs="+", default=[], help="other builds that also read")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.job == "read":
            puzzles = common.read_puzzles(arguments.corpus / "17clue.txt")
            builds = [arguments.cluesat, *arguments.beside]
            reading(builds, rng.choices(puzzles, k=READ_PUZZLES), arguments.repeats, folder)
        elif arguments.job == "audit":
            sources = {folder / str(count): count for count in arguments.counts}
            for source, count in sources.items():
                padded_puzzles(arguments.cluesat, arguments.corpus, count, rng, source)
            auditing(arguments.cluesat, list(sources), arguments.ignore, folder)
        else:
            refusals(arguments.cluesat, rng, folder)


if __name__ == "__main__":
    main()
