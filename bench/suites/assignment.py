"""Assignment from cold against SciPy and lap, and what all the assignment suites share."""

import json
import math
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any

from bench import report
from bench.assignment.names import AVX2, COLD, LAP, SCIPY, WIDEST, name
from bench.assignment.request import Request
from bench.assignment.times import faster_peer, median_seconds
from bench.data import Data
from bench.journal import FAIR_SHARE
from bench.process import PYTHON
from bench.solver import Run
from bench.suite import Results, Settings, Suite

# From n = 500. Other families have USUAL_GOAL.
GOALS = {
    "uniform": 15,
    "product": 15,
    "euclidean": 10,
    "wide": 8,
    "tall": 8,
    "sparse-floats": 15,
    "sparse-integers": 4,
    "sparse-geometric": 4,
}
USUAL_GOAL = 2


def ask(action: str, argument: str) -> Any:
    """NumPy and the peers live in an environment of their own."""
    command = [PYTHON, "-m", "bench.assignment", action, argument]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return json.loads(subprocess.check_output(command, env=environment))


def goal(family: str, size: int) -> int:
    if size < 100:
        return 1
    return GOALS.get(family, USUAL_GOAL) if size >= 500 else USUAL_GOAL


@dataclass(frozen=True)
class Cell:
    """The runs of one case on one kind and size of problem."""

    case: str
    runs: list[Run]

    @property
    def size(self) -> int:
        return self.runs[0].size

    @property
    def seconds(self) -> dict[str, float]:
        return median_seconds(self.runs)

    def heading(self) -> list[str]:
        return [self.case, f"{self.size:,}", str(len({run.seed for run in self.runs}))]

    def duration(self, solver: str) -> str:
        if solver not in self.seconds:
            return "skipped"
        seconds = self.seconds[solver]
        return "cut off" if math.isinf(seconds) else report.fine_duration(seconds)

    def lead(self, build: str, start: str = COLD) -> float:
        return faster_peer(self.seconds) / self.seconds[name(build, start)]


def cells(results: Results) -> Iterator[Cell]:
    for case, runs in results.cases.items():
        for key in dict.fromkeys((run.instance, run.size) for run in runs):
            yield Cell(case, [run for run in runs if (run.instance, run.size) == key])


def builds(results: Results) -> list[str]:
    limited = any(name(AVX2) in cell.seconds for cell in cells(results))
    return [WIDEST, AVX2] if limited else [WIDEST]


class AssignmentSuite(Suite):
    """The peers run in turn with Wayfare. After the cap, a size begins no further seed."""

    library = ""
    product = "matching"
    default = Settings(seeds=3, cap=5)
    full = Settings(seeds=7, cap=300, full=True)
    needs_all_cores = True  # A neighbour would take its share of the cache and of the memory bus.
    experiment: str
    sizes: tuple[int, ...]

    def sizes_of(self, case: str) -> tuple[int, ...]:
        return self.sizes

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        folder = str(data.folder / self.library)
        request = Request(case, list(self.sizes_of(case)), settings.seeds, settings.cap, folder)
        runs = [Run(**run) for run in ask(self.experiment, json.dumps(asdict(request)))]
        if crowded := sum(run.cpu_seconds < FAIR_SHARE * run.seconds for run in runs):
            warning = f"{crowded} of {len(runs)} runs had under {FAIR_SHARE:.0%} of a core"
            print(f"{self.name} {case}: {warning}", file=sys.stderr)
        return runs


class Dense(AssignmentSuite):
    name = "assignment-dense"
    experiment = "speed"
    group = "named"
    sizes: tuple[int, ...] = (10, 100, 500, 1000, 2000, 4000)
    lap_function = "lapjv"

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return list(ask("list", self.group))

    def tables(self, results: Results) -> str:
        measured, raced = list(cells(results)), builds(results)
        header = ["family", "n", "seeds", SCIPY, self.lap_function, WIDEST, "goal", "lead"]
        header += [f"lead, {build}" for build in raced[1:]]
        table = report.table(header, (row(cell, raced) for cell in measured))
        verdicts = " ".join(verdict(measured, build) for build in raced)
        return f"{verdicts}\n\n{table}{self.overheads(measured)}"

    def overheads(self, measured: list[Cell]) -> str:
        runs = [run for cell in measured if cell.size < 100 for run in cell.runs if run.verified]
        calls = [
            f"{report.fine_duration(median(seconds))} for {title}"
            for peer, title in ((SCIPY, SCIPY), (LAP, self.lap_function))
            if (seconds := [run.details["overhead"] for run in runs if run.solver == peer])
        ]
        return f"\n\nThe peers' times leave out a call: {' and '.join(calls)}." if calls else ""


class OtherFamilies(Dense):
    name = "assignment-others"
    group = "others"
    sizes = (10, 100, 500, 2000)


class HeldOutFamilies(OtherFamilies):
    name = "assignment-held-out"
    group = "held-out"


class Sparse(Dense):
    name = "assignment-sparse"
    group = "sparse"
    default = Settings(seeds=3, cap=30)
    sizes = (20_000,)
    lap_function = "lapmod"


def row(cell: Cell, raced: list[str]) -> list[str]:
    target = goal(cell.case, cell.size)
    times = map(cell.duration, (SCIPY, LAP, name(WIDEST)))
    leads = (report.speedup(cell.lead(build), target) for build in raced)
    return [*cell.heading(), *times, f"{target}x", *leads]


def verdict(measured: list[Cell], build: str) -> str:
    met = sum(cell.lead(build) >= goal(cell.case, cell.size) for cell in measured)
    text = f"{met} of {len(measured)} goals met"
    return f"{build}: {report.judged(text, met=met == len(measured))}."
