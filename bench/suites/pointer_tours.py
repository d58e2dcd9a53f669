"""The shipped actor's tours, beside the figures of Bello et al. 2017."""

from collections.abc import Iterator
from dataclasses import replace

from bench import comparison, report, training
from bench.comparison import EAS, GREEDY, MEMENTO, SAMPLE, SEARCHES, Comparison, Comparisons
from bench.data import Data
from bench.solver import Run
from bench.suite import Results, Settings
from bench.suites import evaluation
from bench.wayfare import WAYFARE

GREEDY_RL, ACTIVE = "policy:greedy:starts=1", "policy:active"
CHRISTOFIDES, OR_TOOLS, EXACT = "christofides", "OR-Tools", "exact"
LABELS = {
    GREEDY_RL: "Greedy-RL",
    GREEDY: "greedy from every start",
    CHRISTOFIDES: "Christofides",
    OR_TOOLS: OR_TOOLS,
    EXACT: "proven optimum",
}
GREEDY_GOALS = {20: 0.02, 50: 0.05, 100: 0.07}
PUBLISHED = {
    GREEDY_RL: {20: 3.89, 50: 5.95, 100: 8.30},
    CHRISTOFIDES: {20: 4.30, 50: 6.62, 100: 9.18},
    OR_TOOLS: {20: 3.85, 50: 5.80, 100: 7.99},
    EXACT: {20: 3.82, 50: 5.68, 100: 7.77},
}
GREEDY_COUNT, SAMPLING_COUNT, CURVE_COUNT, SEARCH_COUNT = 1000, 200, 30, 60
STOPS, STARTS, ATTEMPTS, CURVE_ATTEMPTS = 50, 32, 40, (1, 4, 12, 40, 120, 400)
SAMPLING_GOAL, PUBLISHED_SAMPLING = 0.02, {128: 5.80, 1280: 5.75, 12800: 5.73}
RIVALS = {MEMENTO: SEARCHES[MEMENTO], EAS: SEARCHES[EAS], ACTIVE: "active search"}
LEARNING, LEARNER, LEARNER_STOPS = "learning", "tsp20-critic", 20

Rows = Iterator[list[str]]


class PointerTours(Comparisons):
    """The last case is no comparison. Its runs are the measurements of a learning curve."""

    name = "pointer-tours"
    problem, weights, reference = "tsp", "actor", EXACT

    def comparisons(self, data: Data) -> dict[str, Comparison]:
        shipped = ["--model", training.SHIPPED + self.weights]
        methods = [method for method in LABELS if method != OR_TOOLS]
        return {
            **{
                f"greedy{size}": Comparison(methods, GREEDY_COUNT, [size], options=shipped)
                for size in GREEDY_GOALS
            },
            "sampling": Comparison(
                [SAMPLE], SAMPLING_COUNT, [STOPS], [ATTEMPTS], [STARTS], shipped
            ),
            "samples": Comparison(
                [SAMPLE], CURVE_COUNT, [STOPS], CURVE_ATTEMPTS, [STARTS], shipped, drawn=True
            ),
            "searches": Comparison(
                [SAMPLE, *RIVALS], SEARCH_COUNT, [STOPS], [ATTEMPTS], [STARTS], shipped
            ),
        }

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return [*super().cases(data, settings), LEARNING]

    def run_peers(self, case: str, data: Data, settings: Settings) -> list[Run]:
        asked = self.comparisons(data).get(case)
        if not asked or GREEDY_RL not in asked.methods:
            return []
        seeds = range(1, asked.scaled_count(settings.scale) + 1)
        instances = [evaluation.generate(data, asked.sizes[0], seed) for seed in seeds]
        return [*evaluation.run_ortools(instances, 0)]

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        if case == LEARNING:
            curve = training.learning_curve(training.train_example(LEARNER, data, settings.scale))
            return [*map(run_of_measurement, curve)]
        runs = super().run_wayfare(case, data, settings, peer_runs)
        evaluation.check_against_optima(runs + peer_runs)
        return runs

    def tables(self, results: Results) -> str:
        cases, parts = results.cases, []
        for size in GREEDY_GOALS:
            if runs := cases.get(f"greedy{size}"):
                header = [f"{size} stops", "instances", "length", "gap, time", "goal"]
                parts.append(report.table(header, greedy_rows(with_optima(runs))))
        sampled = [*sampling_rows(cases.get("sampling", []), judged=True)]
        sampled += sampling_rows(cases.get("samples", []), judged=False)
        if sampled:
            header = [f"Sampling-RL, {STOPS} stops", "instances", "length", "proven optimum"]
            parts.append(report.table([*header, "gap, time", "goal"], sampled))
        if "samples" in cases:
            parts.append(
                self.drawing(
                    f"Gap against attempts of {STARTS} samples, and against time", "samples"
                )
            )
        if runs := cases.get("searches"):
            header = [f"{ATTEMPTS} attempts, {STOPS} stops", "instances", "gap, time"]
            parts.append(report.table([*header, "less sampling's gap"], search_rows(runs)))
        if runs := cases.get(LEARNING):
            header = [
                f"from random weights, {LEARNER_STOPS} stops",
                "instances seen",
                "time",
                "gap",
            ]
            parts.append(report.table(header, learning_rows(runs)))
        return "\n\n".join(parts)


