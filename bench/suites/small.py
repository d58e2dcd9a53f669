"""Small uniform instances: LKH's mean length in a tenth of its time."""

from collections.abc import Iterator
from statistics import mean

from bench import report
from bench.data import Data
from bench.solver import Job, Run
from bench.suite import Results, Settings, Suite
from bench.tour_peers import LKH_DEFAULT
from bench.wayfare import WAYFARE

GOAL = 10
# Part of the allowance is left for stopping and for checking the tour.
SHARE_OF_ALLOWANCE = 0.85


class Small(Suite):
    """A case is a size, and each seed is an instance. The cap stands in for a missing LKH."""

    name = "small"
    default = Settings(seeds=300, cap=0.01)
    full = Settings(seeds=1000, cap=0.01, full=True)
    peers = (LKH_DEFAULT,)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return ["50", "100", "200"]

    def run_peers(self, case: str, data: Data, settings: Settings) -> list[Run]:
        if not LKH_DEFAULT.installed():
            return []
        return [LKH_DEFAULT.run(job) for job in jobs(case, data, settings, limit=None)]

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        allowance = mean(run.seconds for run in peer_runs) / GOAL if peer_runs else settings.cap
        limit = SHARE_OF_ALLOWANCE * allowance
        return [WAYFARE.run(job) for job in jobs(case, data, settings, limit)]

    def tables(self, results: Results) -> str:
        header = ["stops", "Wayfare's length", "Wayfare (library)", "LKH's length", "LKH"]
        rows = ([case, *row(runs)] for case, runs in results.cases.items())
        table = report.table([*header, "length over LKH's", "lead"], rows)
        return f"Means of {results.settings.seeds} instances.\n\n{table}"


def jobs(case: str, data: Data, settings: Settings, limit: float | None) -> Iterator[Job]:
    for seed in range(1, settings.seeds + 1):
        yield Job(data.uniform(int(case), seed), seed=seed, threads=1, limit=limit)


def row(runs: list[Run]) -> list[str]:
    peer_runs, own_runs = report.split_sides(runs)
    length, seconds = mean(run.cost for run in own_runs), mean(run.seconds for run in own_runs)
    own_time = report.duration(seconds)
    if seconds < report.LIBRARY_SECONDS:
        seconds = mean(run.details["library_seconds"] for run in own_runs)
        own_time += f" ({report.duration(seconds)})"
    if not peer_runs:
        return [f"{length:,.1f}", own_time, *[report.ABSENT] * 4]
    peer_length = mean(run.cost for run in peer_runs)
    peer_seconds = mean(run.seconds for run in peer_runs)
    return [
        f"{length:,.1f}",
        own_time,
        f"{peer_length:,.1f}",
        report.duration(peer_seconds),
        report.judged(report.gap(length, peer_length), met=length <= peer_length),
        report.speedup(peer_seconds / seconds, GOAL),
    ]
