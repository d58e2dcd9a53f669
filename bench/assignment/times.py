"""Medians over seeds. The suites read this, so it imports no NumPy."""

import math
from statistics import median

from bench.assignment.names import LAP, SCIPY
from bench.solver import Run

# Smaller sizes say little about larger ones, and shorter times are not worth saving.
HOPELESS_SIZE, HOPELESS_SECONDS, HOPELESS_RATIO = 500, 0.02, 2


def median_seconds(runs: list[Run]) -> dict[str, float]:
    solvers = dict.fromkeys(run.solver for run in runs)
    return {name: median(run.seconds for run in runs if run.solver == name) for name in solvers}


def faster_peer(seconds: dict[str, float]) -> float:
    return min(seconds[SCIPY], seconds.get(LAP, math.inf))


def lap_is_hopeless(runs: list[Run]) -> bool:
    """Whether lap is so far behind SciPy at this size that it need not run at larger ones."""
    seconds = median_seconds(runs)
    limit = max(HOPELESS_SECONDS, HOPELESS_RATIO * seconds[SCIPY])
    return runs[0].size >= HOPELESS_SIZE and seconds[LAP] > limit
