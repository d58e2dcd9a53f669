"""What a small call costs, and the import before it."""

import math
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

import wayfare
from bench.assignment.problem import Array
from bench.package.names import IMPORT
from bench.package.routes import timed
from bench.solver import Run
from bench.tsplib import WrongTourError
from bench.wayfare import WAYFARE

STOPS, PROBLEMS, ROUNDS = 10, 500, 5
EARTH_RADIUS = 6371008.8
IMPORTING = """
import time, numpy
start = time.perf_counter()
import wayfare
print(time.perf_counter() - start, wayfare.solve([[0, 0], [3, 0], [3, 4]]).cost)
"""


def distances(points: Array) -> Array:
    """Within each of a stack of sets of points."""
    return np.asarray(np.linalg.norm(points[:, :, None] - points[:, None], axis=-1))


def great_circles(degrees: Array) -> Array:
    north, east = np.moveaxis(np.radians(degrees), -1, 0)
    ring = np.cos(north)
    chords = distances(np.stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)], -1))
    return np.asarray(2 * EARTH_RADIUS * np.arcsin(chords / 2))


def verify(costs: Array, tour: Array, cost: float) -> None:
    length = sum(costs[leg] for leg in pairwise([*tour, tour[0]]))
    if sorted(tour) != list(range(len(costs))) or not math.isclose(length, cost):
        raise WrongTourError(f"{tour} is no tour of cost {cost}")


def solve_each(keyword: str, stack: Array) -> list[tuple[Array, float]]:
    plans = (wayfare.solve(**{keyword: stops}) for stops in stack)
    return [(plan.routes[0], plan.cost) for plan in plans]


def time_small_tours(seed: int) -> Iterator[Run]:
    points = np.random.default_rng(seed).random((PROBLEMS, STOPS, 2))
    planar = distances(points)
    forms = {
        "points": (points, planar),
        "latlon": (points, great_circles(points)),
        "matrix": (planar, planar),
    }
    for keyword, (stack, costs) in [*forms.items()] * ROUNDS:
        seconds, answers = timed(partial(solve_each, keyword, stack))
        for matrix, answer in zip(costs, answers, strict=True):
            verify(matrix, *answer)
        label = f"a tour of {STOPS} stops from `{keyword}`"
        total = sum(cost for _, cost in answers)
        yield Run.of_call(WAYFARE.name, label, STOPS, seed, seconds / PROBLEMS, total)


def time_import(seed: int) -> Iterator[Run]:
    for _ in range(ROUNDS):
        output = subprocess.check_output([sys.executable, "-c", IMPORTING])
        seconds, cost = map(float, output.split())
        if cost != 3 + 4 + 5:
            raise WrongTourError(f"a triangle's tour cannot cost {cost}")
        yield Run.of_call(WAYFARE.name, IMPORT, 3, seed, seconds, cost)
