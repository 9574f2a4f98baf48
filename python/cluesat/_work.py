"""Running a job: its results as they come, its progress, and its end."""

import contextlib
import dataclasses
import logging
import os
import secrets
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from . import _native
from ._frames import labelled, to_pandas
from ._inputs import Input
from ._json import dumps, picked
from ._options import EncodingOptions

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
Fields = dict[str, Any]

_SETTINGS = ["engine", "solver_cmd", "trust_solver", "threads", "timeout", "seed"]
# The seconds that a cancelled job gets to wind up: one that has a folder to save, and any other.
_TO_SAVE, _TO_STOP = 20.0, 0.5

_log = logging.getLogger("cluesat")
# The job that each thread last started on a folder. A kept traceback can hold a loop open for ever,
# so the next run on that folder ends it.
_claims: dict[tuple[int, int, str], _native.Job] = {}


class Stopped(TimeoutError):
    """Work was cut short. What it gave is right, but there may be more.

    `summary` is that of a search that had begun.
    """

    summary: dict[str, Any] | None = None


@contextlib.contextmanager
def _display(progress: Any) -> Iterator[Callable[[float, str], object] | None]:
    if callable(progress) or not progress:
        yield progress or None
        return
    from tqdm.auto import tqdm

    with tqdm(total=1, bar_format="{percentage:3.0f}%|{bar}| {elapsed} {desc}") as bar:

        def show(done: float, status: str) -> None:
            bar.set_description_str(status, refresh=False)
            bar.update(done - bar.n)

        yield show
        bar.refresh()


@dataclasses.dataclass
class Work:
    """A request for the native half, which can be run any number of times."""

    task: str
    arguments: Mapping[str, Any]
    inputs: Sequence[Input]
    options: Mapping[str, Any]
    total: int | None = None
    """How many results there will be, if that tells the progress."""
    has_folder: bool = False
    on_fault: Callable[[str], object] | None = None
    """What takes an input that cannot be used. Without it, that is a ValueError."""

    def request(self) -> _native.Request:
        settings = dumps(picked(self.options, _SETTINGS))
        encoding = dumps(picked(self.options, EncodingOptions.__optional_keys__))
        return _native.Request(dumps({self.task: self.arguments}), settings, encoding)

    def run(self, formula: _native.Encoded | None = None) -> Generator[Fields, None, Any]:
        """Yields each result and returns the summary. However this ends, the job ends too."""
        request, inputs = self.request(), [one.native() for one in self.inputs]
        out = self.options.get("out") if self.has_folder else None
        claim = None if out is None else (os.getpid(), threading.get_ident(), os.path.realpath(out))
        if claim in _claims:
            _end(_claims[claim], _TO_SAVE)
        with _display(self.options.get("progress")) as show:
            job = _native.Job(request, inputs, formula)
            if claim is not None:
                _claims[claim] = job
            try:
                return (yield from self._follow(job, show))
            except BaseException:
                # The folder must be saved and unlocked before the same call is made again.
                _end(job, _TO_SAVE if self.has_folder else _TO_STOP)
                raise
            finally:
                if claim is not None and _claims.get(claim) is job:
                    del _claims[claim]

    def _follow(
        self, job: _native.Job, show: Callable[[float, str], object] | None
    ) -> Generator[Fields, None, Any]:
        count = 0
        while True:
            for kind, value in job.take():
                if kind == "result":
                    count += len(value["verdicts"]) if "verdicts" in value else 1
                    yield value
                elif kind == "note":
                    _log.info("%s", value)
                elif kind == "fault" and self.on_fault:
                    self.on_fault(value)
                elif kind == "end":
                    if show:
                        show(1.0, job.progress[1])
                    return value
                else:
                    raise _error(kind, value)
            if show:
                done, status = job.progress
                show(count / self.total if self.total else done, status or f"{count:,} results")

    def first(self) -> Fields | None:
        """The only result, if there is one."""
        return next(iter(list(self.run())), None)

    def answer(self, formula: _native.Encoded | None = None) -> Fields:
        """The result of a task that always has just one."""
        [fields] = self.run(formula)
        return fields


def _end(job: _native.Job, patience: float) -> None:
    job.cancel()
    deadline = time.monotonic() + patience
    while not job.is_finished and time.monotonic() < deadline:
        time.sleep(0.002)


def _error(kind: str, value: Any) -> BaseException:
    if kind == "fault":
        return ValueError(value)
    if kind == "stopped":
        stopped = Stopped("time ran out, the solver gave up, or a later run took the folder")
        stopped.summary = value
        return stopped
    assert isinstance(value, BaseException)
    return value


def seed_or_fresh(seed: int | None) -> int:
    """The seed, or a random one that every JSON reader keeps exact."""
    return secrets.randbits(53) if seed is None else seed


def warn(fault: str) -> None:
    """Turns an input that cannot be used into a warning."""
    warnings.warn(fault, stacklevel=5)


class Results(Generic[T]):
    """Results that come as they are found. Nothing runs until they are asked for.

    Each loop over them runs the work again, or resumes it from its folder, and leaving the loop
    stops the work. A loop ends quietly only if nothing is missing; otherwise it raises `Stopped`.
    """

    summary: dict[str, Any] | None = None
    """The figures of the last run that came to its end or its timeout."""

    def __init__(self, work: Work, convert: Callable[[Fields], T]) -> None:
        work.request()
        self._work, self._convert = work, convert

    def __iter__(self) -> Iterator[T]:
        self.summary = None
        with contextlib.closing(self._work.run()) as run:
            try:
                while True:
                    yield self._convert(next(run))
            except StopIteration as end:
                self.summary = end.value
            except Stopped as stopped:
                self.summary = stopped.summary
                raise
        if self.summary and self.summary.get("complete") is False:
            stopped_early = Stopped(_shortfall(self.summary))
            stopped_early.summary = self.summary
            raise stopped_early

    def run(self) -> dict[str, Any]:
        """Does the work, keeps no result in memory, and gives the summary."""
        for _ in self:
            pass
        return self.summary or {}

    def to_pandas(self) -> "pd.DataFrame":
        """Does the work, and gives a row for each result.

        Answers to puzzles that came from pandas have their puzzle's index.
        """
        inputs = self._work.inputs
        return labelled(to_pandas(self), inputs[0].index if inputs else None)

    def __repr__(self) -> str:
        return "<cluesat.Results: loop over them, or call run() or to_pandas(), to do the work>"


def _shortfall(summary: Mapping[str, Any]) -> str:
    if "misses" in summary:
        return (
            f"{summary['misses']} attempts in a row gave no such puzzle; there may be none, "
            "or it is rare enough to need more attempts"
        )
    return "the work was cut short, or part of its input could not be read"
