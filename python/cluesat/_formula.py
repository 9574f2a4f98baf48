"""Formulas: ours, and proving anybody's right or wrong."""

import functools
import itertools
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, TypeAlias, Unpack

from . import _native
from ._inputs import one
from ._json import dumps, picked
from ._options import EncodingOptions, Options, PathLike, PlainOptions, accept
from ._puzzle import Puzzle, PuzzleLike, board_of
from ._results import Counterexample, Validation
from ._rules import UNSAID, reader, reading
from ._work import Work, seed_or_fresh

Map: TypeAlias = (
    Literal["standard", "rcd"]
    | Callable[[int, int, int], int | None]
    | Mapping[tuple[int, int, int], int]
)


class Formula:
    """The formula of one puzzle, which `encode` makes. A loop over it gives its clauses."""

    puzzle: Puzzle
    """The puzzle that it states."""
    variables: int
    """The number of variables, auxiliary ones included."""
    cell_variables: int
    """The number of those that say "this cell holds this digit"."""
    clause_count: int
    """The number of clauses that `encode` made."""
    families: list[dict[str, Any]]
    """The name, auxiliary variables and clauses of each family, in the formula's order."""
    forbidden: Puzzle | None
    """The solution that the question "unique" forbids. A puzzle with no solution has none."""
    seed: int | None
    """The seed by which it is shuffled."""

    def __init__(self, puzzle: Puzzle, request: dict[str, Any], options: Mapping[str, Any]) -> None:
        fields = Work("encode", request, [one(puzzle, {})], options).answer()
        size, forbidden = fields["size"], fields.get("forbidden")
        self._native: _native.Encoded = fields["formula"]
        self._request, self.puzzle, self.seed = request, puzzle, request["shuffle"]
        self.variables, self.cell_variables = size["variables"], size["cell_variables"]
        self.clause_count, self.families = size["clauses"], size["families"]
        self.forbidden = None if forbidden is None else Puzzle._of(forbidden)

    @functools.cached_property
    def clauses(self) -> list[list[int]]:
        """The clauses as PySAT takes them. They are made when first asked for."""
        return list(self._made())

    def _made(self) -> Iterator[list[int]]:
        for some in Work("clauses", {}, [], {}).run(self._native):
            yield from some["clauses"]

    def __iter__(self) -> Iterator[list[int]]:
        return iter(self.clauses) if "clauses" in vars(self) else self._made()

    def var(self, row: int, column: int, digit: int) -> int | None:
        """The variable that says that a cell holds a digit. All three are counted from 1.

        It is None only where `clues="reduce"` has left it out.
        """
        return self._native.var(row, column, digit)

    def decode(self, model: Iterable[int]) -> Puzzle:
        """The solution that a solver's list of literals spells.

        Raises ValueError unless it keeps the rules and the clues, and is not the forbidden one.
        """
        if not isinstance(model, Iterable):
            raise TypeError(
                f"a model is a list of literals, not {model!r}; did the solver find one?"
            )
        return Puzzle._of(self._native.decode(dumps(model)))

    def write(self, path: PathLike) -> None:
        """Writes DIMACS, as `cluesat encode` does. A name in .gz or .xz compresses it."""
        if "clauses" in vars(self):
            pairs = itertools.zip_longest(self.clauses, self._made())
            if any(own != made for own, made in pairs):
                raise ValueError(
                    "the clauses have been changed, so the header would not describe them; "
                    "write them with pysat.formula.CNF(from_clauses=...).to_file"
                )
        list(Work("write", {"path": path}, [], {}).run(self._native))

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self.puzzle, self._request, {}), picked(vars(self), ["clauses"])

    def __repr__(self) -> str:
        return f"<cluesat.Formula: {self.variables} variables, {self.clause_count} clauses>"


