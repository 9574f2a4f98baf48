"""Many puzzles, in the form in which a job takes them."""

import contextlib
import dataclasses
import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._puzzle import Puzzle, PuzzleLike, board_of, digits, numbers
from ._rules import UNSAID, reader, reading

if TYPE_CHECKING:
    from ._native import _Data

Puzzles: TypeAlias = "PuzzleLike | Iterable[PuzzleLike]"


@dataclasses.dataclass(frozen=True)
class Input:
    """Cells with their size, text, a file, strings or puzzles; how to read that; and its name."""

    name: str
    said: str
    data: tuple[bytes | NDArray[Any], int] | bytes | Path | _native.Strings | list[Puzzle]
    count: int | None = None
    shape: tuple[int, ...] | None = None
    has_puzzles: bool = False
    index: Any = None
    """The labels of the puzzles, if they came from pandas."""

    def native(self) -> tuple[str, _native.Reading, "_Data"]:
        data: Any = self.data
        if self.has_puzzles:
            data = [puzzle._board for puzzle in data]
        return self.name, reader(self.said), data


def _of_board(board: _native.Board, name: str) -> Input:
    return Input(name, UNSAID, [Puzzle._of(board)], 1, has_puzzles=True)


def one(puzzle: object, options: Mapping[str, Any]) -> Input:
    """Just one puzzle."""
    return _of_board(board_of(puzzle, reading(options)), "the puzzle")


def empty(options: Mapping[str, Any]) -> Input:
    """The empty board of the stated rules."""
    return _of_board(reader(reading(options)).empty(), "the rules")


def many(
    puzzles: Any,
    name: str,
    options: Mapping[str, Any],
    *,
    may_be_one: bool = False,
    lend: bool = False,
    **more: bool,
) -> Input:
    """Some puzzles: a file, text, an array, or an iterable of anything that is a puzzle.

    With `may_be_one`, an array that has the shape of a board is that board. Only work that is done
    at once may `lend` an array in place of a copy. `more` is for the reader.
    """
    said = reading(options, **more)
    stated = reader(said).size
    if isinstance(puzzles, os.PathLike) or (isinstance(puzzles, str) and os.path.exists(puzzles)):
        if os.path.isdir(puzzles):
            raise IsADirectoryError(f"{os.fspath(puzzles)} is a folder, not a file of puzzles")
        return Input(os.fspath(puzzles), said, Path(puzzles).absolute())
    if isinstance(puzzles, str):
        name, puzzles = f"{name} (read as text, since no file has this name)", puzzles.encode()
    if isinstance(puzzles, bytes):
        return Input(name, said, puzzles)
    if isinstance(puzzles, Puzzle | Mapping):
        return _of_board(board_of(puzzles, said, name), name)
    if not hasattr(puzzles, "__array__"):
        if not isinstance(puzzles, Iterable):
            raise TypeError(f"{name} must be a file, an array or some puzzles, not {puzzles!r}")
        puzzles = puzzles if isinstance(puzzles, list) else list(puzzles)
    array = numbers(puzzles)
    if array is None or array.shape == (0,):
        listed = _of_items(puzzles, name, said)
    elif may_be_one and _is_one_board(array, stated, name):
        return _of_board(board_of(array, said, name), name)
    else:
        listed = _of_array(array, name, said, lend)
    return dataclasses.replace(listed, index=puzzles.index) if hasattr(puzzles, "loc") else listed


def _of_items(puzzles: Any, name: str, said: str) -> Input:
    # Such a frame has too few columns to have one for each cell.
    if hasattr(puzzles, "columns") and 1 < len(puzzles.columns) < 16:
        raise TypeError(f"{name} is a whole frame; give its column of puzzles, or its to_csv()")
    items = puzzles if isinstance(puzzles, list) else np.asanyarray(puzzles).tolist()
    with contextlib.suppress(TypeError):
        return Input(name, said, _native.Strings(items), len(items))
    boards = (board_of(item, said, f"{name}[{index}]") for index, item in enumerate(items))
    return Input(name, UNSAID, list(map(Puzzle._of, boards)), len(items), has_puzzles=True)


def _is_one_board(array: NDArray[Any], stated: int | None, name: str) -> bool:
    side = array.shape[0] if array.ndim else 0
    if array.shape != (side, side):
        return array.ndim == 1
    smaller = math.isqrt(side)
    if stated is None and smaller * smaller == side and smaller >= 4:
        raise ValueError(
            f"{name} may be one board of size {side} or {side} of size {smaller}; give size="
        )
    return stated in (None, side)


def _of_array(array: NDArray[Any], name: str, said: str, lend: bool) -> Input:
    size = math.isqrt(math.prod(array.shape[1:]))
    if size < 4 or array.shape[1:] not in [(size, size), (size * size,)]:
        raise ValueError(f"{name} has the shape {array.shape}, not (n, 9, 9), (n, 81) or the like")
    # The native half reads these two types where they are.
    is_native = lend and array.dtype in (np.uint8, np.int64)
    cells = (
        np.require(array, requirements=["C", "A"]).reshape(-1) if is_native else digits(array, name)
    )
    return Input(name, said, (cells, size), len(array), array.shape)