def run_of_measurement(row: dict[str, float]) -> Run:
    run = Run.of_call(WAYFARE.name, LEARNER, LEARNER_STOPS, 1, row["seconds"], row["loss"])
    return replace(run, details=row)


def with_optima(runs: list[Run]) -> list[Run]:
    """OR-Tools' runs come without them."""
    optima = evaluation.optima_of(runs)
    return [replace(run, optimum=optima[run.seed]) for run in runs]


def outcome(runs: list[Run], method: str, goal: float | None) -> list[str]:
    if goal is None:
        return [comparison.gap_and_time(runs, method), report.ABSENT]
    return [comparison.gap_against_goal(runs, method, goal), f"{goal:.0%}"]


def greedy_rows(runs: list[Run]) -> Rows:
    size = runs[0].size
    for method, label in LABELS.items():
        yield [
            label,
            f"{len(comparison.of_method(runs, method)):,}",
            comparison.mean_cost(runs, method, PUBLISHED.get(method, {}).get(size)),
            *outcome(runs, method, GREEDY_GOALS[size] if method == GREEDY_RL else None),
        ]


def sampling_rows(runs: list[Run], *, judged: bool) -> Rows:
    limits = {run.instance: run.details["attempts"] for run in runs if run.instance != EXACT}
    for method, attempts in limits.items():
        samples = round(STARTS * attempts)
        yield [
            f"{samples:,} samples",
            f"{comparison.instances(runs):,}",
            comparison.mean_cost(runs, method, PUBLISHED_SAMPLING.get(samples)),
            comparison.mean_cost(runs, EXACT, PUBLISHED[EXACT][STOPS]),
            *outcome(runs, method, SAMPLING_GOAL if judged else None),
        ]


def search_rows(runs: list[Run]) -> Rows:
    count = f"{comparison.instances(runs):,}"
    yield [SEARCHES[SAMPLE], count, comparison.gap_and_time(runs, SAMPLE), report.ABSENT]
    for method, label in RIVALS.items():
        lead = comparison.difference(runs, method, SAMPLE)
        yield [label, count, comparison.gap_and_time(runs, method), str(lead)]


def learning_rows(runs: list[Run]) -> Rows:
    for label, run in ("first measurement", runs[0]), ("last measurement", runs[-1]):
        seen, gap = run.details["instances"], run.details["gap"]
        yield [label, f"{seen:,.0f}", report.duration(run.seconds), f"{gap:.2%}"]
