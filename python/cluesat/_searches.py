"""Searches. Each keeps its results in the folder `out`, from which the same call resumes."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Unpack

from ._inputs import Input, Puzzles, empty, many
from ._json import picked
from ._options import CensusOptions, FolderOptions, MergeOptions, PathLike, SearchOptions, accept
from ._questions import proof
from ._results import Bounds, Estimate, Found, GridClass, UnavoidableSet
from ._work import Results, Work


class Listing(Results[Found]):
    """The puzzles of a census or a scan, whose time can be told before it is run."""

    def estimate(self) -> Estimate:
        """Times random samples of the work, for about ten seconds, and searches nothing.

        It is for the whole search, whatever its shard or its folder holds.
        """
        arguments = {**self._work.arguments, "estimate": True}
        work = dataclasses.replace(self._work, arguments=arguments, has_folder=False)
        return Estimate._of(work.answer())


def _search(kind: str, inputs: list[Input], options: Mapping[str, Any], **arguments: Any) -> Work:
    if options.get("stats") and kind not in ("census", "scan", "minimum", "merge"):
        raise ValueError(f"stats has no effect on {kind}")
    folder = picked(options, FolderOptions.__optional_keys__)
    has_folder = "out" in folder or arguments.get("certify") is not None
    request = {"kind": {kind: arguments}, **folder}
    return Work("search", request, inputs, options, has_folder=has_folder)


def _rules(options: Mapping[str, Any]) -> list[Input]:
    accept(CensusOptions, options)
    return [empty(options)]


def _starts(puzzles: object, known: object, options: Mapping[str, Any]) -> list[Input]:
    accept(SearchOptions, options)
    starts = empty(options) if puzzles is None else many(puzzles, "input", options, may_be_one=True)
    return [starts] if known is None else [starts, many(known, "known", options, may_be_one=True)]


def census(
    *,
    max_clues: int | None = None,
    symmetry: bool = True,
    method: Literal["grids", "clues"] | None = None,
    pool: int | None = None,
    certify: PathLike | None = None,
    drat: bool = False,
    **options: Unpack[CensusOptions],
) -> Listing:
    """Every class of minimal puzzle of some rules, each as its canonical form.

    The `method` is picked to suit the rules, and `pool` limits the grids that "clues" keeps.
    `certify` is a folder for the proof that none has `max_clues` or fewer.

    >>> len(list(census(size=4)))
    36
    """
    asked = {"max_clues": max_clues, "symmetry": symmetry, "certify": proof(certify, drat)}
    work = _search("census", _rules(options), options, method=method, pool=pool, **asked)
    return Listing(work, Found._of)


def scan(
    grids: Puzzles,
    *,
    max_clues: int | None = None,
    classes: bool = False,
    symmetry: bool = True,
    **options: Unpack[SearchOptions],
) -> Listing:
    """Every minimal puzzle of a grid or of several, or with `classes` one of each class.

    A unique puzzle stands for its solution.
    """
    asked = {"max_clues": max_clues, "classes": classes, "symmetry": symmetry}
    return Listing(_search("scan", _starts(grids, None, options), options, **asked), Found._of)


def minimum(
    grids: Puzzles,
    *,
    symmetry: bool = True,
    certify: PathLike | None = None,
    drat: bool = False,
    **options: Unpack[SearchOptions],
) -> Results[Bounds]:
    """The fewest clues that each grid needs. After a timeout, the bounds come before `Stopped`.

    >>> [bounds.minimum for bounds in minimum("1234341221434321")]
    [4]
    """
    asked = {"symmetry": symmetry, "certify": proof(certify, drat)}
    return Results(_search("minimum", _starts(grids, None, options), options, **asked), Bounds._of)


def hunt(
    starts: "Puzzles | None" = None,
    *,
    most: bool = False,
    hardest: bool = False,
    target: int | None = None,
    count: int = 1,
    known: "Puzzles | None" = None,
    seed: int | None = None,
    **options: Unpack[SearchOptions],
) -> Results[Found]:
    """Searches heuristically for minimal puzzles with few clues, the `most`, or the `hardest`.

    It gives each new puzzle that beats all before it, until `count` classes meet the `target`.
    With no target it goes on until it is stopped. The classes of `known` are left out.
    """
    if most and hardest:
        raise ValueError("give most or hardest, not both")
    if count != 1 and target is None:
        raise ValueError("count needs a target")
    inputs, settings = _starts(starts, known, options), {**options, "seed": seed}
    asked = {"most": most, "hardest": hardest, "target": target, "count": count}
    work = _search("hunt", inputs, settings, has_starts=starts is not None, **asked)
    return Results(work, Found._of)


def near(
    puzzles: Puzzles,
    *,
    remove: int = 1,
    add: int = 1,
    known: "Puzzles | None" = None,
    **options: Unpack[SearchOptions],
) -> Results[Found]:
    """The classes of minimal puzzle that come of removing some clues and adding some."""
    work = _search("near", _starts(puzzles, known, options), options, remove=remove, add=add)
    return Results(work, Found._of)


def pattern(
    puzzles: Puzzles,
    *,
    minimal: bool = False,
    known: "Puzzles | None" = None,
    **options: Unpack[SearchOptions],
) -> Results[Found]:
    """The classes of unique puzzle that have their clues where these have any digit."""
    work = _search("pattern", _starts(puzzles, known, options), options, minimal=minimal)
    return Results(work, Found._of)


def unavoidable(
    grids: Puzzles, *, max_size: int = 12, **options: Unpack[SearchOptions]
) -> Results[UnavoidableSet]:
    """A grid's minimal unavoidable sets of up to `max_size` cells, smallest first."""
    work = _search("unavoidable", _starts(grids, None, options), options, max_size=max_size)
    return Results(work, UnavoidableSet._of)


def grids(**options: Unpack[CensusOptions]) -> Results[GridClass]:
    """One grid of each class, in ascending order."""
    return Results(_search("grids", _rules(options), options), GridClass._of)


def unsat(**options: Unpack[CensusOptions]) -> Results[Found]:
    """The classes of the smallest clue sets that break no rule, yet have no solution."""
    return Results(_search("unsat", _rules(options), options), Found._of)


def _any_result(fields: dict[str, Any]) -> Found | Bounds | GridClass | UnavoidableSet:
    if "puzzle" in fields:
        return Bounds._of(fields) if "upper" in fields else Found._of(fields)
    return UnavoidableSet._of(fields) if "cells" in fields else GridClass._of(fields)


def merge(
    shards: Iterable[PathLike], **options: Unpack[MergeOptions]
) -> Results[Found | Bounds | GridClass | UnavoidableSet]:
    """Joins the folders of a search's shards, and gives what the whole search would have."""
    accept(MergeOptions, options)
    if isinstance(shards, str):
        raise TypeError("shards must be a list of folders")
    if not (folders := list(shards)):
        raise ValueError("shards names no folder")
    return Results(_search("merge", [], options, shards=folders), _any_result)
