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
    return str(value) if isinstance(value, Puzzle) and not value._header() else value


def _stated_solution(puzzle: Puzzle) -> Puzzle | str | None:
    try:
        return puzzle.stated_solution
    except ValueError as no_grid:
        return str(no_grid)


def _row(result: Any) -> dict[str, Any]:
    row: dict[str, Any]
    if isinstance(result, Puzzle):
        row = {"puzzle": result, "solution": _stated_solution(result), "clues": result.clue_count}
        row |= {"name": result.name, "line": result.line}
        taken = {key for key, value in row.items() if value is not None and key != "name"}
        row |= {key + "_" * (key in taken): text for key, text in result.fields.items()}
    else:
        row = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    row = {key: _cell(value) for key, value in row.items()}
    # A file gets only `str` of a `Puzzle`, so the rest needs the columns that the reader knows.
    for board in [value for value in row.values() if isinstance(value, Puzzle)]:
        row |= board._header()
    return row


def to_pandas(results: Iterable[Any]) -> "pd.DataFrame":
    """A frame with a row for each result or puzzle, and a column for each field that any has.

    A board becomes a string if that reads back as the same puzzle. Otherwise it stays a `Puzzle`,
    and its row has `rules` or `alphabet`, so that `to_csv` keeps them.
    """
    import pandas as pd

    return pd.DataFrame(list(map(_row, results))).dropna(axis="columns", how="all")


def labelled(frame: "pd.DataFrame", index: Any) -> "pd.DataFrame":
    """Gives each row the label of the puzzle on its `line`, if the puzzles came from pandas."""
    if index is not None and "line" in frame:
        lines = frame["line"]
        # A folder's results keep the lines of the file that an earlier run was given.
        places = lines if lines.max() <= len(index) else lines.rank(method="dense").astype(int)
        frame.index = index.take(places - 1)
    return frame
