"""Python answers as the command line does."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import CLASH, DRAFT, GRID, INKALA, SEVENTEEN, SMALL, assert_same, printed, run
from pysat.solvers import Solver

import cluesat
from cluesat import Puzzle, rule

MIXED = [SMALL, DRAFT, CLASH, GRID]


@pytest.mark.parametrize("puzzle", [*MIXED, SEVENTEEN])
def test_check(puzzle):
    ours = cluesat.check(puzzle, minimal=True, why=True)
    assert_same([ours], "check", "--minimal", "--why", puzzle)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("form", ["strings", "rows", "boards", "file"])
def test_check_many(form, threads):
    rng = np.random.default_rng(1)
    rows = np.tile(cluesat.solve(SEVENTEEN).to_numpy().ravel(), (300, 1)).astype(int)
    rows[rng.random(rows.shape) < 0.55] = 0
    rows[::7, 0] = 5
    lines = ["".join(map(str, row)) for row in rows]
    Path("set.txt").write_text("\n".join(lines))
    given = {"strings": lines, "rows": rows, "boards": rows.reshape(-1, 9, 9), "file": "set.txt"}
    batch, theirs = cluesat.check_many(given[form], threads=threads), printed("check", "set.txt")
    assert batch.verdicts.tolist() == [row["verdict"] for row in theirs]
    assert set(batch.verdicts) == {"unique", "multiple", "none"}
    if form in ("rows", "boards"):
        assert batch.solutions.shape == given[form].shape
        spelled = ["".join(map(str, grid.ravel())) for grid in batch.solutions]
        assert spelled == [row.get("solution", "0" * 81) for row in theirs]
    else:
        assert batch.solutions.tolist() == [row.get("solution", "") for row in theirs]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("seed", range(4))
def test_check_many_keeps_nothing_of_the_puzzle_before(seed, threads):
    """Its records are reused, so each kind of string follows each other kind."""
    killer = Puzzle(SMALL, rules=[rule("cage", "r1c1 r1c2", sum=7)]).to_text()
    lettered = "# alphabet: A-D\n..A.C.....CB...."
    kinds = [*MIXED, SEVENTEEN, SMALL.replace(".", "0"), killer, lettered]
    kinds += [f"{SMALL} # named", cluesat.candidates(SMALL).to_text()]
    answers = [(str(one.verdict), str(one.solution or "")) for one in map(cluesat.check, kinds)]
    picks = np.random.default_rng(seed).integers(len(kinds), size=3000)
    picks[0] = [0, 4, 6, 7][seed]
    batch = cluesat.check_many([kinds[pick] for pick in picks], threads=threads)
    assert list(zip(batch.verdicts, batch.solutions, strict=True)) == [answers[at] for at in picks]


def test_solve_and_count():
    assert str(cluesat.solve(INKALA)) == printed("solve", INKALA)[0]["solution"]
    assert cluesat.solve(CLASH) is None
    theirs = [row["solution"] for row in printed("solve", "--all", DRAFT)]
    assert list(map(str, cluesat.solve_all(DRAFT))) == theirs
    assert len(list(cluesat.solve_all(Puzzle(), limit=5))) == 5
    assert cluesat.count(DRAFT) == len(theirs)
    assert (cluesat.count(size=4, variant="x"), cluesat.count(limit=7)) == (48, 7)


def test_minimize():
    theirs = printed("minimize", "--seed", 5, GRID)
    assert str(cluesat.minimize(GRID, seed=5)) == theirs[0]["puzzle"]
    padded = "42133124..32...."
    theirs = [row["puzzle"] for row in printed("minimize", "--all", padded)]
    assert list(map(str, cluesat.minimize_all(padded))) == theirs
    with pytest.raises(ValueError, match="verdict is multiple"):
        cluesat.minimize(DRAFT)


def test_canon():
    assert str(cluesat.canon(INKALA)) == printed("canon", INKALA)[0]["canonical"]
    Path("set.txt").write_text("\n".join([SMALL, DRAFT, SMALL[::-1]]))
    ours = list(cluesat.canon_each("set.txt", dedup=True, map=True))
    assert len(ours) == 2
    assert_same(ours, "canon", "--dedup", "set.txt")


def test_the_setters_tools():
    marks = cluesat.candidates(DRAFT)
    assert sum(marks.allowed, []) == printed("candidates", DRAFT)[0]["candidates"]
    assert_same([cluesat.constrain(DRAFT, prove=True)], "constrain", "--prove", DRAFT, but=["line"])
    assert cluesat.candidates(CLASH) is None and cluesat.constrain(CLASH) is None


def test_rate():
    Path("set.txt").write_text("\n".join([SEVENTEEN, "." * 81]))
    assert_same(cluesat.rate_each("set.txt", backdoor=True), "rate", "--backdoor", "set.txt")
    assert_same([cluesat.rate(SMALL, braid=False)], "rate", "--no-braid", SMALL)


@pytest.mark.parametrize("puzzle", [SMALL, DRAFT, CLASH])
def test_explain(puzzle):
    ours = cluesat.explain(puzzle, using="singles,locked", verify=True)
    words = ["explain", "--using", "singles,locked", "--verify", puzzle]
    assert_same([ours], *words, but=["solved", "line", "candidates"])
    candidates = ours.candidates and sum(ours.candidates.allowed, [])
    assert candidates == printed(*words)[0].get("candidates")


def test_generate():
    ours = cluesat.generate(3, size=6, symmetry="rotate-180", seed=2)
    words = ["--count", 3, "--size", 6, "--symmetry", "rotate-180", "--seed", 2]
    assert_same(ours, "generate", *words, but=["symmetry", "minimal_by"])
    for order in [{"grade": "easy"}, {"depth": 1, "braid": 1}]:
        flags = [f"--{key}={value}" for key, value in order.items()]
        assert_same(cluesat.generate(seed=1, **order), "generate", "--seed", 1, *flags)
    [killer] = cluesat.generate(size=4, variant="killer", seed=1)
    [theirs] = printed("generate", "--size", 4, "--variant", "killer", "--seed", 1)
    assert killer.puzzle.rules.to_dict() == theirs["rules"]
    assert cluesat.check(killer.puzzle).solution == killer.solution
    fresh = cluesat.generate(2, size=4)
    assert list(fresh) == list(cluesat.generate(2, size=4, seed=next(iter(fresh)).seed))


@pytest.mark.parametrize(
    ("search", "words"),
    [
        (lambda: cluesat.census(size=4), "census --size 4"),
        (lambda: cluesat.census(size=4, variant="x"), "census --size 4 --variant x"),
        (
            lambda: cluesat.census(size=4, max_clues=4, method="clues", pool=0),
            "census --size 4 --max-clues 4 --method clues --pool 0",
        ),
        (lambda: cluesat.scan(GRID, max_clues=4), f"scan --max-clues 4 {GRID}"),
        (lambda: cluesat.scan(GRID, classes=True), f"scan --classes {GRID}"),
        (lambda: cluesat.minimum(GRID), f"minimum {GRID}"),
        (lambda: cluesat.hunt(size=4, target=4, seed=1), "hunt --size 4 --target 4 --seed 1"),
        (lambda: cluesat.near(SMALL), f"near {SMALL}"),
        (lambda: cluesat.pattern(SMALL, minimal=True), f"pattern --minimal {SMALL}"),
        (lambda: cluesat.unavoidable(GRID, max_size=4), f"unavoidable --max-size 4 {GRID}"),
        (lambda: cluesat.unsat(size=4), "unsat --size 4"),
    ],
)
def test_searches(search, words):
    results = search()
    assert_same(results, "search", *words.split())
    [theirs] = printed("search", *words.split(), kind="summary")
    assert results.summary == {"type": "summary", **theirs}


def test_an_estimate_searches_nothing():
    census = cluesat.census(size=4, max_clues=4, method="clues", out="four")
    for search, method in [(census, "clues"), (cluesat.scan(GRID, max_clues=4), None)]:
        estimate = search.estimate()
        assert estimate.low <= estimate.seconds <= estimate.high
        assert estimate.method == method and estimate.samples > 1
    assert not Path("four").exists()
    assert len(list(census)) == 13


def test_grids_and_shards():
    assert_same(cluesat.grids(size=4), "grids", "--size", 4)
    for part in range(2):
        cluesat.census(size=4, shard=f"{part}/2", out=f"part-{part}").run()
    assert_same(cluesat.merge(["part-0", Path("part-1")]), "search", "census", "--size", 4)


def test_audit():
    solution = str(cluesat.solve(SMALL))
    rows = [(SMALL, solution), (SMALL[::-1], GRID), (DRAFT, ""), ("123", ""), (SMALL, solution)]
    Path("set.csv").write_text("puzzle,solution\n" + "".join(f"{p},{s}\n" for p, s in rows))
    Path("other.txt").write_text(SMALL)
    done = run("audit", "set.csv", "--against", "other.txt", "--json")
    *findings, summary = (
        row for row in map(json.loads, done.stdout.splitlines()) if row["type"] != "error"
    )
    for source in ["set.csv", cluesat.read("set.csv")]:
        ours = cluesat.audit(source, against=[SMALL])
        assert [(one.fault, one.line) for one in ours.findings] == [
            (row["fault"], row["line"]) for row in findings
        ]
        assert {"type": "summary", **ours.summary} == summary
        assert ours.summary["faults"]["wrong-solution"] == len(ours.unreadable) == 1


def test_certificates():
    assert cluesat.check(SMALL, minimal=True, certify="one").certified
    assert all(checked.certified for checked in cluesat.check_each(MIXED, certify="all"))
    cluesat.minimum(GRID, certify="minimum").run()
    cluesat.census(size=4, max_clues=3, certify="census", drat=True).run()
    for folder in ["one", "all", "minimum", "census"]:
        assert cluesat.verify(folder)
        assert_same(cluesat.verify(folder).claims, "verify", folder)
    next(Path("one").rglob("*.lrat")).write_text("")
    assert not cluesat.verify("one") and cluesat.verify("one").claims[0].fault


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"question": "unique"},
        {"shuffle": True, "seed": 3},
        {"encoding": "triad", "amo": "commander", "clues": "reduce"},
    ],
)
def test_encode(options):
    formula = cluesat.encode(SEVENTEEN, **options)
    formula.write("ours.cnf.gz")
    theirs = run(
        "encode", SEVENTEEN, *(f"--{k}={v}".removesuffix("=True") for k, v in options.items())
    ).stdout
    assert gzip.decompress(Path("ours.cnf.gz").read_bytes()).decode() == theirs
    lines = [line.split()[:-1] for line in theirs.splitlines() if line[0] not in "cp"]
    assert formula.clauses == [list(map(int, line)) for line in lines]
    assert f"p cnf {formula.variables} {formula.clause_count}\n" in theirs
    with Solver(bootstrap_with=formula.clauses) as solver:
        if "question" in options:
            assert not solver.solve() and formula.forbidden == cluesat.solve(SEVENTEEN)
        else:
            assert solver.solve()
            grid = formula.decode(solver.get_model())
            assert grid == cluesat.solve(SEVENTEEN)
            assert formula.var(1, 2, grid.to_numpy()[0, 1]) in solver.get_model()


def test_a_formula_refuses_what_would_be_false():
    formula = cluesat.encode(SMALL)
    with pytest.raises(ValueError, match="r1c"):
        formula.decode([formula.var(1 + i // 4, 1 + i % 4, int(d)) for i, d in enumerate(GRID)])
    with pytest.raises(TypeError, match="did the solver"):
        formula.decode(None)
    with pytest.raises(ValueError, match="the row is 0"):
        formula.var(0, 1, 1)
    formula.clauses.append([1])
    with pytest.raises(ValueError, match="have been changed"):
        formula.write("f.cnf")
    assert not cluesat.validate(formula).complete


@pytest.mark.parametrize("edit", [lambda c: c, lambda c: c[16:40], lambda c: [*c, [-1]]])
def test_validate(edit):
    clauses = edit(cluesat.encode(size=4).clauses)
    lines = [f"p cnf 64 {len(clauses)}", *(" ".join(map(str, [*one, 0])) for one in clauses)]
    Path("f.cnf").write_text("\n".join(lines) + "\n")
    ours = cluesat.validate(clauses, size=4)
    assert_same([ours], "validate", "f.cnf", "--size", 4, but=["puzzle"])


def test_validate_takes_any_numbering():
    def rcd(lit):
        cell, digit = divmod(abs(lit) - 1, 4)
        return np.sign(lit) * (100 * (cell // 4 + 1) + 10 * (cell % 4 + 1) + digit + 1)

    clauses = [list(map(rcd, clause)) for clause in cluesat.encode(SMALL)]
    assert cluesat.validate(clauses, SMALL, map="rcd")
    assert cluesat.validate(clauses, SMALL, map=lambda r, c, d: 100 * r + 10 * c + d)
    assert cluesat.validate(cluesat.encode(DRAFT, question="unique", clues="reduce"))


def test_rules_built_in_code():
    named = [
        rule("cage", [(1, 1), (1, 2)], sum=3),
        rule("arrow", "r3c2 r3c3", bulb=[(4, 1)]),
        rule("sandwich", outside=(0, 4), sum=0),
    ]
    rules = cluesat.Rules(4, regions=[[(1, 1), (4, 4)]]).with_rules(*named)
    Path("rules.json").write_text(json.dumps(rules.to_dict()))
    theirs = int(printed("count", "--rules", "rules.json", "." * 16)[0]["count"])
    assert 0 < theirs < 48
    for given in [rules, rules.to_dict(), "rules.json"]:
        assert cluesat.count(np.zeros((4, 4)), rules=given) == theirs
    assert cluesat.count(Puzzle(rules=rules)) == theirs
    assert cluesat.count("." * 16, rules=named[:1]) == 48
    assert cluesat.Rules(jigsaw=np.array([[1, 1, 1, 2], [1, 2, 2, 2], [3] * 4, [4] * 4])).size == 4


def test_engines():
    for options in [{"engine": "varisat"}, {"amo": "sequential"}, {"engine": "backtrack"}]:
        assert cluesat.check(SMALL, **options) == cluesat.check(SMALL)
    assert cluesat.check(INKALA, engine="propagation").verdict == "unknown"
    with pytest.raises(RuntimeError, match="no-such-solver"):
        cluesat.check(SMALL, solver_cmd="no-such-solver")
