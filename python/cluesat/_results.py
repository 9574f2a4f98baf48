"""What the functions give. The fields are those of the command line's `--json`.

A field is None if it was not asked for, does not apply, or time did not allow it. Cells and
clues go by their names, such as "r1c2" and "r1c2=9".
"""

import dataclasses
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, dataclass_transform

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._frames import labelled, to_pandas
from ._puzzle import Puzzle

if TYPE_CHECKING:
    import pandas as pd

Verdict: TypeAlias = Literal["unique", "multiple", "none", "unknown"]

# These counts outgrow JSON's numbers, so they come as text.
_COUNTS = ("orbit", "automorphisms")


def _value(key: str, value: Any) -> Any:
    if type(value) is _native.Board:
        return Puzzle._of(value)
    if key == "solutions":
        return list(map(Puzzle._of, value))
    return int(value) if key in _COUNTS and value is not None else value


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Result:
    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True, kw_only=True, repr=False)(cls)

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> Self:
        known = cls.__annotations__
        return cls(**{key: _value(key, value) for key, value in fields.items() if key in known})

    def __repr__(self) -> str:
        fields = ((key, value) for key, value in vars(self).items() if not key.startswith("_"))
        shown = (f"{key}={value!r}" for key, value in fields if value is not None)
        return f"{type(self).__name__}({', '.join(shown)})"


class _Undecided:
    def __bool__(self) -> bool:
        # Every object is true, so `if check(puzzle):` would pass any puzzle.
        raise TypeError(f"a {type(self).__name__} is neither true nor false; ask for a field")


class Checked(_Undecided, _Result):
    """A puzzle's verdict, with its only `solution` or two `solutions`."""

    puzzle: Puzzle
    clues: int
    verdict: Verdict
    solution: Puzzle | None = None
    solutions: list[Puzzle] | None = None
    minimal: bool | None = None
    redundant: list[str] | None = None
    redundant_rules: list[dict[str, Any]] | None = None
    conflict: list[str] | None = None
    differ: list[str] | None = None
    add: str | None = None
    certified: bool | None = None
    name: str | None = None
    line: int = 1


@dataclasses.dataclass(frozen=True, eq=False)
class Batch:
    """The verdicts of many puzzles, and the solution of each that is unique.

    For an array of numbers, `solutions` has its shape, and any other puzzle gets zeros. Otherwise
    it has a string for each puzzle, which is empty for any other.
    """

    verdicts: NDArray[np.str_]
    solutions: NDArray[Any]
    _index: Any = dataclasses.field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.verdicts)

    def __bool__(self) -> bool:
        raise TypeError("a Batch is neither true nor false; ask for its verdicts")

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each puzzle, with its verdict and its solution as a string or an array.

        Puzzles that came from pandas keep their index.
        """
        import pandas as pd

        unique = self.verdicts == "unique"
        solutions = [one if has else None for one, has in zip(self.solutions, unique, strict=True)]
        return pd.DataFrame({"verdict": self.verdicts, "solution": solutions}, self._index)


class Estimate(_Result):
    """The CPU `seconds` that a search should take, with two standard errors to either side.

    `high` is None if a sample did not finish, and `seconds` is then a lower bound.
    """

    seconds: float
    low: float
    high: float | None
    samples: int
    method: Literal["grids", "clues"] | None = None


class Rated(_Result):
    """Berthier's ratings. Only a unique puzzle has them, and `complete` is False after a cut."""

    puzzle: Puzzle
    verdict: Verdict
    depth: int | None = None
    braid: int | None = None
    backdoor: int | None = None
    complete: bool = True
    name: str | None = None
    line: int = 1


class Canonical(_Result):
    """A puzzle's canonical form, and on request the symmetry that takes it there."""

    puzzle: Puzzle
    canonical: Puzzle
    automorphisms: int | None = None
    map: dict[str, Any] | None = None
    name: str | None = None
    line: int = 1


