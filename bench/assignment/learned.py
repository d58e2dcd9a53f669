"""The experiment of Dinitz et al. (2021) on one data set: cold against learned duals."""

from collections.abc import Iterator
from pathlib import Path

from bench.assignment import uci
from bench.assignment.library import Library, Wayfare, builds, prediction
from bench.assignment.names import COLD, LEARNED, PEELED, STREAMED
from bench.assignment.peers import peers
from bench.assignment.problem import Problem
from bench.assignment.race import Heat, race
from bench.assignment.request import Request
from bench.solver import Run


def starts(
    library: Library, training: list[Problem], tests: list[Problem], *, hungarian: bool = False
) -> Iterator[Wayfare]:
    """Each method learns from its own solves."""
    teacher = Wayfare(library, training, hungarian=hungarian)
    learned = [teacher.learn()] * len(tests)
    for start, predictions in (COLD, []), (LEARNED, learned), (PEELED, learned):
        yield Wayfare(library, tests, start, predictions, hungarian=hungarian)
    if not hungarian:
        last = prediction(library, teacher.row_duals[-1], teacher.column_duals[-1])
        yield Wayfare(library, tests, STREAMED, [last])


def measure(request: Request) -> Iterator[Run]:
    path, libraries = Path(request.folder, f"{request.case}.csv"), builds()
    (clusters,) = request.sizes
    for seed in request.affordable_seeds():
        for kind in "integers", "floats":
            problems = uci.instances(path, seed, integers=kind == "integers", clusters=clusters)
            training, tests = problems[: uci.TRAINING], problems[uci.TRAINING :]
            contenders = peers(tests)
            for library in libraries:
                contenders += starts(library, training, tests)
            contenders += starts(libraries[0], training, tests, hungarian=True)
            yield from race(Heat(kind, seed, tests), contenders)
