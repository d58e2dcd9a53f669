"""Answers the suite in JSON: `CASE SEEDS CAP DATA SCRATCH` with runs."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from bench.data import Data
from bench.package import assignment, batches, calls, names, routes
from bench.solver import Run


def on_one_core(case: str, data: Data, seed: int, cap: float) -> list[Run]:
    if case == names.TOURS:
        return routes.race_tours(data, seed)
    if case == names.CALLS:
        return [*calls.time_small_tours(seed), *calls.time_import(seed)]
    if case in names.VEHICLES:
        return routes.solve_vehicles(case, data, seed, cap)
    return assignment.race_family(case, seed)


def measure(case: str, data: Data, seeds: range, cap: float) -> list[Run]:
    if case == names.BATCHES:
        return batches.measure(data, seeds)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    return [run for seed in seeds for run in on_one_core(case, data, seed, cap)]


def main(case: str, seeds: str, cap: str, folder: str, scratch: str) -> None:
    runs = measure(case, Data(Path(folder), Path(scratch)), range(1, int(seeds) + 1), float(cap))
    print(json.dumps([asdict(run) for run in runs]))


if __name__ == "__main__":
    main(*sys.argv[1:])
