"""The keywords that many functions share. They are the command line's flags."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from ._json import settled

if TYPE_CHECKING:
    from ._rules import Rules

PathLike: TypeAlias = str | os.PathLike[str]
RulesLike: TypeAlias = "Rules | PathLike | Mapping[str, Any] | Iterable[Mapping[str, Any]]"
Progress: TypeAlias = bool | Callable[[float, str], object]


class RuleOptions(TypedDict, total=False):
    """`rules` is a `Rules`, a list of `rule`s, a rules file, or the content of one as a dict."""

    size: int | None
    box: str | tuple[int, int] | None
    variant: str | Iterable[str] | None
    rules: "RulesLike | None"
    skip_fields: str | Iterable[str] | None


class ReadOptions(RuleOptions, total=False):
    """What is said about an input. The rest is told from its content."""

    format: str | None
    alphabet: str | None
    column: str | int | None


class RunOptions(TypedDict, total=False):
    """`timeout` is in seconds. `progress` is True for a bar, or takes a share and a status."""

    threads: int | None
    timeout: float | None
    progress: Progress


class EncodingOptions(TypedDict, total=False):
    """How a puzzle becomes a formula."""

    encoding: str | None
    amo: str | None
    sums: str | None
    clues: str | None
    keep_duplicates: bool


class EngineOptions(EncodingOptions, total=False):
    """Which solver answers."""

    engine: str | None
    solver_cmd: str | None
    trust_solver: bool


class FolderOptions(TypedDict, total=False):
    """`out` is the result folder, from which the same search resumes. `shard` is "I/N"."""

    out: PathLike | None
    shard: str | None
    max_formulas: int
    stats: bool


class PlainOptions(ReadOptions, RunOptions, total=False):
    """For work on puzzles that needs no engine."""


class Options(PlainOptions, EngineOptions, total=False):
    """For work on puzzles."""


class SearchOptions(Options, FolderOptions, total=False):
    """For a search that starts from puzzles."""


class MakeOptions(RuleOptions, RunOptions, EngineOptions, total=False):
    """For work that starts from rules alone."""


class CensusOptions(MakeOptions, FolderOptions, total=False):
    """For a search that starts from rules alone."""


class MergeOptions(RunOptions, FolderOptions, total=False):
    """For joining result folders."""


def accept(kind: Any, options: Any) -> None:
    """Refuses a keyword that this kind of options lacks, and makes the others fit to read twice."""
    for key in options.keys() - kind.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {key!r}")
    for key, value in options.items():
        if isinstance(value, Iterable) and not isinstance(value, str):
            options[key] = settled(value)
    for key, needed in [("max_formulas", "out"), ("trust_solver", "solver_cmd")]:
        if options.get(key) and options.get(needed) is None:
            raise ValueError(f"{key} needs {needed}")
    if options.get("timeout") == math.inf:
        del options["timeout"]
