"""Both ways to assign against SciPy and lap. Every side pays for its call from Python."""

from collections.abc import Callable
from functools import partial
from typing import Any

import wayfare
from bench.assignment.contender import Contender
from bench.assignment.families import FAMILIES, batch
from bench.assignment.peers import Lap, SciPy
from bench.assignment.problem import Problem
from bench.assignment.race import Heat, race
from bench.package import names
from bench.solver import Run


class DropIn(SciPy):
    name = names.DROP_IN
    is_peer = False

    def prepare(self, problem: Problem) -> Callable[[], Any]:
        return partial(wayfare.linear_sum_assignment, self.argument(problem))


def assign(costs: Any) -> Any:
    """The pairs are worked out when they are asked for, so that is timed too."""
    result = wayfare.assign(costs)
    return result.rows, result.cols


class Assign(SciPy):
    name = names.ASSIGN
    is_peer = False

    def prepare(self, problem: Problem) -> Callable[[], Any]:
        return partial(assign, self.argument(problem))


def contenders(family: str, problems: list[Problem]) -> list[Contender]:
    """The reference first."""
    if family in names.DENSE:
        return [SciPy(problems), Lap(problems), DropIn(problems), Assign(problems)]
    scipy = SciPy(problems)
    scipy.may_hang = True
    return [Lap(problems), scipy, Assign(problems)]


def race_family(family: str, seed: int) -> list[Run]:
    runs = []
    for size in names.SIZES if family in names.DENSE else names.SPARSE_SIZES:
        problems = batch(FAMILIES[family], size, seed)
        runs += race(Heat(family, seed, problems), contenders(family, problems))
    return runs
