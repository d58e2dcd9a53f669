"""The median time to a target over several seeds, from no more running than decides it."""

import math
from collections.abc import Iterable
from dataclasses import replace

from bench.solver import Job, Run, Solver


def median_of(times: Iterable[float], seeds: int) -> float:
    """The median of `seeds` times (the later middle one), any that are absent being infinite."""
    return [*sorted(times), *[math.inf] * seeds][seeds // 2]


def runs_toward(runs: Iterable[Run], solver: str, target: int) -> list[Run]:
    return [run for run in runs if run.solver == solver and run.target in (target, None)]


def median_seconds(runs: Iterable[Run], target: int, seeds: int, cap: float) -> float:
    """Infinite where most seeds did not reach the target within the cap."""
    median = median_of((run.seconds_to(target) for run in runs), seeds)
    return median if median <= cap else math.inf


def race(
    solver: Solver, job: Job, cutoffs: dict[int, float], seeds: int, *, shorten: bool = True
) -> list[Run]:
    """Runs seed after seed until the median for each target is known, or is beyond its cutoff.

    With `shorten`, a run is also cut off once it is too slow to be the median."""
    if solver.stops_at_target and job.target is None:
        return [
            run
            for target, cutoff in cutoffs.items()
            for run in race(
                solver, replace(job, target=target), {target: cutoff}, seeds, shorten=shorten
            )
        ]
    runs: list[Run] = []
    for seed in range(1, seeds + 1):
        limits = []
        for target, cutoff in cutoffs.items():
            times = [run.seconds_to(target) for run in runs]
            best_case = [*times, *[0.0] * (seeds - len(runs))]
            if median_of(best_case, seeds) <= cutoff:
                limits.append(min(cutoff, median_of(times, seeds)) if shorten else cutoff)
        if not limits:
            break
        runs.append(solver.run(replace(job, seed=seed, limit=max(limits))))
    return runs
