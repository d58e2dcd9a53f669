"""Two threads against one: the time for the same work, and the time to the same gap."""

import math
from dataclasses import replace
from statistics import median

from bench import report
from bench.data import Data
from bench.solver import Job, Run
from bench.suite import Results, Settings, Suite
from bench.wayfare import WAYFARE

GOAL = 1.7
THREADS = (1, 2)
# A run toward the common gap gives up after this many times the cap.
PATIENCE = 3


class Threads(Suite):
    """The work is what one thread does within the cap."""

    name = "threads"
    default = Settings(seeds=5, cap=2)
    full = Settings(seeds=5, cap=10, full=True)
    needs_all_cores = True

    def cases(self, data: Data, settings: Settings) -> list[str]:
        if settings.full:
            return [name for name, size in data.sizes().items() if size >= 5000]
        return ["rl5915", "usa13509", "pla85900"]

    def job(self, case: str, data: Data) -> Job:
        return Job(*data.published(case))

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        job = self.job(case, data)
        trial = WAYFARE.run(replace(job, threads=1, limit=settings.cap))
        jobs = [
            replace(job, seed=seed, threads=threads)
            for seed in range(1, settings.seeds + 1)
            for threads in THREADS
        ]
        iterations = int(trial.details["iterations"])
        runs = [WAYFARE.run(replace(job, iterations=iterations)) for job in jobs]
        # The longest of one thread's tours is a length that every seed can reach.
        target = int(max(run.cost for run in runs if run.threads == 1))
        limit = PATIENCE * settings.cap
        return runs + [WAYFARE.run(replace(job, target=target, limit=limit)) for job in jobs]

    def tables(self, results: Results) -> str:
        header = ["instance", "same", "one thread", "two threads", "speed-up"]
        rows = ([case, *row] for case, runs in results.cases.items() for row in compare(runs))
        return f"Medians of {results.settings.seeds} seeds.\n\n{report.table(header, rows)}"


def timings(times: list[float], notes: list[str]) -> list[str]:
    texts = [
        report.duration(seconds) + note if math.isfinite(seconds) else "not reached"
        for seconds, note in zip(times, notes, strict=True)
    ]
    if math.isinf(max(times)):
        return [*texts, report.judged("unknown", met=False)]
    return [*texts, report.speedup(times[0] / times[1], GOAL)]


def compare(runs: list[Run]) -> list[list[str]]:
    optimum, iterations, target = runs[0].optimum, runs[0].iterations, runs[-1].target
    assert optimum and target
    by_threads = [[run for run in runs if run.threads == threads] for threads in THREADS]
    same_work = [[run for run in side if not run.target] for side in by_threads]
    work_times = [median(run.seconds for run in side) for side in same_work]
    gaps = [f" ({report.gap(median(run.cost for run in side), optimum)})" for side in same_work]
    gap_times = [
        median(run.seconds_to(target) for run in side if run.target) for side in by_threads
    ]
    return [
        [f"work, {iterations:,} iterations", *timings(work_times, gaps)],
        [f"gap, {report.gap(target, optimum)}", *timings(gap_times, ["", ""])],
    ]
