"""Many customers and no peer: two threads against one, and time and memory at 100,000."""

from dataclasses import replace

from bench import report
from bench.data import Data, published_fleet
from bench.solver import Job, Run
from bench.suite import Results, Settings, Suite
from bench.suites.fleet import LargeFleet
from bench.suites.threads import Threads
from bench.wayfare import WAYFARE

CAPACITY = 100


class FleetThreads(Threads):
    name = "fleet-threads"
    library = "cvrplib"
    product = "plan"
    default = Settings(seeds=3, cap=3)
    full = Settings(seeds=5, cap=10, full=True)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return LargeFleet().cases(data, settings)

    def job(self, case: str, data: Data) -> Job:
        return Job(*published_fleet(data.cvrplib, case))


class FleetScale(Suite):
    """A case is a number of customers. The cap is Wayfare's time limit."""

    name = "fleet-scale"
    library = "cvrplib"
    product = "plan"
    default = Settings(seeds=1, cap=10)
    full = Settings(seeds=1, cap=60, full=True)
    needs_all_cores = True

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return ["10000", "100000"]

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        job = Job(data.uniform_fleet(int(case), CAPACITY, 1), measure_memory=True)
        first, limited = replace(job, iterations=1), replace(job, limit=settings.cap)
        return [WAYFARE.run(first), WAYFARE.run(limited)]

    def tables(self, results: Results) -> str:
        header = ["customers", "first plan", "its cost", f"with `--time {results.settings.cap:g}`"]
        header += ["its cost", "its memory"]
        rows = ([f"{int(case):,}", *row(*runs)] for case, runs in results.cases.items())
        return f"One seed.\n\n{report.table(header, rows)}"


def row(first: Run, limited: Run) -> list[str]:
    return [
        report.duration(first.seconds),
        f"{first.cost:,.0f}",
        report.duration(limited.seconds),
        f"{limited.cost:,.0f}",
        f"{report.megabytes([limited]):.0f} MB",
    ]