class Constrained(_Result):
    """A draft with givens `added`, which is unique. No fewer than `lower` givens will do."""

    puzzle: Puzzle
    solution: Puzzle
    added: list[str]
    optimal: bool
    lower: int


class Step(_Result):
    """One deduction: its technique (`rule`), its kind (`name`), and what follows from what."""

    rule: str
    name: str
    premises: list[str]
    regions: list[str]
    effects: list[str]
    chain: list[str] | None = None
    sentence: str


class Explanation(_Result):
    """The steps that solve a puzzle, as far as they go. `candidates` is where they got stuck."""

    puzzle: Puzzle
    outcome: Literal["solved", "stuck", "none", "unknown"]
    solution: Puzzle | None = None
    grade: str | None = None
    totals: dict[str, int]
    steps: list[Step]
    candidates: Puzzle | None = None
    verified: bool | None = None

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each step."""
        return to_pandas(self.steps)


class Found(_Result):
    """A puzzle that was made or found. It stands for `orbit` puzzles, where that is counted."""

    puzzle: Puzzle
    clues: int
    solution: Puzzle | None = None
    canonical: Puzzle | None = None
    orbit: int | None = None
    image_of: Puzzle | None = None
    minimal: bool | None = None
    grade: str | None = None
    depth: int | None = None
    braid: int | None = None
    seed: int | None = None
    name: str | None = None
    line: int | None = None


class Bounds(_Result):
    """The fewest clues of a grid, with a witness. `minimum` is known once the bounds meet."""

    puzzle: Puzzle
    clues: int
    grid: Puzzle
    lower: int
    upper: int
    minimum: int | None = None
    certified: int | None = None
    name: str | None = None
    line: int = 1


class GridClass(_Result):
    """The canonical grid of a class of `orbit` grids."""

    grid: Puzzle
    automorphisms: int
    orbit: int


class UnavoidableSet(_Result):
    """The cells in which a grid differs from an `other`."""

    grid: Puzzle
    cells: list[str]
    size: int
    other: Puzzle
    name: str | None = None
    line: int = 1


class Finding(_Result):
    """A `fault` of a data set, and its evidence. `of` is the place of what it repeats."""

    puzzle: Puzzle
    fault: str
    file: str
    line: int
    name: str | None = None
    solutions: list[Puzzle] | None = None
    redundant: list[str] | None = None
    cause: str | None = None
    of: dict[str, Any] | None = None
    exact: bool | None = None


class Audit(_Undecided, _Result):
    """An audit's findings, what could not be read, and the totals."""

    findings: list[Finding]
    unreadable: list[str]
    summary: dict[str, Any]
    _index: Any = dataclasses.field(default=None, compare=False)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each finding."""
        return labelled(to_pandas(self.findings), self._index)


class Claim(_Result):
    """A claim of a certificate. One that is rejected has a `fault`."""

    claim: str
    kind: str
    verified: bool | None
    fault: str | None = None


class Verification(_Result):
    """A certificate's claims. It is true only if they are all verified."""

    claims: list[Claim]

    @property
    def verified(self) -> bool:
        """Whether every claim was checked, and holds."""
        return bool(self.claims) and all(claim.verified for claim in self.claims)

    def __bool__(self) -> bool:
        return self.verified

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each claim."""
        return to_pandas(self.claims)


class Counterexample(_Result):
    """A model that `breaks` a rule, or a solution that some `clauses` shut out."""

    property: Literal["sound", "complete"]
    board: Puzzle
    breaks: str | None = None
    clauses: list[dict[str, Any]] | None = None


class Validation(_Result):
    """Whether a formula states a puzzle. It is true only if proved both sound and complete."""

    sound: bool | None
    complete: bool | None
    counterexample: Counterexample | None
    counterexamples: list[Counterexample]
    propagates: dict[str, dict[str, Any]]

    def __bool__(self) -> bool:
        return bool(self.sound and self.complete)


def puzzle_of(fields: dict[str, Any]) -> Puzzle:
    """A result that is just a puzzle."""
    return Puzzle._of(fields["puzzle"])
