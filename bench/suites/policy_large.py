"""The shipped policies at 500 stops: two budgets, a grid of starts and attempts, and a trace."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from bench import comparison, report
from bench.comparison import (
    BOTH,
    COMPASS,
    EAS,
    GREEDY,
    MEMENTO,
    SAMPLE,
    SEARCHES,
    Comparison,
    Comparisons,
)
from bench.data import Data
from bench.solver import Run
from bench.suite import Results

SIZE, COUNT = 500, 4
ROLLOUTS = {"low": 2500, "high": 10000}
METHODS = {"plain": (SAMPLE, EAS, MEMENTO), "compass": (COMPASS, BOTH)}
PLAIN_STARTS = {"low": 25, "high": 50}
GRID_STARTS, GRID_ATTEMPTS = (5, 20), (25, 100)
TRACED = "compass-high"


@dataclass(eq=False)
class PolicyLarge(Comparisons):
    problem: str
    reference: str
    compass_starts: dict[str, int]
    goal: float
    published: str

    def __post_init__(self) -> None:
        self.weights = f"{self.problem}{SIZE}"
        self.name = f"policy-{self.weights}"

    def shape(self, family: str, budget: str) -> tuple[int, int]:
        """Starts and attempts."""
        starts = (self.compass_starts if family == "compass" else PLAIN_STARTS)[budget]
        return starts, ROLLOUTS[budget] // starts

    def comparisons(self, data: Data) -> dict[str, Comparison]:
        cases = {"greedy": Comparison([GREEDY], COUNT, [SIZE])}
        for budget, family in product(ROLLOUTS, METHODS):
            case, (starts, attempts) = f"{family}-{budget}", self.shape(family, budget)
            options = ["--trace"] if case == TRACED else []
            cases[case] = Comparison(
                METHODS[family], COUNT, [SIZE], [attempts], [starts], options, case == TRACED
            )
        cases["grid"] = Comparison([EAS, MEMENTO], COUNT, [SIZE], GRID_ATTEMPTS, GRID_STARTS)
        return cases

    def tables(self, results: Results) -> str:
        cases, parts = results.cases, [self.describe_reference()]
        if runs := cases.get("greedy"):
            parts[0] += (
                f" There are {comparison.instances(runs):,} instances. One greedy attempt from "
                f"every stop gives {comparison.gap_and_time(runs, GREEDY)}."
            )
        parts.append(
            f"The budgets are a tenth of the paper's rollouts. The goal for {SEARCHES[BOTH]} is "
            f"{self.goal:.0%}; at its full budgets the paper reports {self.published}."
        )
        header = ["search", "rollouts", "starts x attempts", "gap, time", "less the row above"]
        parts.append(report.table(header, self.budgets(cases)))
        if runs := cases.get("grid"):
            header = ["starts x attempts", "EAS", "MEMENTO", "MEMENTO less EAS"]
            parts.append(report.table(header, grid(runs)))
        if TRACED in cases:
            parts.append("Within the high budget's runs, the memory is switched on half way:")
            parts.append(self.drawing("Best gap so far against attempts", TRACED))
        return "\n\n".join(parts)

    def budgets(self, cases: dict[str, list[Run]]) -> Iterator[list[str]]:
        for budget, family in product(ROLLOUTS, METHODS):
            runs = cases.get(f"{family}-{budget}")
            if not runs:
                continue
            starts, attempts = self.shape(family, budget)
            for above, method in zip((None, *METHODS[family]), METHODS[family], strict=False):
                result = comparison.gap_and_time(runs, method)
                if method == BOTH:
                    result = comparison.gap_against_goal(runs, method, self.goal)
                lead = comparison.difference(runs, method, above) if above else report.ABSENT
                work = [f"{ROLLOUTS[budget]:,}", f"{starts} x {attempts:,}"]
                yield [SEARCHES[method], *work, result, str(lead)]


def grid(runs: list[Run]) -> Iterator[list[str]]:
    for starts, attempts in product(GRID_STARTS, GRID_ATTEMPTS):
        eas, memento = (f"{name}:starts={starts}:attempts={attempts}" for name in (EAS, MEMENTO))
        results = (comparison.gap_and_time(runs, method) for method in (eas, memento))
        yield [f"{starts} x {attempts}", *results, str(comparison.difference(runs, memento, eas))]


TSP500 = PolicyLarge(
    problem="tsp",
    reference="auto:iterations=3000",
    compass_starts={"low": 5, "high": 10},
    goal=0.04,
    published="1.586% and 1.507%",
)
CVRP500 = PolicyLarge(
    problem="cvrp",
    reference="auto:iterations=2000000",
    compass_starts={"low": 10, "high": 20},
    goal=0.05,
    published="0.215% and 0.059% against LKH3",
)
