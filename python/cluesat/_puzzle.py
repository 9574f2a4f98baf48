"""One puzzle, from any value that states one."""

import functools
import json
import math
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._json import dumps
from ._options import ReadOptions, accept
from ._rules import Rules, reader, reading

if TYPE_CHECKING:
    from ._native import _State

PuzzleLike: TypeAlias = (
    "Puzzle | str | bytes | os.PathLike[str] | Sequence[Any] | Mapping[str, Any] | NDArray[Any]"
)

# So many cells are converted at once, which stay in the cache while they are checked.
_BLOCK = 1 << 15


@functools.total_ordering
class Puzzle:
    """Rules and clues. A full grid is a puzzle too, and so are pencilmarks.

    It is made from text or a link in any format, a `Path`, nested lists, an array with 0 for a
    blank, or nothing, for the empty board. It cannot be changed. Two puzzles are equal if their
    rules and clues are. `str` gives its cells on one line, without the rules.

    >>> Puzzle([[0, 0, 1, 0], [3, 0, 0, 0], [0, 0, 3, 2], [0, 0, 0, 0]])
    Puzzle('..1.3.....32....')
    """

    __slots__ = ("_board", "_fields")
    _fields: dict[str, str] | None

    def __init__(self, puzzle: "PuzzleLike | None" = None, **options: Unpack[ReadOptions]) -> None:
        accept(ReadOptions, options)
        said = reading(options, solutions=True)
        self._board = reader(said).empty() if puzzle is None else board_of(puzzle, said)
        self._fields = puzzle._fields if isinstance(puzzle, Puzzle) else None

    @classmethod
    def _of(cls, board: _native.Board, fields: dict[str, str] | None = None) -> "Puzzle":
        puzzle = cls.__new__(cls)
        puzzle._board, puzzle._fields = board, fields
        return puzzle

    @property
    def size(self) -> int:
        """The number of digits, rows and columns."""
        return self._board.size

    @property
    def rules(self) -> Rules:
        """Its rules."""
        return Rules._of(self._board.rules())

    @property
    def clue_count(self) -> int:
        """The number of givens or, in pencilmarks, of digits ruled out."""
        return self._board.clue_count

    @property
    def is_pencilmark(self) -> bool:
        """Whether its clues are digits ruled out."""
        return self._board.givens() is None

    @property
    def allowed(self) -> list[list[list[int]]]:
        """For each row and column, the digits that the cell's own clues allow."""
        cells, size = list(map(list, self._board.allowed())), self.size
        return [cells[start : start + size] for start in range(0, len(cells), size)]

    @property
    def name(self) -> str | None:
        """The name or id that its input gave it."""
        return self._board.name

    @property
    def line(self) -> int:
        """The line of its input on which it starts, counted from 1."""
        return self._board.line

    @property
    def fields(self) -> dict[str, str]:
        """The other fields of the row that `read` found it in, as text."""
        return dict(self._board.fields() if self._fields is None else self._fields)

    @property
    def stated_solution(self) -> "Puzzle | None":
        """The solution that its input had beside it, which was not held against the clues.

        Raises ValueError if what was stated is no grid.
        """
        board = self._board.solution()
        return None if board is None else Puzzle._of(board)

    def to_numpy(self) -> NDArray[np.uint8]:
        """Its givens as a square array, with 0 for a blank."""
        givens = self._board.givens()
        if givens is None:
            raise ValueError("pencilmarks have no array of givens; see `allowed`")
        return np.frombuffer(bytearray(givens), np.uint8).reshape(self.size, self.size)

    def to_text(self) -> str:
        """Text that the command line and `Puzzle` read back with its rules and name."""
        return self._board.text().decode()

    def to_svg(self) -> str:
        """A picture of it, with its rules."""
        return self._board.svg()

    def to_link(self) -> str:
        """A link that opens it in f-puzzles. Raises ValueError if that cannot state its rules."""
        return self._board.link()

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _header(self) -> dict[str, str]:
        """The rules and the alphabet, as far as its cells alone would be read with others."""
        return dict(re.findall(r"^# (rules|alphabet): (.*)$", self.to_text(), re.MULTILINE))

    def __str__(self) -> str:
        return self._board.spell(False)

    def __repr__(self) -> str:
        said = self._header().items()
        words = (f", {key}={json.loads(text) if key == 'rules' else text!r}" for key, text in said)
        return f"Puzzle({str(self)!r}{''.join(words)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self._board.is_same(other._board)

    def __lt__(self, other: "Puzzle") -> bool:
        if not isinstance(other, Puzzle):
            return NotImplemented
        own, its = ((one._board.spell(True), one._board.rules()) for one in (self, other))
        return own < its

    def __hash__(self) -> int:
        return hash(self._board.spell(True))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._board.rules(), self._board.state(), self.fields)


