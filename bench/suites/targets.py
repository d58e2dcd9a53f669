"""Time to within 1%, to within 0.1% and to the optimum, against the fastest peer for each."""

import math
from dataclasses import dataclass
from statistics import geometric_mean, median

from bench import report
from bench.data import Data
from bench.plot import gap_against_time
from bench.race import median_of, median_seconds, race, runs_toward
from bench.solver import Job, Run, Solver
from bench.suite import Results, Settings, Suite
from bench.tour_peers import EAX, LINKERN, LKH_DEFAULT, LKH_DELAUNAY, LKH_PATCHING, LKH_POPMUSIC
from bench.tsplib import Instance
from bench.wayfare import WAYFARE

THOUSANDTHS = {"1%": 10, "0.1%": 1, "optimum": 0}
GOAL_OVER_FASTEST, GOAL_OVER_DEFAULT_LKH = 2, 5
# The most stops on which the default form races a setting to 1%, to 0.1% and to the optimum.
LARGEST_PROMISING: dict[Solver, tuple[float, ...]] = {
    LINKERN: (math.inf, 5000, 1500),
    EAX: (3000,) * 3,
    LKH_PATCHING: (1500,) * 3,
    LKH_DEFAULT: (5000,) * 3,
}


def targets_of(optimum: int) -> list[int]:
    return [optimum + optimum * thousandths // 1000 for thousandths in THOUSANDTHS.values()]


def promising_targets(peer: Solver, instance: Instance, optimum: int) -> list[int]:
    largest = LARGEST_PROMISING.get(peer, (math.inf,) * 3)
    pairs = zip(targets_of(optimum), largest, strict=True)
    return [target for target, size in pairs if instance.size <= size]


@dataclass(frozen=True)
class Side:
    """How one solver did in one cell."""

    solver: str
    seconds: float  # infinite where the target was not reached
    cost_at_cap: float

    def describe(self, optimum: int, cap: float) -> str:
        if math.isfinite(self.seconds):
            return report.duration(self.seconds)
        return f"{report.gap(self.cost_at_cap, optimum)} at {cap:g} s"


def best_side(runs: list[Run], target: int, settings: Settings) -> Side | None:
    """The fastest solver, or else the one with the shortest tour at the cap."""
    sides = []
    for solver in sorted({run.solver for run in runs}):
        if own := runs_toward(runs, solver, target):
            costs = [run.cost for run in own if run.limit == settings.cap]
            seconds = median_seconds(own, target, settings.seeds, settings.cap)
            sides.append(Side(solver, seconds, median(costs or [math.inf])))
    return min(sides, key=lambda side: (side.seconds, side.cost_at_cap), default=None)


@dataclass(frozen=True)
class Cell:
    instance: str
    optimum: int
    cap: float
    peer: Side | None
    wayfare: Side
    library_seconds: float | None

    @classmethod
    def of(cls, runs: list[Run], column: int, settings: Settings) -> "Cell":
        optimum = int(runs[0].optimum or 0)
        assert optimum
        target = targets_of(optimum)[column]
        peer_runs, own_runs = report.split_sides(runs)
        peer, wayfare = (best_side(side, target, settings) for side in (peer_runs, own_runs))
        assert wayfare
        library_seconds = None
        if peer and peer.seconds < report.LIBRARY_SECONDS and math.isfinite(wayfare.seconds):
            reached = [run for run in own_runs if run.target == target and run.cost <= target]
            times = (run.details["library_seconds"] for run in reached)
            library_seconds = median_of(times, settings.seeds)
        return cls(runs[0].instance, optimum, settings.cap, peer, wayfare, library_seconds)

    def ratio(self, *, library: bool) -> float | None:
        """None where neither side reached the target; a side that did not counts as the cap."""
        if not self.peer or math.isinf(min(self.peer.seconds, self.wayfare.seconds)):
            return None
        seconds = self.library_seconds if library and self.library_seconds else self.wayfare.seconds
        return min(self.peer.seconds, self.cap) / min(seconds, self.cap)

    def lost(self) -> bool:
        ratio = self.ratio(library=True)
        if ratio is None:
            return self.peer is not None and self.wayfare.cost_at_cap > self.peer.cost_at_cap
        return ratio < 1 or math.isinf(self.wayfare.seconds)

    def row(self) -> list[str]:
        own = self.wayfare.describe(self.optimum, self.cap)
        if self.library_seconds:
            own += f" ({report.duration(self.library_seconds)})"
        if not self.peer:
            return [report.ABSENT, own, report.ABSENT]
        if ratio := self.ratio(library=True):
            lead = f"{report.three_digits(ratio)}x"
            if math.isinf(self.peer.seconds) or math.isinf(self.wayfare.seconds):
                lead = f"{'under' if self.lost() else 'over'} {lead}"
        else:
            lead = "longer tour" if self.lost() else "tour as short or shorter"
        peer = f"{self.peer.describe(self.optimum, self.cap)}, {self.peer.solver}"
        return [peer, own, report.judged(lead, met=not self.lost())]


def summary_row(title: str, cells: list[Cell], goal: float) -> list[str]:
    means = []
    for library in (True, False):
        ratios = [ratio for cell in cells if (ratio := cell.ratio(library=library))]
        means.append(report.speedup(geometric_mean(ratios), goal) if ratios else report.ABSENT)
    lost = [cell.instance for cell in cells if cell.lost()]
    losses = f"**{', '.join(dict.fromkeys(lost))}**" if lost else "none"
    return [title, f"{len(ratios)} of {len(cells)}", *means, f"{goal:g}x", losses]


class Targets(Suite):
    """The cap is the longest that any run may take."""

    name = "targets"
    default = Settings(seeds=5, cap=10)
    full = Settings(seeds=5, cap=40, full=True)
    # Each time cuts later peers short. The defaults run first, as their own time is reported too.
    peers = (LKH_DEFAULT, LKH_DELAUNAY, LKH_POPMUSIC, LKH_PATCHING, EAX, LINKERN)
    INSTANCES = (
        "kroA100 lin318 pcb442 att532 rat783 pr1002 fl1577 pr2392 fnl4461 usa13509 ftv170 rbg443"
    )

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return self.INSTANCES.split()

    def run_peers(self, case: str, data: Data, settings: Settings) -> list[Run]:
        instance, optimum = data.published(case)
        fastest = dict.fromkeys(targets_of(optimum), settings.cap)
        runs = []
        for peer in self.peers:
            if not (peer.installed() and peer.accepts(instance)):
                continue
            targets = list(fastest) if settings.full else promising_targets(peer, instance, optimum)
            cutoffs = {target: fastest[target] for target in targets}
            runs += race(peer, Job(instance, optimum), cutoffs, settings.seeds)
            for target in targets:
                own = runs_toward(runs, peer.name, target)
                seconds = median_seconds(own, target, settings.seeds, settings.cap)
                fastest[target] = min(fastest[target], seconds)
        return runs

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        instance, optimum = data.published(case)
        cutoffs = dict.fromkeys(targets_of(optimum), settings.cap)
        job = Job(instance, optimum, threads=1)
        return race(WAYFARE, job, cutoffs, settings.seeds, shorten=False)

    def tables(self, results: Results) -> str:
        cases, settings = results.cases.values(), results.settings
        columns = {
            name: [Cell.of(runs, column, settings) for runs in cases]
            for column, name in enumerate(THOUSANDTHS)
        }
        pair = (LKH_DEFAULT.name, WAYFARE.name)
        default_lkh = [
            Cell.of([run for run in runs if run.solver in pair], -1, settings) for runs in cases
        ]
        every_cell = [cell for cells in columns.values() for cell in cells]
        summary = report.table(
            ["time to", "cells timed", "lead", "lead by whole process", "goal", "behind on"],
            [
                *(summary_row(name, cells, GOAL_OVER_FASTEST) for name, cells in columns.items()),
                summary_row("all three", every_cell, GOAL_OVER_FASTEST),
                summary_row("optimum, against L", default_lkh, GOAL_OVER_DEFAULT_LKH),
            ],
        )
        details = [
            report.table(
                [f"to {name}", peer, "Wayfare (library)", "lead"],
                ([cell.instance, *cell.row()] for cell in cells),
            )
            for name, peer, cells in [
                *((name, "fastest peer", cells) for name, cells in columns.items()),
                ("optimum", "LKH's defaults", default_lkh),
            ]
        ]
        conditions = f"Medians of {settings.seeds} seeds, with a cap of {settings.cap:g} s."
        return "\n\n".join([conditions, summary, *details])

    def plot(self, results: Results) -> str:
        return gap_against_time(results.cases)


class HeldOut(Targets):
    """The same race on other files, to show whether the lead carries over."""

    name = "held-out"
    default = Settings(seeds=5, cap=4)
    full = Settings(seeds=5, cap=20, full=True)
    SUBSET = "d198 a280 pr439 pa561 gr666 dsj1000 rat575 u1432 u2152 pcb3038 kro124p rbg323"

    def cases(self, data: Data, settings: Settings) -> list[str]:
        if not settings.full:
            return self.SUBSET.split()
        sizes = data.sizes().items()
        others = {name for name, size in sizes if 100 <= size <= 20_000} - {*self.INSTANCES.split()}
        # The peers ignore fixed edges, or leave them out of the cost.
        return [
            name for name, _ in sizes if name in others and not data.published(name)[0].fixed_edges
        ]
