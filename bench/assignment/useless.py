"""Solves of one family from predictions that know nothing of it, against cold solves."""

from collections.abc import Iterator

import numpy as np

from bench.assignment.families import FAMILIES, batch
from bench.assignment.library import Library, Wayfare, builds, prediction
from bench.assignment.names import PEELED
from bench.assignment.peers import peers
from bench.assignment.problem import Array, Problem
from bench.assignment.race import Heat, race
from bench.assignment.request import Request
from bench.solver import Run

# Of random duals, in standard deviations of the costs.
SCALES = {"random 0.01": 0.01, "random 1": 1, "random 1e6": 1e6}
UNRELATED_SEEDS = 500  # Added to a seed.


def optimal_duals(library: Library, problems: list[Problem]) -> tuple[Array, Array]:
    solver = Wayfare(library, problems)
    solver.solve()
    return solver.row_duals, solver.column_duals


def useless_duals(library: Library, heat: Heat) -> Iterator[tuple[str, Array, Array]]:
    """A name, and the duals of the rows and of the columns of each problem."""
    rows, columns = optimal_duals(library, heat.problems)
    random = np.random.default_rng(heat.seed + UNRELATED_SEEDS)
    spread = heat.problems[0].costs.std()
    for name, scale in SCALES.items():
        deviation = scale * spread
        yield (
            name,
            random.normal(0, deviation, rows.shape),
            random.normal(0, deviation, columns.shape),
        )
    size = max(heat.problems[0].shape)
    unrelated = batch(FAMILIES[heat.instance], size, heat.seed + UNRELATED_SEEDS)
    yield "unrelated", *optimal_duals(library, unrelated)
    yield "negated", -rows, -columns


def measure(request: Request) -> Iterator[Run]:
    library = builds()[0]
    for size in request.sizes:
        for seed in request.affordable_seeds():
            problems = batch(FAMILIES[request.case], size, seed)
            heat = Heat(request.case, seed, problems)
            contenders = [peers(problems)[0], Wayfare(library, problems)]
            for name, rows, columns in useless_duals(library, heat):
                duals = [prediction(library, *sides) for sides in zip(rows, columns, strict=True)]
                contenders.append(Wayfare(library, problems, name, duals))
                contenders.append(Wayfare(library, problems, f"{name}, {PEELED}", duals))
            yield from race(heat, contenders)
