"""Very large instances: the length that linkern has after a minute, in a fraction of it."""

import math
from dataclasses import replace
from statistics import median

from bench import report
from bench.data import Data
from bench.plot import gap_against_time
from bench.report import megabytes
from bench.solver import Job, Run
from bench.suite import Results, Settings, Suite
from bench.tour_peers import LINKERN
from bench.wayfare import WAYFARE

MILLION = "uniform1000000"
# Wayfare's time is linkern's divided by this.
GOALS = {"pla85900": 6, MILLION: 4}
GOAL_MEGABYTES = 250


def jobs(case: str, data: Data, settings: Settings) -> list[Job]:
    job = Job(data.uniform(1_000_000, 1)) if case == MILLION else Job(*data.published(case))
    job = replace(job, threads=1, limit=settings.cap, measure_memory=True)
    return [replace(job, seed=seed) for seed in range(1, settings.seeds + 1)]


def length_at_cap(peer_runs: list[Run], cap: float) -> int:
    """linkern's own clock leaves out its preprocessing, so the length is read from its trace."""
    return int(median(run.cost_at(cap) for run in peer_runs))


def describe(length: float, optimum: float | None) -> str:
    return f"{length:,.0f}" + (f" ({report.gap(length, optimum)})" if optimum else "")


class Large(Suite):
    """The cap is linkern's time."""

    name = "large"
    default = Settings(seeds=1, cap=60)
    full = Settings(seeds=5, cap=60, full=True)
    peers = (LINKERN,)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return list(GOALS)

    def run_peers(self, case: str, data: Data, settings: Settings) -> list[Run]:
        if not LINKERN.installed():
            return []
        return [LINKERN.run(job) for job in jobs(case, data, settings)]

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        runs = []
        for job in jobs(case, data, settings):
            runs.append(WAYFARE.run(replace(job, limit=settings.cap / GOALS[case])))
            if peer_runs:
                runs.append(
                    WAYFARE.run(replace(job, target=length_at_cap(peer_runs, settings.cap)))
                )
        return runs

    def tables(self, results: Results) -> str:
        cap, seeds = results.settings.cap, results.settings.seeds
        header = ["instance", "Wayfare's limit", "its length", "its memory"]
        header += [f"linkern's length at {cap:g} s", "its memory", "Wayfare to that length", "lead"]
        rows = ([case, *row(case, runs, cap)] for case, runs in results.cases.items())
        return f"{report.seeds_taken(seeds)}\n\n{report.table(header, rows)}"

    def plot(self, results: Results) -> str:
        return gap_against_time(results.cases)


def row(case: str, runs: list[Run], cap: float) -> list[str]:
    peer_runs, own_runs = report.split_sides(runs)
    optimum = runs[0].optimum
    length = median(run.cost for run in own_runs if run.target is None)
    target = length_at_cap(peer_runs, cap) if peer_runs else math.inf
    own = [
        f"{cap / GOALS[case]:g} s",
        report.judged(describe(length, optimum), met=length <= target),
        report.judged(f"{megabytes(own_runs):.0f} MB", met=megabytes(own_runs) < GOAL_MEGABYTES),
    ]
    if not peer_runs:
        return [*own, *[report.ABSENT] * 4]
    seconds = median(run.seconds_to(target) for run in own_runs if run.target)
    timing = [f"over {cap:g} s", report.speedup(1, GOALS[case], "under ")]
    if math.isfinite(seconds):
        timing = [report.duration(seconds), report.speedup(cap / seconds, GOALS[case])]
    return [*own, describe(target, optimum), f"{megabytes(peer_runs):.0f} MB", *timing]
