"""Results as pandas frames."""

import dataclasses
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ._puzzle import Puzzle

if TYPE_CHECKING:
    import pandas as pd


def _cell(value: object) -> object:
    if isinstance(value, list):
        return list(map(_cell, value))
    # A line of cells would be read back as a classic puzzle.
    if isinstance(value, Puzzle) and value._board.has_default_rules():
        return str(value)
    return value


def _row(result: Any) -> dict[str, Any]:
    if isinstance(result, Puzzle):
        own = {"puzzle": result, "clues": result.clue_count, "name": result.name}
        row = {**own, "line": result.line}
        row |= {key + "_" * (key in row and key != "name"): v for key, v in result.fields.items()}
    else:
        row = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    return {key: _cell(value) for key, value in row.items()}


def to_pandas(results: Iterable[Any]) -> "pd.DataFrame":
    """A frame with a row for each result or puzzle, and a column for each field that any has.

    A board becomes a string, unless that would lose its rules: then it stays a `Puzzle`.
    """
    import pandas as pd

    return pd.DataFrame(list(map(_row, results))).dropna(axis="columns", how="all")
