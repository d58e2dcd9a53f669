"""SciPy and lap. Each problem is put in the form that they need before the clock starts."""

import math
import timeit
from abc import abstractmethod
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import lap
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from bench.assignment import names
from bench.assignment.contender import Contender
from bench.assignment.problem import FORBIDDING, UNMATCHED, Array, Problem, SparseProblem

OVERHEAD_CALLS = 1000


def row_starts(problem: SparseProblem) -> Array:
    return np.arange(0, problem.costs.size + 1, problem.costs.shape[1], dtype=np.int32)


def within_lap_range(costs: Array) -> Array:
    """lap takes 1e6 for infinity, and errs where it needs dearer pairs. Powers of two are exact."""
    usual = np.abs(costs[costs < FORBIDDING]).max()
    return costs if usual < lap.LARGE / 2 else costs * 2.0 ** -math.ceil(math.log2(usual))


class Peer(Contender):
    is_peer = True

    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems
        self.inputs = []
        self.calls = [self.prepare(problem) for problem in problems]
        self.results: list[Any] = []

    @abstractmethod
    def prepare(self, problem: Problem) -> Callable[[], Any]:
        """The call to time. What it reads is added to `inputs`."""

    @abstractmethod
    def column_of(self, problem: Problem, result: Any) -> Array: ...

    def solve(self) -> None:
        self.results = [call() for call in self.calls]

    def take_answers(self) -> Array:
        results, self.results = self.results, []
        return np.array(list(map(self.column_of, self.problems, results)))


class SciPy(Peer):
    name = names.SCIPY

    def argument(self, problem: Problem) -> Any:
        costs = -problem.costs if problem.maximize else problem.costs
        if isinstance(problem, SparseProblem):
            graph = csr_array((costs.ravel(), problem.columns.ravel(), row_starts(problem)))
            self.inputs += [graph.data, graph.indices]
            return graph
        if problem.threshold is not None:
            costs = np.minimum(costs, problem.threshold)
        self.inputs.append(costs)
        return costs

    def prepare(self, problem: Problem) -> Callable[[], Any]:
        sparse = isinstance(problem, SparseProblem)
        solve = min_weight_full_bipartite_matching if sparse else linear_sum_assignment
        return partial(solve, self.argument(problem))

    def column_of(self, problem: Problem, result: Any) -> Array:
        rows, columns = result
        if problem.threshold is not None:
            columns = np.where(problem.costs[rows, columns] < problem.threshold, columns, UNMATCHED)
        column_of = np.full(problem.shape[0], UNMATCHED)
        column_of[rows] = columns
        return column_of


class Lap(Peer):
    """`return_cost` is off, because lapmod adds its cost up in Python."""

    name = names.LAP
    may_hang = True

    def prepare(self, problem: Problem) -> Callable[[], Any]:
        costs = within_lap_range(-problem.costs if problem.maximize else problem.costs)
        self.inputs.append(costs)
        rows, columns = problem.shape
        if isinstance(problem, SparseProblem):
            self.inputs.append(problem.columns)
            arrays = costs.ravel(), row_starts(problem), problem.columns.ravel()
            return partial(lap.lapmod, rows, *arrays, return_cost=False)
        limit = np.inf if problem.threshold is None else problem.threshold
        return partial(lap.lapjv, costs, rows != columns, limit, False)

    def column_of(self, problem: Problem, result: Any) -> Array:
        return np.asarray(result[0])


@cache
def overhead(kind: type[Peer]) -> float:
    """The seconds of a call on a 1 x 1 matrix, from Python's loop."""
    peer = kind([Problem(np.ones((1, 1)))] * OVERHEAD_CALLS)
    passes = timeit.repeat(peer.solve, setup=lambda: peer.results.clear(), number=1, repeat=21)
    return float(np.median(passes)) / OVERHEAD_CALLS


def peers(problems: list[Problem]) -> list[Contender]:
    """The reference first. Wayfare is called from C, so they are let off the cost of a call."""
    both = SciPy(problems), Lap(problems)
    for peer in both:
        peer.overhead = overhead(type(peer))
    if isinstance(problems[0], SparseProblem):  # SciPy can take minutes over these.
        both[0].may_hang = True
        return list(reversed(both))
    return list(both)
