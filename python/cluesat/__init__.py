"""A toolkit for SAT research on Sudoku and its relatives.

The functions, their keywords and their defaults are those of the command line. A puzzle is a
string or link in any format, nested lists, an array or a `Puzzle`.

>>> check("..1.3.....32....").verdict
'unique'

Besides its own, a function takes those of these keywords that apply:

- rules: `size`, `box`, `variant`, `rules`, `skip_fields`
- input: `format`, `alphabet`, `column`
- engine: `engine`, `solver_cmd`, `trust_solver`
- encoding: `encoding`, `amo`, `sums`, `clues`, `keep_duplicates`
- running: `threads`, `timeout` in seconds, `progress`
- searches: `out`, `shard`, `max_formulas`, `stats`

Work releases the GIL and stops on Ctrl-C. A timeout raises `Stopped` or gives "unknown".
"""

from importlib.metadata import version as _version

from ._formula import Formula, encode, validate
from ._frames import to_pandas
from ._puzzle import Puzzle
from ._questions import (
    candidates,
    canon,
    check,
    constrain,
    count,
    explain,
    minimize,
    minimize_all,
    rate,
    solve,
    solve_all,
    verify,
)
from ._results import (
    Audit,
    Batch,
    Bounds,
    Canonical,
    Checked,
    Claim,
    Constrained,
    Counterexample,
    Estimate,
    Explanation,
    Finding,
    Found,
    GridClass,
    Rated,
    Step,
    UnavoidableSet,
    Validation,
    Verification,
)
from ._rules import Rules, rule
from ._searches import (
    Listing,
    census,
    grids,
    hunt,
    merge,
    minimum,
    near,
    pattern,
    scan,
    unavoidable,
    unsat,
)
from ._streams import audit, canon_each, check_each, check_many, generate, rate_each, read
from ._work import Results, Stopped

__version__ = _version("cluesat")

__all__ = [
    "Audit",
    "Batch",
    "Bounds",
    "Canonical",
    "Checked",
    "Claim",
    "Constrained",
    "Counterexample",
    "Estimate",
    "Explanation",
    "Finding",
    "Formula",
    "Found",
    "GridClass",
    "Listing",
    "Puzzle",
    "Rated",
    "Results",
    "Rules",
    "Step",
    "Stopped",
    "UnavoidableSet",
    "Validation",
    "Verification",
    "audit",
    "candidates",
    "canon",
    "canon_each",
    "census",
    "check",
    "check_each",
    "check_many",
    "constrain",
    "count",
    "encode",
    "explain",
    "generate",
    "grids",
    "hunt",
    "merge",
    "minimize",
    "minimize_all",
    "minimum",
    "near",
    "pattern",
    "rate",
    "rate_each",
    "read",
    "rule",
    "scan",
    "solve",
    "solve_all",
    "to_pandas",
    "unavoidable",
    "unsat",
    "validate",
    "verify",
]
