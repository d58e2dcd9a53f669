"""Vehicle routes: Wayfare's cost at a time limit against the peers' costs at a longer one."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

from bench import report
from bench.data import Data, best_known, published_fleet
from bench.fleet_peers import FILO2, HGS, PYVRP
from bench.journal import Entry
from bench.plot import Curve, draw
from bench.solver import Job, Run, Solver
from bench.standings import Budget, Standings, amount, excess_cell, mean_gap
from bench.suite import Results, Settings, Suite
from bench.wayfare import WAYFARE

# Beyond the first seed, runs longer than this wait until all the others are done.
LONG_SECONDS = 30


class FleetRace(Suite):
    """The cap is the peers' longest time, and scales every other time with it."""

    library = "cvrplib"
    product = "plan"
    journalled = True
    budgets: tuple[Budget, ...]
    measure_memory = False

    def job(self, case: str, data: Data) -> Job:
        return Job(*published_fleet(data.cvrplib, case))

    def scaled_budgets(self, settings: Settings) -> list[Budget]:
        scale = settings.cap / self.default.cap
        return [Budget(budget.own * scale, budget.peer * scale) for budget in self.budgets]

    def budgets_for(self, case: str, settings: Settings) -> list[Budget]:
        return self.scaled_budgets(settings)

    def jobs(self, case: str, data: Data, settings: Settings) -> Iterator[tuple[Job, Budget]]:
        job = replace(self.job(case, data), threads=1, measure_memory=self.measure_memory)
        for seed in range(1, settings.seeds + 1):
            for budget in self.budgets_for(case, settings):
                yield replace(job, seed=seed), budget

    def rank(self, peer: Solver, seed: int, seconds: float) -> tuple[float, ...]:
        """One seed of everything comes first, so an interrupted benchmark has whole tables."""
        if seed > 1 and seconds > LONG_SECONDS:
            return 2, self.peers.index(peer), seed
        return (0,) if seed == 1 else (1, seed)

    def entries(self, case: str, data: Data, settings: Settings) -> list[Entry]:
        entries = [
            Entry(
                peer, replace(job, limit=budget.peer), self.rank(peer, job.seed or 1, budget.peer)
            )
            for job, budget in self.jobs(case, data, settings)
            for peer in self.peers
        ]
        return entries[::-1]  # Longest first: such a run may stand for the shorter ones.

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        jobs = self.jobs(case, data, settings)
        return [WAYFARE.run(replace(job, limit=budget.own)) for job, budget in jobs]

    def standings(self, results: Results, budget: Budget | None = None) -> Standings:
        """Of the files that have the budget, which is by default the shortest."""
        budget = budget or self.scaled_budgets(results.settings)[0]
        cases = {
            case: runs
            for case, runs in results.cases.items()
            if budget in self.budgets_for(case, results.settings)
        }
        return Standings(cases, self.peers, budget)

    @abstractmethod
    def comparison(self, results: Results) -> str:
        """Markdown."""

    def tables(self, results: Results) -> str:
        text = self.comparison(results)
        runs = (run for runs in results.cases.values() for run in report.split_sides(runs)[1])
        if slowest := max(runs, key=lambda run: run.seconds / (run.limit or 1), default=None):
            text += "\n\nAgainst its limit, Wayfare's slowest process took "
            text += f"{report.duration(slowest.seconds)} for `--time {slowest.limit:g}`."
        return text


class XSet(FleetRace):
    name = "fleet-x"
    default = Settings(seeds=3, cap=60)
    full = Settings(seeds=3, cap=60, full=True)
    peers = (FILO2, HGS, PYVRP)
    budgets = (Budget(0.25, 1), Budget(2.5, 10), Budget(30, 60))
    HELD_OUT = """
        X-n115-k10 X-n134-k13 X-n153-k22 X-n172-k51 X-n190-k8 X-n209-k16 X-n228-k23 X-n247-k50
        X-n266-k58 X-n284-k15 X-n303-k21 X-n322-k28 X-n344-k43 X-n376-k94 X-n411-k19 X-n449-k29
        X-n491-k59 X-n536-k96 X-n586-k159 X-n641-k35 X-n701-k44 X-n766-k71 X-n837-k142
        X-n916-k207 X-n1001-k43
    """

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return self.HELD_OUT.split()

    def budgets_for(self, case: str, settings: Settings) -> list[Budget]:
        """A dozen files have the longest budget: every second one, ending with the largest."""
        budgets = self.scaled_budgets(settings)
        return budgets if settings.full or case in self.HELD_OUT.split()[2::2] else budgets[:-1]

    def all_standings(self, results: Results) -> list[Standings]:
        each = (self.standings(results, budget) for budget in self.scaled_budgets(results.settings))
        return [standings for standings in each if standings.cases]

    def comparison(self, results: Results) -> str:
        header = ["Wayfare's time", "peers' time", "files", WAYFARE.name]
        header += [*(peer.name for peer in self.peers), "best peer on each file"]
        rounds = self.all_standings(results)
        files = (report.table(*standings.by_file(judge=False)) for standings in rounds)
        summary = report.table(header, map(summary_row, rounds))
        return "\n\n".join([summary, report.folded("Every file", "\n\n".join(files))])

    def plot(self, results: Results) -> str:
        """A panel for each set of files, with every budget that the whole set has."""
        rounds = self.all_standings(results)
        panels = {}
        for count, last in enumerate(rounds, 1):
            same_files = [replace(standings, cases=last.cases) for standings in rounds[:count]]
            curves = {solver.name: mean_curve(same_files, solver) for solver in last.solvers}
            if any(curves.values()):
                panels[f"{len(last.cases)} X files"] = curves
        return draw(panels, "Mean gap", smallest_gap=-4)


