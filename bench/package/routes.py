"""`solve` against elkai, and its side of the race with PyVRP."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TypeVar

import elkai
import numpy as np

import wayfare
from bench.data import Data, published_fleet
from bench.package.names import ELKAI, SHARES_OF_CAP
from bench.solver import Run
from bench.tsplib import Instance
from bench.wayfare import WAYFARE

Result = TypeVar("Result")
SIZES = (20, 50, 200, 500)
PATIENCE, LEAST_PATIENCE = 2, 0.1  # Times elkai's time, and seconds.


def timed(call: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def verified_cost(instance: Instance, plan: wayfare.Plan) -> float:
    instance.verify([int(stop) for route in plan.routes for stop in route], plan.cost)
    return plan.cost


def record(solver: str, instance: Instance, seed: int, seconds: float, cost: float) -> Run:
    return Run.of_call(solver, instance.path.stem, instance.size, seed, seconds, cost)


def race_tour(instance: Instance, seed: int) -> list[Run]:
    stops = elkai.Coordinates2D(dict(enumerate(instance.points)))
    peer_seconds, loop = timed(partial(stops.solve_tsp, runs=1))
    length = sum(instance.cost(*leg) for leg in pairwise(loop))
    instance.verify(loop[:-1], length)
    points, limit = np.array(instance.points), max(LEAST_PATIENCE, PATIENCE * peer_seconds)
    seconds, plan = timed(
        lambda: wayfare.solve(points, rounding="nearest", target=length, time=limit, seed=seed)
    )
    own = record(WAYFARE.name, instance, seed, seconds, verified_cost(instance, plan))
    return [record(ELKAI, instance, seed, peer_seconds, length), replace(own, target=length)]


def race_tours(data: Data, seed: int) -> list[Run]:
    return [run for size in SIZES for run in race_tour(data.uniform(size, seed), seed)]


def solve_vehicles(name: str, data: Data, seed: int, cap: float) -> list[Run]:
    instance, best_known = published_fleet(data.cvrplib, name)
    problem = wayfare.read(instance.path)
    runs = []
    for limit in (share * cap for share in SHARES_OF_CAP):
        seconds, plan = timed(partial(wayfare.solve, problem, time=limit, seed=seed))
        run = record(WAYFARE.name, instance, seed, seconds, verified_cost(instance, plan))
        runs.append(replace(run, limit=limit, optimum=best_known))
    return runs
