"""Questions about one puzzle."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from ._inputs import empty, one
from ._json import names
from ._options import Options, PathLike, PlainOptions, RunOptions, accept
from ._puzzle import Puzzle, PuzzleLike
from ._results import (
    Checked,
    Claim,
    Constrained,
    Explanation,
    Rated,
    Step,
    Verification,
    puzzle_of,
)
from ._work import Results, Work


def about(
    puzzle: object, options: Mapping[str, Any], task: str, kind: Any = Options, **arguments: Any
) -> Work:
    """A task about one puzzle, which one thread does."""
    accept(kind, options)
    return Work(task, arguments, [one(puzzle, options)], {**options, "threads": 1})


def proof(certify: PathLike | None, drat: bool) -> tuple[PathLike, bool] | None:
    """The request for a certificate."""
    if drat and certify is None:
        raise ValueError("drat needs certify")
    return None if certify is None else (certify, drat)


def check(
    puzzle: PuzzleLike,
    *,
    minimal: bool = False,
    why: bool = False,
    certify: PathLike | None = None,
    drat: bool = False,
    **options: Unpack[Options],
) -> Checked:
    """Tells whether a puzzle has exactly one solution. After a timeout the verdict is "unknown".

    `minimal` also names the clues and rules that are not needed, and `why` gives the reason for
    "none" or "multiple". `certify` is a folder for evidence that `verify` checks.

    >>> check("..1.3.....32....").verdict
    'unique'
    """
    work = about(puzzle, options, "check", minimal=minimal, why=why, certify=proof(certify, drat))
    work.has_folder = certify is not None
    return Checked._of(work.answer())


def solve(puzzle: PuzzleLike, **options: Unpack[Options]) -> Puzzle | None:
    """A solution, or None if there is none.

    >>> solve("..1.3.....32....")
    Puzzle('4213312414322341')
    """
    fields = about(puzzle, options, "solve", limit=1).first()
    return None if fields is None else puzzle_of(fields)


def solve_all(
    puzzle: PuzzleLike, *, limit: int | None = None, **options: Unpack[Options]
) -> Results[Puzzle]:
    """Every solution, or up to `limit`."""
    return Results(about(puzzle, options, "solve", limit=limit), puzzle_of)


def count(
    puzzle: "PuzzleLike | None" = None, *, limit: int | None = None, **options: Unpack[Options]
) -> int:
    """The number of solutions, counted up to `limit`. With no puzzle, the board is empty.

    >>> count(size=4)
    288
    """
    accept(Options, options)
    board = empty(options) if puzzle is None else one(puzzle, options)
    return int(Work("count", {"limit": limit}, [board], options).answer()["count"])


def minimize(puzzle: PuzzleLike, *, seed: int | None = None, **options: Unpack[Options]) -> Puzzle:
    """A random minimal puzzle inside a unique puzzle or a grid. Any other is a ValueError."""
    work = about(puzzle, options, "minimize", all=False)
    work.options = {**work.options, "seed": seed}
    return puzzle_of(work.answer())


def minimize_all(puzzle: PuzzleLike, **options: Unpack[Options]) -> Results[Puzzle]:
    """Every minimal puzzle inside a unique puzzle. For a full grid, `scan` is much faster."""
    return Results(about(puzzle, options, "minimize", all=True), puzzle_of)


def canon(puzzle: PuzzleLike, **options: Unpack[PlainOptions]) -> Puzzle:
    """The canonical form. Two puzzles are essentially the same exactly when theirs are equal."""
    work = about(puzzle, options, "canon", PlainOptions, dedup=False, map=False)
    return Puzzle._of(work.answer()["canonical"])


def candidates(puzzle: PuzzleLike, **options: Unpack[Options]) -> Puzzle | None:
    """The digits that each cell takes in some solution, as pencilmarks; None if there is none.

    >>> candidates(".....1..1.43.31.").allowed[0][2]
    [2, 3]
    """
    fields = about(puzzle, options, "candidates").first()
    return None if fields is None else puzzle_of(fields)


def constrain(
    puzzle: PuzzleLike, *, prove: bool = False, **options: Unpack[Options]
) -> Constrained | None:
    """Adds few givens that make a puzzle unique; None if it has no solution.

    With `prove` it searches until they are proved the fewest, and not only for some seconds.
    """
    fields = about(puzzle, options, "constrain", prove=prove).first()
    return None if fields is None else Constrained._of(fields)


def rate(
    puzzle: PuzzleLike, *, braid: bool = True, backdoor: bool = False, **options: Unpack[Options]
) -> Rated:
    """Rates a puzzle's difficulty: its trial-and-error depth, braid rating and backdoor size.

    >>> rate("..1.3.....32....").depth
    0
    """
    return Rated._of(about(puzzle, options, "rate", braid=braid, backdoor=backdoor).answer())


def explain(
    puzzle: PuzzleLike,
    *,
    using: str | Iterable[str] | None = None,
    depth: int | None = None,
    verify: bool = False,
    **options: Unpack[PlainOptions],
) -> Explanation:
    """Solves step by step, as a person would, and never guesses.

    `using` is any of singles, locked, subsets, fish and chains, which nest up to `depth`. With
    `verify`, a SAT solver confirms each step.

    >>> explain("..1.3.....32....").grade
    'easy'
    """
    chosen = None if using is None else names(using)
    work = about(puzzle, options, "explain", PlainOptions, using=chosen, depth=depth, verify=verify)
    fields = work.answer()
    return Explanation._of(fields | {"steps": list(map(Step._of, fields["steps"]))})


def verify(folder: PathLike, **options: Unpack[RunOptions]) -> Verification:
    """Checks the certificate that `certify=` wrote to a folder, with no solver."""
    accept(RunOptions, options)
    reports = Work("verify", {"folder": folder}, [], options).run()
    return Verification(claims=list(map(Claim._of, reports)))
