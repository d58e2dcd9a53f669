"""Cutting runs short must save time without changing any median."""

import math
import random
from dataclasses import fields

import pytest

from bench.race import median_seconds, race
from bench.solver import Job, Run

COSTS = (110, 101, 100)


class Scripted:
    """A traced solver whose seeds reach each of COSTS at given times."""

    stops_at_target = False

    def __init__(self, times):
        self.times = times

    def run(self, job):
        points = zip(self.times[job.seed - 1], COSTS, strict=True)
        trace = [(seconds, cost) for seconds, cost in points if seconds <= job.limit]
        blank = dict.fromkeys(field.name for field in fields(Run))
        return Run(**blank | {"trace": trace, "limit": job.limit})


@pytest.mark.parametrize("seeds", [1, 2, 3, 5])
def test_medians_equal_those_of_uncut_runs(seeds):
    draw = random.Random(seeds).random
    for _ in range(300):
        times = [sorted(draw() for _ in COSTS) for _ in range(seeds)]
        cutoffs = dict(zip(COSTS, sorted(draw() for _ in COSTS), strict=True))
        runs = race(Scripted(times), Job(None), cutoffs, seeds)
        for column, (target, cutoff) in enumerate(cutoffs.items()):
            uncut = sorted(row[column] for row in times)[seeds // 2]
            expected = uncut if uncut <= cutoff else math.inf
            assert median_seconds(runs, target, seeds, cutoff) == expected


def test_three_failures_of_five_end_the_race():
    assert len(race(Scripted([(7, 8, 9)] * 5), Job(None), {100: 1}, 5)) == 3


def test_three_successes_of_five_bound_the_other_runs():
    runs = race(Scripted([(1, 2, 3)] * 5), Job(None), {100: 10}, 5)
    assert [run.limit for run in runs] == [10, 10, 10, 3, 3]
