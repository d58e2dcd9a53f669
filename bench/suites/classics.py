"""Christofides and the double tree on large instances: time and peak memory."""

from statistics import median

from bench import report
from bench.data import Data
from bench.solver import Job, Run
from bench.suite import Results, Settings, Suite
from bench.wayfare import WAYFARE

# Seconds, for an instance and a method.
GOALS = {
    "uniform1000000:double-tree": 3,
    "uniform10000:christofides": 1,
    "clustered10000:christofides": 1,
}


class Classics(Suite):
    """No cap applies: a method runs to its end."""

    name = "classics"
    default = Settings(seeds=3, cap=60)
    full = Settings(seeds=9, cap=60, full=True)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return list(GOALS)

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        name, method = case.split(":")
        return [
            WAYFARE.run(Job(*data.named(name, seed), threads=1, method=method, measure_memory=True))
            for seed in range(1, settings.seeds + 1)
        ]

    def tables(self, results: Results) -> str:
        header = ["instance", "method", "whole command", "goal", "library call", "peak memory"]
        header.append("tour above its bound")
        rows = (row(case, runs) for case, runs in results.cases.items())
        return f"{report.seeds_taken(results.settings.seeds)}\n\n{report.table(header, rows)}"


def row(case: str, runs: list[Run]) -> list[str]:
    seconds, megabytes = median(run.seconds for run in runs), report.megabytes(runs)
    return [
        *case.split(":"),
        report.judged(report.duration(seconds), met=seconds < GOALS[case]),
        f"under {GOALS[case]} s",
        report.duration(median(run.details["library_seconds"] for run in runs)),
        report.judged(f"{megabytes:.0f} MB", met=megabytes * 1e6 < runs[0].size ** 2),
        report.gap_to_bound(runs),
    ]
