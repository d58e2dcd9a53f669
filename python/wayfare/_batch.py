"""Many problems at once, on threads or on an executor."""

from __future__ import annotations

import math
import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, Unpack, overload

import numpy as np

from . import _arrays, _core, _files
from ._errors import NoPlan
from ._options import SolveOptions, split
from ._plan import Plan
from ._problem import Problem, as_problem
from ._progress import Callback, Report, Watcher

_POLL_SECONDS = 0.02
# Quick problems share a release of the GIL, which can take as long as one of them.
_GROUP_SECONDS, _MOST_IN_GROUP, _MOST_STOPS_IN_GROUP = 0.004, 64, 1000
# An executor spends about a millisecond on each task.
_MOST_TASKS = 1024


def _solve_group(problems: list[Problem], search: dict[str, Any], report: Any = None) -> list[Any]:
    """A record or an exception for each. An executor's workers run this."""
    answers, raised = _core.solve([(each._handle, None) for each in problems], search, report)
    if raised is not None:
        raise raised
    return answers


def _collect(problems: Iterable[Any]) -> list[Any]:
    """A generator may fill one array or frame again and again."""
    if not isinstance(problems, Iterator):
        return list(problems)
    return [
        each.copy() if isinstance(each, np.ndarray) or _arrays.is_frame(each) else each
        for each in problems
    ]


class _Batch:
    def __init__(self, inputs: list[Any], settings: dict[str, Any], search: dict[str, Any]) -> None:
        self.inputs = inputs
        self.settings, self.search = settings, search
        self.search["threads"] = self.search.get("threads") or 1
        self.results: dict[int, Plan | Exception] = {}
        self.cancelled = False
        self.began = time.monotonic()

    def prepare(self, places: Iterator[int], most: int, most_stops: float) -> dict[int, Problem]:
        """The next problems that can be read. Empty only at the end."""
        group, stops = {}, 0
        for place in places:
            try:
                group[place] = problem = as_problem(self.inputs[place], self.settings)
                stops += len(problem)
            except Exception as error:
                self.results[place] = error
            if len(group) == most or stops >= most_stops:
                break
        return group

    def keep(self, group: dict[int, Problem], answers: list[Any]) -> None:
        for (place, problem), answer in zip(group.items(), answers, strict=True):
            self.results[place] = answer if isinstance(answer, Exception) else Plan(problem, answer)

    def poll(self, report: Report | None) -> None:
        if report and report(time.monotonic() - self.began, math.inf, len(self.results)):
            self.cancelled = True

    def work(self, places: Iterator[int], done: threading.Event) -> None:
        try:
            self.solve_groups(places)
        finally:
            done.set()

    def solve_groups(self, places: Iterator[int]) -> None:
        most = 1
        while not self.cancelled and (group := self.prepare(places, most, _MOST_STOPS_IN_GROUP)):
            began = time.monotonic()
            try:
                answers = _solve_group([*group.values()], self.search, lambda *_: self.cancelled)
            except Exception as error:
                answers = [error] * len(group)
            self.keep(group, answers)
            quick = time.monotonic() - began < _GROUP_SECONDS
            most = min(2 * most, _MOST_IN_GROUP) if quick else max(1, most // 4)

    def run_on_threads(self, count: int, report: Report | None) -> None:
        """The caller only waits, so that it is free for Ctrl-C and progress."""
        self.search["threads"] = 1
        places = iter(range(len(self.inputs)))
        # Ctrl-C during Thread.join can mark a running thread as ended, so events do the waiting.
        workers: list[tuple[threading.Thread, threading.Event]] = []
        try:
            for _ in range(min(count, len(self.inputs))):
                done = threading.Event()
                thread = threading.Thread(target=self.work, args=(places, done), name="wayfare")
                thread.start()
                workers.append((thread, done))
            for _thread, done in workers:
                while not done.wait(_POLL_SECONDS):
                    self.poll(report)
        finally:
            self.cancelled = True
            for thread, _done in workers:
                thread.join()

    def run_on_executor(self, executor: Any, report: Report | None) -> None:
        """Files are read here, since the workers may be on other machines."""
        import queue

        if hasattr(executor, "get_executor"):  # a Dask client
            executor = executor.get_executor(pure=False)
        places, most = iter(range(len(self.inputs))), 1 + len(self.inputs) // _MOST_TASKS
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        pending = {}
        try:
            while group := self.prepare(places, most, math.inf):
                future = executor.submit(_solve_group, [*group.values()], self.search)
                pending[future] = group
                future.add_done_callback(finished.put)
            while pending and not self.cancelled:
                try:
                    future = finished.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    pass
                else:
                    self.collect(pending.pop(future), future)
                self.poll(report)
        finally:
            for future in pending:
                future.cancel()

    def collect(self, group: dict[int, Problem], future: Any) -> None:
        try:
            answers = future.result()
        except Exception as error:
            answers = [error] * len(group)
        self.keep(group, answers)

    def in_order(self) -> list[Plan | Exception]:
        places = range(len(self.inputs))
        return [self.results.get(place) or NoPlan("cancelled before its turn") for place in places]


@overload
def solve_many(
    problems: Iterable[Any],
    *,
    errors: Literal["raise"],
    executor: Any = None,
    progress: Callback = None,
    **options: Unpack[SolveOptions],
) -> list[Plan]: ...
@overload
def solve_many(
    problems: Iterable[Any],
    *,
    errors: Literal["return"] = "return",
    executor: Any = None,
    progress: Callback = None,
    **options: Unpack[SolveOptions],
) -> list[Plan | Exception]: ...
def solve_many(
    problems: Iterable[Any],
    *,
    errors: str = "return",
    executor: Any = None,
    progress: Callback = None,
    **options: Unpack[SolveOptions],
) -> list[Plan] | list[Plan | Exception]:
    """A Plan for each problem, in order. The keywords are `solve`'s, and hold for each problem.

    A problem that fails has its exception in its place; errors="raise" raises the first instead.

    `threads` problems are solved at a time, by default one for each core. With an `executor`, from
    concurrent.futures or a Dask client, `threads` is what each problem gets, by default 1.

    Ctrl-C raises KeyboardInterrupt, whose `plans` is the list so far.
    """
    if errors not in ("return", "raise"):
        raise ValueError(f"errors cannot be {errors!r}; it must be return|raise")
    if _files.is_file(problems) or _arrays.is_frame(problems):
        raise TypeError("solve_many takes a list of problems; for one, there is solve")
    if isinstance(problems, Mapping):
        raise TypeError("solve_many takes a list of problems; give the dictionary's values()")
    settings, search = split(options)
    _solve_group([], search)  # so that a bad keyword is raised, and only once
    batch = _Batch(_collect(problems), settings, search)
    try:
        with Watcher(progress, len(batch.inputs)) as report:
            if executor is None:
                threads = options.get("threads") or len(os.sched_getaffinity(0))
                batch.run_on_threads(int(threads), report)
            else:
                batch.run_on_executor(executor, report)
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["plans"] = batch.in_order()
        raise
    results = batch.in_order()
    for place, result in enumerate(results if errors == "raise" else ()):
        if isinstance(result, Exception):
            result.add_note(f"This is problems[{place}].")
            raise result
    return results
