"""Mean costs at fixed time limits, from whichever runs there are, and their tables."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mean

from bench import report
from bench.solver import Run, Solver
from bench.wayfare import WAYFARE


@dataclass(frozen=True)
class Budget:
    own: float
    peer: float

    def of(self, solver: Solver) -> float:
        return self.own if solver is WAYFARE else self.peer


@dataclass(frozen=True)
class Figure:
    """A mean over seeds on one file. It is infinite if any seed found no plan."""

    cost: float
    seeds: int
    best_known: float | None

    @property
    def gap(self) -> float:
        assert self.best_known
        return self.cost / self.best_known - 1

    def __str__(self) -> str:
        return percent(self.gap) if self.best_known else amount(self.cost)


Column = dict[str, Figure]  # By file; a file that was not run is absent.


def percent(share: float, sign: str = "") -> str:
    # Adding zero turns a negative zero into a plain one.
    return f"{round(share, 5) + 0:{sign}.3%}" if math.isfinite(share) else "no plan"


def amount(cost: float) -> str:
    return f"{cost:,.1f}" if math.isfinite(cost) else "no plan"


def figure(runs: list[Run], solver: Solver, seconds: float) -> Figure | None:
    costs = {}
    # The shortest run of each seed has the last word.
    for run in sorted(runs, key=lambda run: run.limit or 0, reverse=True):
        limit = run.limit or 0
        if run.solver == solver.name and (limit == seconds or (solver.anytime and limit > seconds)):
            costs[run.seed] = run.cost_at(seconds)
    return Figure(mean(costs.values()), len(costs), runs[0].optimum) if costs else None


def count_seeds(figures: Iterable[Figure]) -> str:
    fewest, *_, most = sorted([figure.seeds for figure in figures] * 2)
    if fewest < most:
        return f"{fewest} to {most} seeds"
    return "1 seed" if most == 1 else f"{most} seeds"


def mean_gap(column: Column) -> float:
    return mean(figure.gap for figure in column.values())


@dataclass(frozen=True)
class Standings:
    """Every solver's figures on some files, at one budget."""

    cases: dict[str, list[Run]]
    peers: Sequence[Solver]
    budget: Budget

    @property
    def solvers(self) -> list[Solver]:
        return [WAYFARE, *self.peers]

    def column(self, solver: Solver) -> Column:
        seconds = self.budget.of(solver)
        figures = {case: figure(runs, solver, seconds) for case, runs in self.cases.items()}
        return {case: figure for case, figure in figures.items() if figure}

    def best_peers(self) -> Column:
        figures = (item for peer in self.peers for item in self.column(peer).items())
        return dict(sorted(figures, key=lambda item: item[1].cost, reverse=True))

    def excesses(self) -> dict[str, float]:
        """Wayfare's cost over the best peer's, on the files where both have a figure."""
        own, best = self.column(WAYFARE), self.best_peers()
        return {case: own[case].cost / best[case].cost - 1 for case in own if case in best}

    def heading(self, solver: Solver) -> str:
        return f"{solver.name}, {self.budget.of(solver):g} s"

    def qualified(self, text: str, column: Column) -> str:
        """Says what a mean over files rests on."""
        partial = f", only {len(column)} of {len(self.cases)} files"
        files = partial if len(column) < len(self.cases) else ""
        return f"{text} ({count_seeds(column.values())}{files})"

    def mean_cell(self, column: Column) -> str:
        return self.qualified(percent(mean_gap(column)), column) if column else report.ABSENT

    def own_mean_cell(self) -> str:
        """Judged against the peers that have a figure on every file."""
        own = self.column(WAYFARE)
        rivals = [column for peer in self.peers if len(column := self.column(peer)) == len(own)]
        met = not own or all(mean_gap(own) <= mean_gap(column) for column in rivals)
        return report.judged(self.mean_cell(own), met=met)

    def by_file(self, *, judge: bool = True) -> tuple[list[str], list[list[str]]]:
        """A table's header and rows."""
        columns, excesses = [self.column(solver) for solver in self.solvers], self.excesses()
        rival = self.peers[0].name if len(self.peers) == 1 else "the best peer"
        rows = [
            [
                case,
                *(file_cell(column.get(case)) for column in columns),
                excess_cell(excesses.get(case), goal=0 if judge else math.inf),
            ]
            for case in self.cases
        ]
        return ["instance", *map(self.heading, self.solvers), f"Wayfare over {rival}"], rows

    def mean_excess_cell(self, goal: float) -> str:
        excesses = self.excesses()
        text = excess_cell(mean(excesses.values()) if excesses else None, goal)
        return text if len(excesses) in (0, len(self.cases)) else f"{text} ({len(excesses)} files)"


def file_cell(figure: Figure | None) -> str:
    return f"{figure} ({count_seeds([figure])})" if figure else report.ABSENT


def excess_cell(excess: float | None, goal: float) -> str:
    if excess is None:
        return report.ABSENT
    # Equal costs may differ in their last bits once they are averaged.
    return report.judged(percent(excess, "+"), met=excess <= goal + 1e-12)