def _restore(rules: str, state: "_State", fields: dict[str, str]) -> Puzzle:
    return Puzzle._of(_native.Board.restore(reader(f'{{"rules": {rules}}}'), state), fields)


def board_of(puzzle: object, said: str, name: str = "the puzzle") -> _native.Board:
    """The one puzzle that a value states, under what was said about it."""
    if isinstance(puzzle, Puzzle):
        return reader(said).restated(puzzle._board, name)
    if isinstance(puzzle, str):
        return reader(said).text(puzzle.encode(), name)
    if isinstance(puzzle, bytes):
        return reader(said).text(puzzle, name)
    if isinstance(puzzle, os.PathLike):
        return reader(said).text(Path(puzzle).read_bytes(), os.fspath(puzzle))
    if not isinstance(puzzle, Mapping | Sequence) and not hasattr(puzzle, "__array__"):
        kind = type(puzzle).__name__
        hint = "; give its .puzzle" if hasattr(puzzle, "puzzle") else ""
        raise TypeError(
            f"{name} must be text, nested lists, an array or a Puzzle, not {kind}{hint}"
        )
    array = None if isinstance(puzzle, Mapping) else numbers(puzzle)
    if array is None:
        listed = puzzle if isinstance(puzzle, Mapping | Sequence) else np.asanyarray(puzzle)
        return reader(said).text(dumps(listed).encode(), name)
    side = math.isqrt(array.size)
    if array.shape not in [(side, side), (side * side,)]:
        raise ValueError(f"{name} has the shape {array.shape}, not one such as (9, 9) or (81,)")
    cells = digits(array, name)
    try:
        return reader(said).digits(cells)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def numbers(value: Any) -> NDArray[Any] | None:
    """The value as an array, if it is a regular one of numbers. A masked cell is blank."""
    if isinstance(value, Sequence) and any(isinstance(item, str | Puzzle) for item in value):
        return None
    try:
        array: NDArray[Any] = value if hasattr(value, "ndim") else np.ma.asanyarray(value)
    except ValueError:
        return None
    if array.ndim == 3 and isinstance(value, Sequence) and any(map(_has_masked_rows, value)):
        return None
    array = array.filled(0) if isinstance(array, np.ma.MaskedArray) else np.asarray(array)
    if array.dtype.kind in "OUST":
        return None
    if array.dtype.kind not in "iuf":
        raise TypeError(f"the cells of a board are numbers, not {array.dtype}")
    return array


def _has_masked_rows(board: object) -> bool:
    """NumPy drops the masks that lie two lists deep."""
    return isinstance(board, Sequence) and any(map(np.ma.isMaskedArray, board))


def digits(array: NDArray[Any], name: str) -> bytes:
    """A byte for each cell. The native half refuses those that are too high for the board."""
    if array.dtype == np.uint8:
        return array.tobytes()
    flat, blocks = array.reshape(-1), []
    with np.errstate(invalid="ignore"):
        for start in range(0, flat.size, _BLOCK):
            block = flat[start : start + _BLOCK]
            narrow = block.astype(np.uint8)
            if (wrong := narrow != block).any():
                place = np.unravel_index(start + int(wrong.argmax()), array.shape)
                raise ValueError(
                    f"{name} has {array[place]} at {[int(at) for at in place]}, "
                    "which is neither a digit nor 0 for a blank"
                )
            blocks.append(narrow.data)
    return b"".join(blocks)
