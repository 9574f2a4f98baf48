"""Work that is cut short never passes for an answer, and can go on later."""

import json
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from conftest import INKALA, SMALL

import cluesat

INTERRUPTED_CENSUS = """
import json, pathlib, cluesat

def census():
    return cluesat.census(size=6, max_clues=8, out="six")

try:
    for number, _ in enumerate(census()):
        if number == 0:
            print("started", flush=True)
except KeyboardInterrupt:
    stored = pathlib.Path("six/puzzles.jsonl").read_text().splitlines()
    summary = json.loads(pathlib.Path("six/summary.json").read_text())
    resumed = [str(found.puzzle) for found in census()]
    print(json.dumps([[json.loads(row)["puzzle"] for row in stored], summary, resumed]))
"""

INTERRUPTED_CALL = """
import cluesat

def started(done, status):
    print("started", flush=True)

try:
    cluesat.{}
except KeyboardInterrupt:
    print(cluesat.count(size=4))
"""


def last_line_after_ctrl_c(script):
    # A shell starts background jobs with SIGINT ignored, which their children inherit.
    heed = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", heed + script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "started\n"
            child.send_signal(signal.SIGINT)
            output = child.communicate(timeout=600)[0]
        finally:
            child.kill()
    assert child.returncode == 0
    return output.splitlines()[-1]


def test_ctrl_c_stops_a_census_and_the_same_call_resumes_it():
    stored, summary, resumed = json.loads(last_line_after_ctrl_c(INTERRUPTED_CENSUS))
    assert summary["complete"] is False and 0 < len(stored) < 537
    assert resumed[: len(stored)] == stored
    assert len(resumed) == len(set(resumed)) == 537


@pytest.mark.parametrize("call", ["count(progress=started)", "hunt(progress=started).run()"])
def test_ctrl_c_stops_endless_work(call):
    assert last_line_after_ctrl_c(INTERRUPTED_CALL.format(call)) == "288"


def test_leaving_a_loop_frees_the_folder():
    search = cluesat.census(size=6, max_clues=8, out="six")
    first = next(iter(search))
    assert search.summary is None
    assert json.loads(Path("six/summary.json").read_text())["complete"] is False
    assert next(iter(search)) == first


def test_a_new_run_takes_the_folder_from_a_loop_that_was_left_open():
    search = cluesat.hunt(size=9, seed=1, out="hunt")
    left_open = iter(search)
    first = next(left_open)
    assert next(iter(search)) == first
    with pytest.raises(cluesat.Stopped, match="later run"):
        list(left_open)


def test_a_timeout_is_never_an_answer():
    assert cluesat.check(INKALA, timeout=0).verdict == "unknown"
    assert cluesat.check(INKALA, timeout=float("inf")).verdict == "unique"
    assert cluesat.check_many([INKALA] * 3, timeout=0).verdicts.tolist() == ["unknown"] * 3
    assert cluesat.rate(INKALA, timeout=0).verdict == "unknown"
    assert cluesat.explain(INKALA, timeout=0).outcome == "unknown"
    assert not cluesat.validate(cluesat.encode(amo="product"), timeout=0)
    for function in [cluesat.solve, cluesat.count, cluesat.minimize, cluesat.candidates]:
        with pytest.raises(cluesat.Stopped):
            function(INKALA, timeout=0)
    for call in [
        lambda: cluesat.canon(INKALA, timeout=0),
        lambda: cluesat.encode(INKALA, question="unique", timeout=0),
        lambda: cluesat.audit([INKALA], timeout=0),
        lambda: list(cluesat.solve_all(cluesat.Puzzle(), timeout=0.05)),
        lambda: list(cluesat.generate(5, timeout=0)),
        lambda: list(cluesat.generate(size=4, min_clues=7, attempts=5)),
    ]:
        with pytest.raises(TimeoutError):
            call()
    search = cluesat.census(size=6, max_clues=7, timeout=0.01)
    with pytest.raises(cluesat.Stopped) as stopped:
        search.run()
    assert stopped.value.summary == search.summary and not search.summary["complete"]


def test_other_threads_run_meanwhile():
    started, answered = threading.Event(), threading.Event()

    def progress(done, status):
        started.set()
        if answered.is_set():
            raise InterruptedError

    def answer():
        started.wait()
        assert cluesat.check(SMALL).verdict == "unique"
        answered.set()

    threading.Thread(target=answer).start()
    with pytest.raises(InterruptedError):
        cluesat.count(progress=progress, timeout=60)


def test_progress(capsys):
    shares = []
    cluesat.census(size=4, progress=lambda done, _: shares.append(done)).run()
    assert shares == sorted(shares) and shares[-1] == 1
    cluesat.check_many([SMALL], progress=True)
    assert "100%" in capsys.readouterr().err
