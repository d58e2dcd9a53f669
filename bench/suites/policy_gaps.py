"""Every search of the shipped policies at 100 to 200 stops, beside the published gaps."""

from collections.abc import Iterator
from dataclasses import dataclass

from bench import comparison, report
from bench.comparison import (
    BOTH,
    COMPASS,
    EAS,
    GREEDY,
    MEMENTO,
    SAMPLE,
    SEARCHES,
    SGBS_X8,
    Comparison,
    Comparisons,
)
from bench.data import Data
from bench.solver import Run
from bench.suite import Results

SIZES = (100, 125, 150, 200)
TABLE_ATTEMPTS, PUBLISHED_ATTEMPTS, DUEL_ATTEMPTS = 160, 1600, 48
RIVALS = (SAMPLE, EAS, SGBS_X8)
Cases = dict[str, list[Run]]


@dataclass(eq=False)
class PolicyGaps(Comparisons):
    problem: str
    reference: str
    classical: tuple[str, str]  # With about the time of a greedy attempt, and of 25 ms.
    table_counts: tuple[int, ...]  # Instances of each size.
    greedy_count: int
    long_count: int
    duel_counts: dict[int, int]
    curve_count: int
    curve_attempts: tuple[int, ...]
    greedy_goal: float
    memento_goal: float
    published: dict[str, tuple[float | None, ...]]  # Per cent, at each size.

    def __post_init__(self) -> None:
        self.name, self.weights = f"policy-{self.problem}", self.problem

    def comparisons(self, data: Data) -> dict[str, Comparison]:
        everything, pair = [*SEARCHES, *self.classical], [SAMPLE, MEMENTO]
        curves = [SAMPLE, "policy:sgbs", EAS, MEMENTO, COMPASS]
        return {
            "greedy": Comparison([GREEDY], self.greedy_count, [100]),
            **{
                f"table{size}": Comparison(everything, count, [size], [TABLE_ATTEMPTS])
                for size, count in zip(SIZES, self.table_counts, strict=True)
            },
            **{
                f"duel{size}": Comparison(pair, count, [size], [DUEL_ATTEMPTS])
                for size, count in self.duel_counts.items()
            },
            "long": Comparison(pair, self.long_count, [100], [PUBLISHED_ATTEMPTS]),
            "attempts": Comparison(
                curves, self.curve_count, [100], self.curve_attempts, drawn=True
            ),
        }

    def tables(self, results: Results) -> str:
        cases = results.cases
        parts = [
            f"{self.describe_reference()} Every stop is a start, and a time is the mean for one "
            "instance.",
            report.table(["at 100 stops", "instances", "result", "goal"], self.targets(cases)),
            f"Each search that is not greedy has {TABLE_ATTEMPTS} attempts. In brackets is the gap "
            f"that the papers report, with {PUBLISHED_ATTEMPTS:,} attempts, against LKH3, for "
            "their own models and instances.",
            self.searches({size: cases[key] for size in SIZES if (key := f"table{size}") in cases}),
        ]
        if runs := cases.get("attempts"):
            parts.append(f"One run for each limit, on {comparison.instances(runs):,} instances:")
            parts.append(self.drawing("Gap against attempts and against time", "attempts"))
        return "\n\n".join(parts)

    def targets(self, cases: Cases) -> Iterator[list[str]]:
        def row(label: str, runs: list[Run], result: str, goal: str = report.ABSENT) -> list[str]:
            return [label, f"{comparison.instances(runs):,}", result, goal]

        def with_goal(label: str, runs: list[Run], method: str, goal: float) -> list[str]:
            result = comparison.gap_against_goal(runs, method, goal)
            return row(label, runs, result, f"{100 * goal:g}%")

        if runs := cases.get("greedy"):
            yield with_goal("one greedy attempt", runs, GREEDY, self.greedy_goal)
        if runs := cases.get("long"):
            limit = f"{PUBLISHED_ATTEMPTS:,} attempts"
            lead = comparison.difference(runs, MEMENTO, SAMPLE)
            yield with_goal(f"MEMENTO, {limit}", runs, MEMENTO, self.memento_goal)
            yield row(f"sampling, {limit}", runs, comparison.gap_and_time(runs, SAMPLE))
            yield row(f"MEMENTO less sampling, {limit}", runs, str(lead))
        for size in self.duel_counts:
            if runs := cases.get(f"duel{size}"):
                lead = comparison.difference(runs, MEMENTO, SAMPLE)
                label = f"MEMENTO less sampling, {DUEL_ATTEMPTS} attempts"
                label += "" if size == SIZES[0] else f", at {size} stops"
                result = report.judged(str(lead), met=lead.mean < -2 * lead.error)
                yield row(label, runs, result, "two standard errors below 0")

    def cell(self, runs: list[Run], method: str) -> str:
        figures = dict(zip(SIZES, self.published.get(method, ()), strict=False))
        published = figures.get(runs[0].size)
        text = comparison.gap_and_time(runs, method)
        return text if published is None else f"{text} ({published:g}%)"

    def searches(self, sizes: dict[int, list[Run]]) -> str:
        labels = SEARCHES | {method: f"classical, `{method}`" for method in self.classical}
        rows = [["instances", *(f"{comparison.instances(runs):,}" for runs in sizes.values())]]
        rows += [
            [label, *(self.cell(runs, method) for runs in sizes.values())]
            for method, label in labels.items()
        ]
        for rival in RIVALS:
            leads = (comparison.difference(runs, MEMENTO, rival) for runs in sizes.values())
            rows.append([f"MEMENTO less {SEARCHES[rival]}", *map(str, leads)])
        return report.table(["gap, time", *(f"{size} stops" for size in sizes)], rows)


# The published gaps are those of Chalumeau et al. 2025 (MEMENTO) and 2023 (COMPASS).
TSP = PolicyGaps(
    problem="tsp",
    reference="auto:iterations=1000",
    classical=("auto:iterations=30", "auto:iterations=400"),
    table_counts=(32, 16, 16, 16),
    greedy_count=1000,
    long_count=20,
    duel_counts={100: 400, 200: 40},
    curve_count=32,
    curve_attempts=(10, 40, 160),
    greedy_goal=0.01,
    memento_goal=0.0015,
    published={
        GREEDY: (0.404, 0.607, 1.001, 2.300),
        SAMPLE: (0.185, 0.299, 0.585, 2.513),
        SGBS_X8: (0.058, None, 0.220, 0.619),
        EAS: (0.161, 0.238, 0.363, 0.672),
        MEMENTO: (0.045, 0.109, 0.202, 0.664),
        COMPASS: (0.002, None, None, 0.348),
        BOTH: (None, None, None, 0.348),
    },
)
CVRP = PolicyGaps(
    problem="cvrp",
    reference="auto:iterations=500000",
    classical=("auto:iterations=8000", "auto:iterations=60000"),
    table_counts=(24, 12, 12, 12),
    greedy_count=100,
    long_count=16,
    duel_counts={100: 48, 200: 24},
    curve_count=10,
    curve_attempts=(10, 40, 160, 640),
    greedy_goal=0.04,
    memento_goal=0.015,
    published={
        GREEDY: (1.430, 1.818, 2.757, 5.992),
        SAMPLE: (0.399, 0.642, 1.393, 6.264),
        SGBS_X8: (0.08, None, 1.08, 2.59),
        EAS: (0.081, 0.146, 0.528, 2.460),
        MEMENTO: (0.066, 0.095, 0.478, 2.205),
        COMPASS: (-0.361, None, 0.485, 2.098),
        BOTH: (None, None, None, 1.808),
    },
)
