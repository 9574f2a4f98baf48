"""What is taken as a puzzle, what is refused, and what becomes of results."""

import json
import multiprocessing
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from conftest import DRAFT, GRID, ROOT, SEVENTEEN, SMALL, run

import cluesat
from cluesat import Puzzle, rule

ARRAY = np.array([int(symbol) for symbol in SEVENTEEN.replace(".", "0")]).reshape(9, 9)
KILLER = Puzzle(SMALL, rules=[rule("cage", "r1c1 r1c2", sum=6)])
SAMPLES = sorted(path for path in (ROOT / "tests" / "inputs").iterdir() if path.is_file())


@pytest.mark.parametrize(
    "value",
    [
        SEVENTEEN.replace(".", "0"),
        f" {SEVENTEEN}\r\n".encode(),
        [SEVENTEEN[start : start + 9] for start in range(0, 81, 9)],
        [list(SEVENTEEN[start : start + 9]) for start in range(0, 81, 9)],
        [[digit or None for digit in row] for row in ARRAY.tolist()],
        ARRAY.tolist(),
        ARRAY.ravel(),
        ARRAY.astype(np.float32),
        ARRAY.astype(">i2"),
        np.asfortranarray(ARRAY.astype(np.uint8)),
        np.ma.masked_array(np.where(ARRAY, ARRAY, 7), ARRAY == 0),
        np.ma.masked_array(np.where(ARRAY, ARRAY, 7), ARRAY == 0, dtype=object),
        list(np.ma.masked_array(np.where(ARRAY, ARRAY, 7), ARRAY == 0)),
        f"{SEVENTEEN}\r\n",
        pd.DataFrame(ARRAY),
        {"puzzle": SEVENTEEN},
        Puzzle(SEVENTEEN).to_link(),
    ],
    ids=lambda value: type(value).__name__,
)
def test_every_spelling_is_the_same_puzzle(value):
    assert str(Puzzle(value)) == SEVENTEEN
    solution = cluesat.check_many([value, value]).solutions[1]
    assert Puzzle(solution) == cluesat.solve(SEVENTEEN)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
@pytest.mark.filterwarnings("ignore")
def test_files_are_read_as_the_command_line_reads_them(path):
    rows = map(json.loads, run("convert", path, "--json").stdout.splitlines())
    theirs = [(row["puzzle"], row.get("name")) for row in rows if row["type"] == "result"]
    assert [(str(one), one.name) for one in cluesat.read(path, errors="warn")] == theirs


def test_read_keeps_rules_and_fields():
    solution = str(cluesat.solve(SMALL))
    Path("set.csv").write_text(f'id,puzzle,solution,variant,note\na,{SMALL},{solution},x,"1, 2"\n')
    for puzzle in [
        *cluesat.read("set.csv"),
        *pickle.loads(pickle.dumps([*cluesat.read("set.csv")])),
    ]:
        assert puzzle == Puzzle(SMALL, variant="x") != Puzzle(SMALL)
        assert (puzzle.name, puzzle.line, puzzle.fields["note"]) == ("a", 2, "1, 2")
    Path("set.jsonl").write_text(json.dumps({"puzzle": SMALL, "solution": solution, "by": 'A "B"'}))
    [puzzle] = pickle.loads(pickle.dumps(list(cluesat.read("set.jsonl"))))
    assert puzzle.fields == {"by": 'A "B"'} and str(puzzle.stated_solution) == solution


