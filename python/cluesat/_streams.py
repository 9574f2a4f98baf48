"""Work on many puzzles, on all cores and in order."""

import functools
import itertools
import json
import operator
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from ._inputs import Input, Puzzles, empty, many
from ._json import dumps, names
from ._options import MakeOptions, Options, PathLike, PlainOptions, ReadOptions, accept
from ._puzzle import Puzzle
from ._questions import proof
from ._results import Audit, Batch, Canonical, Checked, Finding, Found, Rated, puzzle_of
from ._rules import UNSAID, reading
from ._work import Results, Work, seed_or_fresh, warn

# In the order of the native half's codes.
_VERDICTS = np.array(["none", "unique", "multiple", "unknown"])


def _input(
    puzzles: object, name: str, options: Mapping[str, Any], *, lend: bool = False, **more: bool
) -> Input:
    """Some puzzles. Those of `read` are streamed from their file, and keep their lines."""
    if isinstance(puzzles, Results) and puzzles._work.task == "read":
        [file] = puzzles._work.inputs
        if reading(options) == UNSAID and puzzles._work.on_fault is None:
            said = json.loads(file.said) | {"keep_fields": False} | more
            return Input(file.name, dumps(said), file.data)
    return many(puzzles, name, options, lend=lend, **more)


def _each(
    puzzles: object, options: Mapping[str, Any], task: str, kind: Any = Options, **arguments: Any
) -> Work:
    accept(kind, options)
    source = _input(puzzles, "puzzles", options)
    return Work(task, arguments, [source], options, total=source.count)


def read(
    file: PathLike, *, errors: Literal["raise", "warn"] = "raise", **options: Unpack[ReadOptions]
) -> Results[Puzzle]:
    """The puzzles of a file in any format, each with its rules, name, line and other `fields`.

    A part that cannot be read raises ValueError with its place. With `errors="warn"` it gives a
    warning, and reading goes on.
    """
    accept(ReadOptions, options)
    if errors not in ("raise", "warn"):
        raise ValueError(f'errors is "raise" or "warn", not {errors!r}')
    Path(file).stat()
    source = many(Path(file), "", options, keep_fields=True)
    work = Work("read", {}, [source], {}, on_fault=warn if errors == "warn" else None)
    return Results(work, puzzle_of)


def check_many(puzzles: Puzzles, **options: Unpack[Options]) -> Batch:
    """Checks many puzzles at the speed of the command line, and gives arrays.

    They are an array such as (n, 9, 9) or (n, 81), an iterable of anything that is a puzzle, or a
    file. Those that a timeout leaves no time for are "unknown".

    >>> check_many(["..1.3.....32....", "." * 16]).verdicts.tolist()
    ['unique', 'multiple']
    """
    accept(Options, options)
    source = _input(puzzles, "puzzles", options, lend=True)
    shape = source.shape
    work = Work("check_many", {"spelled": shape is None}, [source], options, total=source.count)
    codes = bytearray()

    def solutions() -> Iterator[Any]:
        for chunk in work.run():
            codes.extend(chunk["verdicts"])
            yield chunk["solutions"]

    found: NDArray[Any]
    if shape is None:
        found = np.fromiter(itertools.chain.from_iterable(solutions()), object)
    else:
        cells = functools.reduce(operator.iadd, solutions(), bytearray())
        found = np.frombuffer(cells, np.uint8).reshape(shape)
    # NumPy's own large arrays ask for huge pages, which can take as long to get as the solving.
    verdicts = np.frombuffer(bytearray(len(codes) * _VERDICTS.itemsize), _VERDICTS.dtype)
    _VERDICTS.take(np.frombuffer(codes, np.uint8), out=verdicts, mode="clip")
    return Batch(verdicts, found, source.index)


def check_each(
    puzzles: Puzzles,
    *,
    minimal: bool = False,
    why: bool = False,
    certify: PathLike | None = None,
    drat: bool = False,
    **options: Unpack[Options],
) -> Results[Checked]:
    """`check` for each of many puzzles. One certificate holds all their claims."""
    work = _each(puzzles, options, "check", minimal=minimal, why=why, certify=proof(certify, drat))
    work.has_folder = certify is not None
    return Results(work, Checked._of)


def rate_each(
    puzzles: Puzzles, *, braid: bool = True, backdoor: bool = False, **options: Unpack[Options]
) -> Results[Rated]:
    """`rate` for each of many puzzles."""
    return Results(_each(puzzles, options, "rate", braid=braid, backdoor=backdoor), Rated._of)


def canon_each(
    puzzles: Puzzles, *, dedup: bool = False, map: bool = False, **options: Unpack[PlainOptions]
) -> Results[Canonical]:
    """`canon` for each of many puzzles, or with `dedup` for the first of each class.

    `map` adds the number of automorphisms, and where each digit and cell goes.
    """
    work = _each(puzzles, options, "canon", PlainOptions, dedup=dedup, map=map)
    return Results(work, Canonical._of)


def audit(
    puzzles: Puzzles,
    *,
    against: "Puzzles | None" = None,
    ignore: str | Iterable[str] | None = None,
    **options: Unpack[Options],
) -> Audit:
    """Finds a data set's faults, duplicates, and overlap with the set `against`.

    `ignore` is any of unsolvable, ambiguous, non-minimal, wrong-solution, duplicate, isomorph and
    overlap. An audit that is cut short raises `Stopped`, and a set with no puzzle that can be read
    raises ValueError.
    """
    accept(Options, options)
    ignored, unreadable = names(ignore), list[str]()
    inputs = [_input(puzzles, "puzzles", options, solutions="wrong-solution" not in ignored)]
    if against is not None:
        inputs.append(_input(against, "against", options))
    work = Work("audit", {"ignore": ignored}, inputs, options, on_fault=unreadable.append)
    results = Results(work, Finding._of)
    try:
        findings, summary = list(results), results.summary or {}
    except TimeoutError as stopped:
        if unreadable:
            stopped.add_note(unreadable[-1])
        raise
    # No findings must not pass for a clean set where nothing was read. `against` is read first.
    for source, total, fault in zip(inputs, ["puzzles", "against"], [-1, 0], strict=False):
        if summary[total] == 0 and source.count != 0:
            raise ValueError(unreadable[fault])
    return Audit(findings=findings, unreadable=unreadable, summary=summary, _index=inputs[0].index)


def generate(
    count: int = 1,
    *,
    min_clues: int | None = None,
    max_clues: int | None = None,
    symmetry: str = "none",
    grade: str | None = None,
    depth: int | None = None,
    braid: int | None = None,
    pad: bool = False,
    attempts: int | None = None,
    seed: int | None = None,
    **options: Unpack[MakeOptions],
) -> Results[Found]:
    """Makes random puzzles, minimal or to order. The variant "killer" asks for cages.

    `pad` allows clues beyond a minimal set. When `attempts` grids in a row yield no puzzle, it
    raises `Stopped`. Without a seed, a fresh one is drawn, which each result has.

    >>> [found.clues <= 5 for found in generate(2, size=4, max_clues=5)]
    [True, True]
    """
    accept(MakeOptions, options)
    variants = names(options.get("variant"))
    rules = empty({**options, "variant": [name for name in variants if name != "killer"]})
    order = {"count": count, "min_clues": min_clues, "max_clues": max_clues, "symmetry": symmetry}
    order |= {"grade": grade, "depth": depth, "braid": braid, "pad": pad, "attempts": attempts}
    order["killer"] = "killer" in variants
    settings = {**options, "seed": seed_or_fresh(seed)}
    return Results(Work("generate", order, [rules], settings, total=count), Found._of)
