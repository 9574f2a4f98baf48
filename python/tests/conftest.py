"""The command line, which the tests hold Python's answers against. CLUESAT names the program."""

import dataclasses
import json
import os
import subprocess
from pathlib import Path

import pytest

import cluesat

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("CLUESAT", ROOT / "target" / "debug" / "cluesat")

SMALL = "..1.3.....32...."
DRAFT = ".....1..1.43.31."
CLASH = "11.............."
GRID = "1234341221434321"
SEVENTEEN = "1..........274.......5....4.3.......75............96...4...6..........71.....1.3."
INKALA = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


def run(*words):
    return subprocess.run(
        [PROGRAM, *map(str, words)], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )


def printed(*words, kind="result"):
    """The objects of one kind that a command prints with --json."""
    done = run(*words, "--json")
    assert done.returncode in (0, 1), done.stderr
    rows = map(json.loads, done.stdout.splitlines())
    return [{k: v for k, v in row.items() if k != "type"} for row in rows if row["type"] == kind]


def plain(value):
    """A result as JSON would have it, without the fields that are None."""
    if isinstance(value, cluesat.Puzzle):
        return str(value)
    if isinstance(value, list):
        return list(map(plain, value))
    if dataclasses.is_dataclass(value):
        fields = {key: plain(one) for key, one in vars(value).items() if one is not None}
        return fields | {
            key: str(fields[key]) for key in fields.keys() & {"orbit", "automorphisms"}
        }
    return value


def assert_same(results, *words, but=()):
    """The command prints these results, and no field that they lack, apart from some."""
    ours, theirs = plain(list(results)), printed(*words)
    assert len(ours) == len(theirs) > 0
    for own, row in zip(ours, theirs, strict=True):
        row = {k: v for k, v in row.items() if v is not None and k not in ("rules", *but)}
        assert {key: own.get(key) for key in row} == row


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