def summary_row(standings: Standings) -> list[str]:
    columns = [*map(standings.column, standings.peers), standings.best_peers()]
    return [
        f"{standings.budget.own:g} s",
        f"{standings.budget.peer:g} s",
        str(len(standings.cases)),
        standings.own_mean_cell(),
        *map(standings.mean_cell, columns),
    ]


def mean_curve(rounds: list[Standings], solver: Solver) -> Curve:
    return [
        (standings.budget.of(solver), mean_gap(column))
        for standings in rounds
        if len(column := standings.column(solver)) == len(standings.cases)
    ]


class LargeFleet(FleetRace):
    name = "fleet-large"
    default = Settings(seeds=3, cap=30)
    full = Settings(seeds=10, cap=30, full=True)
    peers = (FILO2,)
    budgets = (Budget(7, 30),)
    measure_memory = True

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return ["Leuven1", "Ghent1", "Flanders1"]

    def comparison(self, results: Results) -> str:
        header, rows = self.standings(results).by_file()
        memory = map(memory_cells, results.cases.values())
        rows = [row + cells for row, cells in zip(rows, memory, strict=True)]
        return report.table([*header, "Wayfare's memory", "FILO2's memory"], rows)


def memory_cells(runs: list[Run]) -> list[str]:
    peer, own = (report.megabytes(side) if side else None for side in report.split_sides(runs))
    peer_text, own_text = (f"{size:.0f} MB" if size else report.ABSENT for size in (peer, own))
    return [report.judged(own_text, met=not (own and peer) or own < peer), peer_text]


class Windows(FleetRace):
    name = "fleet-windows"
    default = Settings(seeds=3, cap=10)
    full = Settings(seeds=10, cap=10, full=True)
    peers = (PYVRP,)
    budgets = (Budget(2.5, 10),)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return ["C101", "R101", "RC208", "R1_10_1", "ORTEC-VRPTW-ASYM-00c5356f-d1-n258-k12"]

    def comparison(self, results: Results) -> str:
        standings = self.standings(results)
        header, rows = standings.by_file()
        return report.table(header, [*rows, ["mean", "", "", standings.mean_excess_cell(goal=0)]])


class OtherWindows(Windows):
    name = "fleet-other-windows"
    options = ("--windows folder",)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return list(best_known(data.windows)) if data.windows else []

    def job(self, case: str, data: Data) -> Job:
        assert data.windows
        return Job(*published_fleet(data.windows, case))


class UniformFleet(FleetRace):
    """A case is the seed of an instance."""

    name = "fleet-uniform"
    default = Settings(seeds=3, cap=10)
    full = Settings(seeds=3, cap=10, full=True)
    peers = (HGS,)
    budgets = (Budget(0.1, 10),)
    GOAL = 0.005

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return [str(seed) for seed in range(1, 101 if settings.full else 21)]

    def job(self, case: str, data: Data) -> Job:
        return Job(data.uniform_fleet(100, 50, int(case)))

    def rank(self, peer: Solver, seed: int, seconds: float) -> tuple[float, ...]:
        """HGS hardly varies here, so its further seeds come last of all."""
        return (0,) if seed == 1 else (3, seed)

    def comparison(self, results: Results) -> str:
        standings = self.standings(results)
        header = ["instances", *map(standings.heading, standings.solvers)]
        header += ["Wayfare over HGS", "on the worst instance"]
        costs = (
            standings.qualified(amount(mean(figure.cost for figure in column.values())), column)
            if column
            else report.ABSENT
            for column in map(standings.column, standings.solvers)
        )
        worst = excess_cell(max(standings.excesses().values(), default=None), goal=math.inf)
        row = [str(len(standings.cases)), *costs, standings.mean_excess_cell(self.GOAL), worst]
        return report.table(header, [row])
