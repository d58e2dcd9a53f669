"""The Python package against the packages that it replaces, and against its own targets."""

import json
import math
import os
import subprocess
from collections.abc import Callable, Hashable, Iterable, Iterator
from statistics import median

from bench import report
from bench.assignment.names import LAP, SCIPY
from bench.assignment.times import faster_peer, median_seconds
from bench.data import Data, published_fleet
from bench.fleet_peers import PYVRP
from bench.package import names
from bench.process import PYTHON
from bench.solver import Job, Run
from bench.suite import Results, Settings, Suite
from bench.suites import assignment

FAMILIES = (*names.DENSE, *names.SPARSE)
TOUR_SECONDS, IMPORT_SECONDS, BATCH_GOAL, TOUR_GOAL = 100e-6, 30e-3, 1.8, 2
SMALLEST = names.SIZES[0]

Rows = Iterator[list[str]]


class Python(Suite):
    """A case is a family of matrices, a vehicle instance or a table. The cap is for vehicles."""

    name = "python"
    default = Settings(seeds=3, cap=1)
    full = Settings(seeds=9, cap=4, full=True)
    library = "cvrplib"
    product = "result"
    peers = (PYVRP,)
    needs_all_cores = True

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return [names.CALLS, names.BATCHES, *FAMILIES, names.TOURS, *names.VEHICLES]

    def run_peers(self, case: str, data: Data, settings: Settings) -> list[Run]:
        """The other peers take turns with Wayfare in one process."""
        if case not in names.VEHICLES or not PYVRP.installed():
            return []
        instance, _ = published_fleet(data.cvrplib, case)
        seeds = range(1, settings.seeds + 1)
        return [PYVRP.run(Job(instance, seed=seed, limit=settings.cap)) for seed in seeds]

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        arguments = case, settings.seeds, settings.cap, data.folder, data.scratch
        command = [PYTHON, "-m", "bench.package", *map(str, arguments)]
        output = subprocess.check_output(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
        return [Run(**run) for run in json.loads(output)]

    def tables(self, results: Results) -> str:
        def of(*cases: str) -> list[Run]:
            return [run for case in cases for run in results.cases.get(case, [])]

        ours = [names.DROP_IN, "lead", names.ASSIGN, "lead", "goal"]
        tables = [
            (["call", "time", "goal"], [*call_rows(of(names.CALLS)), *tiny_rows(of(*names.DENSE))]),
            (
                ["batch", "one core", "two cores", "speed-up", "goal"],
                [*batch_rows(of(names.BATCHES))],
            ),
            (["matrix", "n", SCIPY, LAP, *ours], [*assignment_rows(of(*FAMILIES))]),
            (
                ["stops", names.ELKAI, "`solve`, to its length", "lead", "goal"],
                [*tour_rows(of(names.TOURS))],
            ),
            (
                ["gap to the best known", "limit", PYVRP.name, "`solve`"],
                [*vehicle_rows(of(*names.VEHICLES))],
            ),
        ]
        texts = [report.table(header, rows) for header, rows in tables if rows]
        return "\n\n".join([report.seeds_taken(results.settings.seeds), *texts])


def grouped(runs: Iterable[Run], key: Callable[[Run], Hashable]) -> Iterable[list[Run]]:
    groups: dict[Hashable, list[Run]] = {}
    for run in runs:
        groups.setdefault(key(run), []).append(run)
    return groups.values()


def cells(runs: list[Run]) -> Iterable[list[Run]]:
    return grouped(runs, lambda run: (run.instance, run.size))


def shown(seconds: float | None) -> str:
    if seconds is None:
        return report.ABSENT
    return report.fine_duration(seconds) if math.isfinite(seconds) else "cut off"


def limit_row(label: str, seconds: float, most: float, whose: str = "") -> list[str]:
    return [label, report.judged(shown(seconds), met=seconds <= most), f"{whose}{shown(most)}"]


def call_rows(runs: list[Run]) -> Rows:
    for cell in cells(runs):
        label = cell[0].instance
        most = IMPORT_SECONDS if label == names.IMPORT else TOUR_SECONDS
        yield limit_row(label, median(run.seconds for run in cell), most)


def tiny_rows(runs: list[Run]) -> Rows:
    for cell in cells([run for run in runs if run.size == SMALLEST]):
        seconds = median_seconds(cell)
        label = f"{names.DROP_IN}, {SMALLEST} x {SMALLEST}, {cell[0].instance}"
        yield limit_row(label, seconds[names.DROP_IN], seconds[SCIPY], f"{SCIPY}'s ")


def batch_rows(runs: list[Run]) -> Rows:
    for cell in cells(runs):
        one, two = (median(run.seconds for run in cell if run.threads == count) for count in (1, 2))
        speedup = report.speedup(one / two, BATCH_GOAL)
        yield [cell[0].instance, shown(one), shown(two), speedup, f"{BATCH_GOAL}x"]


def goal(family: str, size: int) -> int:
    if family in names.SPARSE and size < names.SPARSE_SIZES[-1]:
        return assignment.USUAL_GOAL
    return assignment.goal(family, size)


def assignment_rows(runs: list[Run]) -> Rows:
    for cell in cells(runs):
        family, size, seconds = cell[0].instance, cell[0].size, median_seconds(cell)
        row = [family, f"{size:,}", shown(seconds[SCIPY]), shown(seconds[LAP])]
        for own in seconds.get(names.DROP_IN), seconds[names.ASSIGN]:
            lead = report.speedup(faster_peer(seconds) / own, goal(family, size)) if own else None
            row += [shown(own), lead or report.ABSENT]
        yield [*row, f"{goal(family, size)}x"]


def tour_rows(runs: list[Run]) -> Rows:
    for cell in cells(runs):
        peer_runs, own_runs = report.split_sides(cell)
        peer = median(run.seconds for run in peer_runs)
        own = median(run.seconds_to(run.target or 0) for run in own_runs)
        lead = report.speedup(peer / own, TOUR_GOAL)
        yield [f"{cell[0].size:,}", shown(peer), shown(own), lead, f"{TOUR_GOAL}x"]


def vehicle_rows(runs: list[Run]) -> Rows:
    for cell in cells(runs):
        peer_runs, all_own_runs = report.split_sides(cell)
        for own_runs in grouped(all_own_runs, lambda run: run.limit):
            limit, best = own_runs[0].limit or 0, own_runs[0].optimum
            own = median(run.cost for run in own_runs)
            peer = median(run.cost_at(limit) for run in peer_runs) if peer_runs else math.inf
            peer_gap = report.above(peer, best) if math.isfinite(peer) else report.ABSENT
            own_gap = report.judged(report.above(own, best), met=own <= peer)
            yield [cell[0].instance, f"{limit:g} s", peer_gap, own_gap]