def test_a_damaged_file_names_the_place():
    Path("set.txt").write_text(f"{SEVENTEEN}\n{SEVENTEEN[:-1]}\n{SEVENTEEN}\n")
    for call in [lambda path: list(cluesat.read(path)), cluesat.check_many]:
        with pytest.raises(ValueError, match=r"set\.txt.*2"):
            call("set.txt")
    with pytest.warns(match=r"set\.txt.*2"):
        assert len(list(cluesat.read("set.txt", errors="warn"))) == 2
    with pytest.raises(FileNotFoundError):
        cluesat.read("missing.txt")


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Puzzle(ARRAY[:8]), ValueError, r"shape \(8, 9\)"),
        (lambda: Puzzle(ARRAY + 0.5), ValueError, r"1\.5 at \[0, 0\]"),
        (lambda: Puzzle(ARRAY * np.nan), ValueError, "nan"),
        (lambda: Puzzle(ARRAY - 1), ValueError, r"-1 at \[0, 1\]"),
        (lambda: Puzzle(ARRAY + 256), ValueError, "257"),
        (lambda: Puzzle(ARRAY + 1), ValueError, "holds 10"),
        (lambda: Puzzle(ARRAY > 0), TypeError, "bool"),
        (lambda: Puzzle(ARRAY, size=4), ValueError, "81 cells"),
        (lambda: Puzzle([[1, 2], [3]]), ValueError, "the puzzle"),
        (lambda: Puzzle([]), ValueError, "the puzzle"),
        (lambda: Puzzle(""), ValueError, "the puzzle"),
        (lambda: Puzzle(f"{SMALL}\n{DRAFT}"), ValueError, "several"),
        (lambda: Puzzle(KILLER, size=9), ValueError, "9"),
        (lambda: cluesat.check(None), TypeError, "NoneType"),
        (lambda: cluesat.check(12), TypeError, "int"),
        (lambda: cluesat.check(SMALL, varient="x"), TypeError, "varient"),
        (lambda: cluesat.check(SMALL, variant="y"), ValueError, "y"),
        (lambda: cluesat.check(SMALL, engine="native", amo="product"), ValueError, "SAT engine"),
        (lambda: cluesat.check(SMALL, timeout=-1), ValueError, "timeout"),
        (lambda: bool(cluesat.check(DRAFT)), TypeError, "neither"),
        (lambda: cluesat.check_many(ARRAY), ValueError, r"shape \(9, 9\)"),
        (lambda: cluesat.check_many([ARRAY, ARRAY + 1]), ValueError, r"puzzles\[1\].*10"),
        (lambda: cluesat.check_many([ARRAY, ARRAY * 256]), ValueError, r"\[1\]: \d+ in r1c"),
        (lambda: cluesat.check_many([ARRAY, -ARRAY]), ValueError, r"\[1\]: -\d in r1c"),
        (lambda: cluesat.check_many([SMALL, "", SMALL]), ValueError, r"puzzles\[1\]"),
        (lambda: cluesat.check_many([ARRAY] * 999 + [ARRAY + 1]), ValueError, r"\[999\].*10"),
        (lambda: cluesat.check_many([ARRAY] * 999 + [-ARRAY]), ValueError, r"\[999\]: -\d"),
        (lambda: cluesat.check_many([SMALL] * 999 + ["7" + SMALL[1:]]), ValueError, r"\[999\]"),
        (lambda: cluesat.check_many([SMALL, np.nan]), TypeError, r"puzzles\[1\]"),
        (lambda: cluesat.check_many([ARRAY], alphabet="0-8"), ValueError, "0 is a blank"),
        (lambda: cluesat.check(ARRAY.tolist(), alphabet="0-8"), ValueError, "0 is a blank"),
        (lambda: cluesat.check_many(pd.DataFrame([["a", SMALL]])), TypeError, "its column"),
        (lambda: cluesat.check_many(cluesat.generate(size=4)), TypeError, r"\.puzzle"),
        (lambda: cluesat.check_many(Path()), OSError, "folder"),
        (lambda: cluesat.audit("missing.csv"), ValueError, "no file has this name"),
        (lambda: cluesat.audit([SMALL, "?"], against="missing.csv"), ValueError, "^against"),
        (lambda: cluesat.check(SMALL, rules="missing.json"), OSError, "missing.json"),
        (lambda: cluesat.check(SMALL, trust_solver=True), ValueError, "needs solver_cmd"),
        (lambda: cluesat.census(size=4, max_formulas=3), ValueError, "needs out"),
        (lambda: cluesat.near(SMALL, stats=True), ValueError, "no effect"),
        (lambda: cluesat.merge([]), ValueError, "no folder"),
        (lambda: cluesat.encode(SMALL, forbid="stated"), ValueError, "needs question"),
        (lambda: cluesat.validate([[1]], size=4, map={1: (1, 1, 1)}), ValueError, "as its keys"),
        (lambda: cluesat.validate([[1]], size=4, map=lambda *_: 0), ValueError, "from 1"),
        (lambda: KILLER.rules.with_rules([rule("odd", "r1c1")]), TypeError, "one rule"),
        (lambda: Puzzle(Puzzle(str(cluesat.candidates(SMALL))), size=4), ValueError, "size"),
        (lambda: cluesat.check_many([SMALL], threads=0), ValueError, "threads"),
        (lambda: cluesat.check_many("missing.csv"), ValueError, "no file has this name"),
        (lambda: cluesat.count(SMALL, limit=0), ValueError, "limit"),
        (lambda: cluesat.census(size=7), ValueError, "7"),
        (lambda: cluesat.census(max_clues=-1), ValueError, "max_clues"),
        (lambda: cluesat.generate(grade="tricky"), ValueError, "tricky"),
        (lambda: cluesat.scan(np.ones((16, 16))), ValueError, "give size="),
        (lambda: list(cluesat.scan([GRID, DRAFT])), ValueError, "several solutions"),
        (lambda: cluesat.explain(KILLER), ValueError, "regions alone"),
        (lambda: cluesat.Rules(4, rules=[rule("cage", "r5c5")]), ValueError, "r5c5"),
        (lambda: cluesat.Rules(rules=[rule("cage", "r1c1", total=3)]), ValueError, "total"),
        (lambda: rule("odd", (1, 1)), TypeError, "a cell is"),
        (lambda: cluesat.validate([[1, 0]], size=4), ValueError, "not a literal"),
        (lambda: cluesat.validate([[1.5]], size=4), ValueError, "1.5"),
        (lambda: cluesat.validate([[1]]), ValueError, "give a puzzle"),
        (lambda: cluesat.encode(SMALL).write("no/such/folder.cnf"), OSError, "folder.cnf"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_rules_travel_with_a_puzzle():
    unfit = Puzzle(SMALL, rules=[rule("cage", "r1c1 r1c2", sum=7)])
    frame = cluesat.to_pandas([unfit, Puzzle(SMALL)])
    objects = np.array([unfit, Puzzle(SMALL)])
    for given in [[unfit, SMALL], [unfit, Puzzle(SMALL).to_numpy()], frame.puzzle, objects]:
        assert cluesat.check_many(given).verdicts.tolist() == ["none", "unique"]
    assert Puzzle(unfit.to_text()) == Puzzle(unfit.to_link()) == eval(repr(unfit)) == unfit
    assert cluesat.check(Puzzle(SMALL), rules=unfit.rules).verdict == "none"


def test_no_round_trip_changes_a_puzzle():
    from_zero = str(cluesat.solve(SEVENTEEN)).translate(str.maketrans("123456789", "012345678"))
    puzzles = [KILLER, Puzzle(SMALL), cluesat.candidates(SMALL), Puzzle(from_zero, alphabet="0-8")]
    puzzles += [Puzzle(SEVENTEEN), Puzzle("1" + "." * 255, alphabet="1-G"), Puzzle(box="3x2")]
    assert [eval(repr(puzzle)) for puzzle in puzzles] == puzzles
    frame = cluesat.to_pandas(puzzles)
    assert list(map(Puzzle, frame.puzzle)) == puzzles
    frame.to_csv("set.csv", index=False)
    frame.to_json("set.jsonl", orient="records", lines=True, default_handler=str)
    assert list(cluesat.read("set.csv")) == list(cluesat.read("set.jsonl")) == puzzles
    assert Puzzle({"puzzle": SMALL, "rules": KILLER.rules}) == KILLER


def test_a_frame_of_puzzles_with_rules_can_be_grouped():
    sizes = cluesat.census(size=4, variant="x").to_pandas().groupby("solution").size()
    assert sizes.sum() == 38 and sizes.index.tolist() == sorted(sizes.index, key=str)


def test_rules_may_come_from_an_iterator():
    cage = rule("cage", iter([(1, 1), (1, 2)]), sum=7)
    Path("set.txt").write_text(SMALL)
    for given in [SMALL, [SMALL], "set.txt", cluesat.read("set.txt")]:
        assert cluesat.check_many(given, rules=iter([cage])).verdicts == ["none"]
        assert cluesat.check_many(given, variant=iter(["x"])).verdicts == ["none"]
    assert list(cluesat.read("set.txt", rules=iter([cage]))) == [Puzzle(SMALL, rules=[cage])]
    assert (
        cluesat.validate(cluesat.encode(size=4).clauses, size=4, rules=iter([cage])).sound is False
    )
    quadruple = rule("quadruple", "r1c1 r1c2 r2c1 r2c2", digits=iter([1, 2]))
    assert Puzzle(SMALL, rules=[quadruple]) == Puzzle(SMALL, rules=[quadruple])


def test_a_puzzle_takes_stated_rules_and_keeps_all_else():
    Path("set.csv").write_text(f"id,puzzle,solution,note\na,{SMALL},{cluesat.solve(SMALL)},b\n")
    [read] = cluesat.read("set.csv")
    assert Puzzle(read, alphabet="0-3", column="puzzle") == Puzzle(SMALL)
    for puzzle in [read, pickle.loads(pickle.dumps(read))]:
        caged = Puzzle(puzzle, rules=KILLER.rules)
        assert (caged, caged.name, caged.line, caged.fields["note"]) == (KILLER, "a", 2, "b")
        assert caged.stated_solution == cluesat.solve(KILLER)
        with pytest.raises(ValueError, match="the stated solution"):
            _ = Puzzle(puzzle, variant="x").stated_solution


def test_audit_checks_stated_solutions_in_any_container():
    row = {"puzzle": SMALL, "solution": "1234341221434321"}
    line = "{puzzle},{solution}".format(**row)
    framed = cluesat.to_pandas([Puzzle(row)]).to_csv()
    no_grid = cluesat.to_pandas([Puzzle(row | {"solution": "1" * 16})]).to_csv()
    for given in [line, [line], row, [row], [Puzzle(row)], framed, no_grid]:
        assert [found.fault for found in cluesat.audit(given).findings] == ["wrong-solution"]
    assert cluesat.audit([]).findings == []


@pytest.mark.parametrize("dtype", ["uint8", "int64"])
def test_results_are_of_the_array_as_it_was_given(dtype):
    boards = np.array([ARRAY], dtype)
    results = cluesat.check_each(boards)
    boards[:] = 0
    assert [one.verdict for one in results] == ["unique"]


def test_answers_line_up_with_the_frame_that_asked():
    frame = pd.DataFrame({"puzzle": [SMALL, "." * 16, "11" + "." * 14]}).iloc[::-1].copy()
    for ask in [cluesat.check_many, cluesat.check_each, cluesat.rate_each]:
        frame["verdict"] = ask(frame.puzzle).to_pandas().verdict
        assert frame.verdict.tolist() == ["none", "multiple", "unique"]
    frame["fault"] = cluesat.audit(frame.puzzle).to_pandas().fault
    assert frame.fault.fillna("").tolist() == ["unsolvable", "ambiguous", ""]
    grids = pd.Series(["1234341221434321", SMALL], index=["b", "a"])
    Path("grids.txt").write_text("# two grids\n" + "\n".join(grids))
    cluesat.minimum("grids.txt", out="old").run()
    for out in [None, "new", "old"]:
        assert cluesat.minimum(grids, out=out).to_pandas().index.tolist() == ["b", "a"]


def test_answers_keep_the_alphabet():
    puzzle = Puzzle("..A.C.....CB....", alphabet="A-D")
    assert puzzle == Puzzle(SMALL) and hash(puzzle) == hash(Puzzle(SMALL))
    assert str(pickle.loads(pickle.dumps(cluesat.solve(puzzle)))) == "DBACCABDADCBBCDA"
    assert cluesat.check_many([puzzle]).solutions.tolist() == ["DBACCABDADCBBCDA"]


@pytest.mark.parametrize("dtype", ["uint8", "int64", ">i8", "int32", "float32"])
def test_an_array_is_read_whatever_its_layout(dtype):
    boards = np.array([ARRAY, ARRAY.T, ARRAY * 0], dtype)
    solution = cluesat.solve(SEVENTEEN).to_numpy()
    expected = np.array([solution, solution.T, solution * 0])
    boards.flags.writeable = False
    for view in [lambda it: it, lambda it: it[::-2], np.asfortranarray, lambda it: it[:0]]:
        assert np.array_equal(cluesat.check_many(view(boards)).solutions, view(expected))


def test_no_puzzles_give_no_verdicts():
    assert cluesat.check_many(np.zeros((0, 9, 9))).solutions.shape == (0, 9, 9)
    assert len(cluesat.check_many([])) == 0


def test_frames():
    frame = cluesat.census(size=4).to_pandas()
    assert frame.groupby("clues").size().to_dict() == {4: 13, 5: 22, 6: 1}
    assert frame.orbit.sum() == 85_632 and "depth" not in frame
    assert set(cluesat.check_many(frame.puzzle).to_pandas().verdict) == {"unique"}
    assert len(cluesat.explain(SMALL).to_pandas()) == 12
    assert cluesat.audit([SMALL, SMALL]).to_pandas().fault.tolist() == ["duplicate"]


def test_results_pickle():
    marks, formula = cluesat.candidates(DRAFT), cluesat.encode(KILLER, question="unique")
    values = [KILLER, KILLER.rules, marks, cluesat.check(DRAFT), cluesat.explain(SMALL)]
    values += [list(cluesat.minimum(GRID)), cluesat.audit([DRAFT]), cluesat.validate(formula)]
    assert pickle.loads(pickle.dumps(values)) == values
    assert list(pickle.loads(pickle.dumps(formula))) == formula.clauses
    assert pickle.loads(pickle.dumps(cluesat.check_many([SMALL]))).verdicts == ["unique"]
    assert len(list(pickle.loads(pickle.dumps(cluesat.census(size=4))))) == 36
    [checked] = pickle.loads(pickle.dumps(cluesat.check_each([SMALL])))
    assert checked.verdict == "unique"


@pytest.mark.parametrize("method", ["spawn", "fork"])
def test_multiprocessing(method):
    puzzles = [KILLER, Puzzle(DRAFT), Puzzle(SEVENTEEN)]
    expected = list(map(cluesat.check, puzzles))
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(cluesat.check, puzzles) == expected


def test_a_puzzle_draws_itself_with_its_rules():
    texts = list(ElementTree.fromstring(KILLER._repr_svg_()).itertext())
    assert {"1", "2", "3", "6"} <= set(texts)
