"""The same batch, with its default threads, when the process may use one core and two."""

import json
import math
import os
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

import wayfare
from bench.assignment.problem import Array, Problem
from bench.data import Data
from bench.package.names import DROP_IN
from bench.package.routes import timed, verified_cost
from bench.solver import Run, flags
from bench.tsplib import Instance
from bench.wayfare import WAYFARE

# Stops, problems and the limit on each.
TOURS = ((10, 10_000, None), (50, 200, None), (5000, 4, 1500))
SIDE, STACKED, FILES = 100, 2000, 1000
MOST_DISTINCT, TURNS_PER_SEED = 200, 2


@dataclass(frozen=True)
class Batch:
    label: str
    size: int
    solve: Callable[[], Any]
    verify: Callable[[Any], float]  # Gives the total cost.


def run_command(words: list[str], paths: list[Path]) -> Callable[[], Path]:
    """Prints to a file, since a reader of a pipe would compete for the cores."""
    folder = paths[0].parent
    command = [os.path.realpath(WAYFARE.program), *words, "--json", *(path.name for path in paths)]

    def run() -> Path:
        with (folder / "answers").open("wb") as output:
            subprocess.run(command, cwd=folder, stdout=output, check=True)
        return folder / "answers"

    return run


def take_answers(path: Path) -> list[Any]:
    lines = path.read_text().splitlines()
    path.unlink()
    return [json.loads(line) for line in lines]


def distinct_tours(data: Data, stops: int, count: int) -> Iterator[Instance]:
    for seed in range(min(count, MOST_DISTINCT)):
        instance = data.uniform(stops, seed)
        yield replace(instance, path=instance.path.rename(data.scratch / f"{seed}.tsp"))


def tour_batches(data: Data, stops: int, count: int, iterations: int | None) -> Iterator[Batch]:
    instances = [*distinct_tours(data, stops, count)]
    instances *= count // len(instances)
    arrays = [np.array(instance.points) for instance in instances]

    def solve() -> Any:
        return wayfare.solve_many(arrays, rounding="nearest", iterations=iterations, errors="raise")

    def verify_plans(plans: list[wayfare.Plan]) -> float:
        return sum(verified_cost(*pair) for pair in zip(instances, plans, strict=True))

    def verify_printed(path: Path) -> float:
        plans = take_answers(path)
        for instance, plan in zip(instances, plans, strict=True):
            instance.verify([int(stop) - 1 for stop in plan["routes"][0]["stops"]], plan["cost"])
        return math.fsum(plan["cost"] for plan in plans)

    tours = f"{count:,} tours of {stops:,} stops"
    words = ["solve", *flags({"--iterations": iterations})]
    command = run_command(words, [instance.path for instance in instances])
    yield Batch(f"`solve_many`, {tours}", stops, solve, verify_plans)
    yield Batch(f"`wayfare solve`, {tours}", stops, command, verify_printed)


def assignment_batches(data: Data) -> Iterator[Batch]:
    matrices = np.random.default_rng(1).random((MOST_DISTINCT, SIDE, SIDE)).round(6)
    optima = [matrix[linear_sum_assignment(matrix)] for matrix in matrices]
    paths = [data.scratch / f"{index}.csv" for index in range(MOST_DISTINCT)]
    for path, matrix in zip(paths, matrices, strict=True):
        np.savetxt(path, matrix, "%.6f", ",")

    def verify(columns: Array, count: int) -> float:
        places = np.arange(count) % MOST_DISTINCT
        for place, column_of in zip(places, columns, strict=True):
            Problem(matrices[place]).verify(column_of, optima[place])
        return math.fsum(optima[place].sum() for place in places)

    def verify_printed(path: Path) -> float:
        pairs = np.array([answer["pairs"] for answer in take_answers(path)], dtype=int)
        return verify(pairs[:, :, 1] - 1, FILES)

    stack = np.tile(matrices, (STACKED // MOST_DISTINCT, 1, 1))
    yield Batch(
        f"{DROP_IN}, a stack of {STACKED:,} matrices of {SIDE} x {SIDE}",
        SIDE,
        lambda: wayfare.linear_sum_assignment(stack)[1],
        lambda columns: verify(columns, STACKED),
    )
    command = run_command(["assign"], paths * (FILES // MOST_DISTINCT))
    label = f"`wayfare assign`, {FILES:,} files of {SIDE} x {SIDE}"
    yield Batch(label, SIDE, command, verify_printed)


def batches(data: Data) -> Iterator[Batch]:
    """A batch's files last until the next batch is asked for."""
    for shape in TOURS:
        yield from tour_batches(data, *shape)
    yield from assignment_batches(data)


def time_on(cores: list[int], batch: Batch, seed: int) -> Run:
    os.sched_setaffinity(0, cores)
    seconds, answers = timed(batch.solve)
    run = Run.of_call(WAYFARE.name, batch.label, batch.size, seed, seconds, batch.verify(answers))
    return replace(run, threads=len(cores))


def measure(data: Data, seeds: range) -> list[Run]:
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        return []
    return [
        time_on(cores[:count], batch, seed)
        for batch in batches(data)
        for seed in [*seeds] * TURNS_PER_SEED
        for count in (1, 2)
    ]