def encode(
    puzzle: "PuzzleLike | None" = None,
    *,
    question: Literal["solve", "unique"] = "solve",
    forbid: Literal["least", "stated"] = "least",
    break_symmetry: bool = False,
    shuffle: bool = False,
    seed: int | None = None,
    projection: Literal["auto", "show", "ind"] = "auto",
    **options: Unpack[Options],
) -> Formula:
    """A puzzle's formula. With no puzzle, the board is empty.

    The models of "solve" are the solutions. "unique" forbids the least solution, so that the
    formula of a solvable puzzle is unsatisfiable exactly when the puzzle is unique. A puzzle from
    `read` can `forbid` its stated solution instead. `break_symmetry` leaves out solutions that are
    symmetric to others, and `shuffle` permutes variables and clauses by `seed`.

    >>> formula = encode("..1.3.....32....")
    >>> formula.var(1, 3, 1), [9] in formula.clauses
    (9, True)
    """
    accept(Options, options)
    if seed is not None and not shuffle:
        raise ValueError("seed needs shuffle")
    if forbid == "stated" and question != "unique":
        raise ValueError('forbid needs question="unique"')
    seed = seed_or_fresh(seed) if shuffle else None
    encoding = picked(options, EncodingOptions.__optional_keys__)
    request: dict[str, Any] = {"question": question, "projection": projection, "options": encoding}
    request |= {"forbid": forbid, "break_symmetry": break_symmetry, "shuffle": seed}
    others = {key: value for key, value in options.items() if key not in encoding}
    return Formula(_stated(puzzle, options), request, others)


def _stated(puzzle: object, options: Mapping[str, Any]) -> Puzzle:
    said = reading(options, solutions=True)
    return Puzzle._of(reader(said).empty() if puzzle is None else board_of(puzzle, said))


def _map_text(numbering: Map | None, size: int) -> str | None:
    if numbering is None or (isinstance(numbering, str) and numbering in ("standard", "rcd")):
        return numbering
    if callable(numbering):
        triples = itertools.product(range(1, size + 1), repeat=3)
        listed = [(*triple, numbering(*triple)) for triple in triples]
    elif isinstance(numbering, Mapping) and all(isinstance(key, tuple) for key in numbering):
        listed = [(*triple, variable) for triple, variable in numbering.items()]
    else:
        raise ValueError(
            'a map is "standard", "rcd", a function of row, column and digit, '
            f"or a dict with those three as its keys, not {reprlib.repr(numbering)}"
        )
    if zero := next((line[:-1] for line in listed if line[-1] == 0), None):
        raise ValueError(f"the map gives 0 for {zero}, but variables are counted from 1")
    return "".join(" ".join(map(str, line)) + "\n" for line in listed if line[-1] is not None)


def validate(
    clauses: Formula | Iterable[Iterable[int]],
    puzzle: "PuzzleLike | None" = None,
    *,
    map: Map | None = None,
    **options: Unpack[PlainOptions],
) -> Validation:
    """Proves clauses right or wrong against a puzzle, or the empty board of the stated rules.

    They are sound if every model is a solution, and complete if every solution extends to a
    model. After a timeout, either may be None. `map` says which variable is which row, column and
    digit, all from 1: "standard" as in `encode`, "rcd" for 111 to 999, a function of the three, or
    a dict. A `Formula` needs neither puzzle nor map.

    >>> validate(encode(size=4).clauses[:16], size=4).sound
    False
    """
    accept(PlainOptions, options)
    own = clauses if isinstance(clauses, Formula) else None
    if puzzle is None and own is not None:
        puzzle = own.puzzle
    if puzzle is None and reading(options) == UNSAID:
        raise ValueError("say what the clauses should state: give a puzzle, or size= or rules=")
    stated = _stated(puzzle, options)
    if own is not None and map is None and stated.size != own.puzzle.size:
        raise ValueError(f"the formula has size {own.puzzle.size}, and the puzzle {stated.size}")
    request = {"clauses": clauses, "map": _map_text(map, stated.size)}
    work = Work("validate", request, [one(stated, {})], options)
    fields = work.answer(None if own is None else own._native)
    pairs = zip(fields["counterexamples"], fields["boards"], strict=True)
    found = [Counterexample._of(example | {"board": board}) for example, board in pairs]
    first = found[0] if found else None
    return Validation._of(fields | {"counterexamples": found, "counterexample": first})
