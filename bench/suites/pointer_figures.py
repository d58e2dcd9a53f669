"""The networks that learn from exact answers, beside the figures of Vinyals et al. 2015."""

import json
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from bench import comparison, report
from bench.comparison import Comparison, Comparisons
from bench.data import Data
from bench.solver import Run
from bench.suite import Results
from bench.wayfare import WAYFARE

COUNT = 1000
HULL, DELAUNAY, BEAM = "shipped:hull", "shipped:delaunay", "policy:beam"
# The examples, in their published order from the worst.
MODELS = {
    "hull-seq2seq": "seq2seq",
    "hull-attention": "seq2seq with attention",
    "hull-pointer": "Pointer Network",
}
# Per cent exact and covered, by model and size.
PUBLISHED = {
    "hull-seq2seq": {50: ("1.9%", "FAIL")},
    "hull-attention": {50: ("38.9%", "99.7%")},
    "hull-pointer": {50: ("72.6%", "99.9%")},
    HULL: {
        5: ("92.0%", "99.6%"),
        10: ("87.0%", "99.8%"),
        50: ("69.6%", "99.9%"),
        100: ("50.3%", "99.9%"),
        200: ("22.1%", "99.9%"),
        500: ("1.3%", "99.2%"),
    },
    DELAUNAY: {5: ("80.7%", "93.0%"), 10: ("22.6%", "81.3%"), 50: ("0%", "52.8%")},
}
EXACT_GOALS = {(HULL, 10): 0.87, (HULL, 50): 0.65, (DELAUNAY, 5): 0.8}
AREA_GOALS = {(HULL, 200): 0.99}
# Beyond this share of polygons that are not simple, the paper gives no area.
MOST_NOT_SIMPLE = 0.01
TOUR_GOAL, PUBLISHED_TOUR, PUBLISHED_OPTIMUM = 0.01, 2.88, 2.87
FIGURES = ("count", "exact", "exact_error", "coverage", "not_simple")


class PointerFigures(Comparisons):
    """For a figure, a run is one model, named by its `instance`, on all instances of a size."""

    name = "pointer-figures"
    product = "score"
    problem, weights, reference = "tsp", "", "exact"

    def comparisons(self, data: Data) -> dict[str, Comparison]:
        return {
            "models": Comparison([], COUNT, [50], figure="hull", examples=[*MODELS]),
            "hull": Comparison(
                [], COUNT, [*PUBLISHED[HULL]], options=["--model", HULL], figure="hull"
            ),
            "delaunay": Comparison(
                [], COUNT, [*PUBLISHED[DELAUNAY]], options=["--model", DELAUNAY], figure="delaunay"
            ),
            "tours": Comparison([BEAM], COUNT, [10], examples=["tsp10-pointer"]),
        }

    def read(self, text: bytes) -> list[Run]:
        rows = json.loads(text).get("results")
        return super().read(text) if rows is None else [*map(run_of, rows)]

    def tables(self, results: Results) -> str:
        cases, parts = results.cases, []
        if runs := cases.get("models"):
            exact = [run.details["exact"] for run in runs]
            ordered = all(worse < better for worse, better in pairwise(exact))
            order = "the published one" if ordered else "not the published one"
            parts += [
                "The three models on hulls of 50 points, trained for equal steps. Their order is "
                f"{report.judged(order, met=ordered)}.",
                figures("model", [MODELS[run.instance] for run in runs], runs),
            ]
        for case in "hull", "delaunay":
            if runs := cases.get(case):
                parts.append(
                    figures(f"`{runs[0].instance}`", [f"{run.size} points" for run in runs], runs)
                )
        if runs := cases.get("tours"):
            parts.append(tours(runs))
        return "\n\n".join(parts)


def run_of(row: dict[str, Any]) -> Run:
    """A trained model is named by its folder. Where no polygon was simple, there is no area."""
    if not row["count"]:
        raise RuntimeError(f"{row['model']} took no instance of {row['stops']} points")
    model = Path(row["model"]).parent.name or row["model"]
    run = Run.of_call(WAYFARE.name, model, row["stops"], 1, row["seconds"], 1 - row["exact"])
    return replace(run, details={name: row[name] for name in FIGURES if row[name] is not None})


def figure_row(run: Run) -> list[str]:
    own, place, hull = run.details, (run.instance, run.size), run.instance != DELAUNAY
    published_exact, published_coverage = PUBLISHED[run.instance][run.size]
    exact = f"{own['exact']:.1%} ± {own['exact_error']:.1%}"
    failed, goals = hull and own["not_simple"] > MOST_NOT_SIMPLE, []
    shares = [f"{own['coverage']:.2%}"] if "coverage" in own else []
    coverage = ", ".join([*shares, "FAIL"] if failed else shares)
    if goal := EXACT_GOALS.get(place):
        exact = report.judged(exact, met=own["exact"] >= goal)
        goals.append(f"{goal:.0%} exact")
    if goal := AREA_GOALS.get(place):
        coverage = report.judged(coverage, met=not failed and own["coverage"] >= goal)
        goals.append(f"{goal:.0%} of the area")
    return [
        f"{own['count']:,}",
        f"{exact} ({published_exact})",
        f"{coverage} ({published_coverage})",
        *([f"{own['not_simple']:.1%}"] if hull else []),
        report.fine_duration(run.seconds),
        ", ".join(goals) or report.ABSENT,
    ]


def figures(heading: str, labels: list[str], runs: list[Run]) -> str:
    covered = ["triangles found"] if runs[0].instance == DELAUNAY else ["area", "not simple"]
    rows = ([label, *figure_row(run)] for label, run in zip(labels, runs, strict=True))
    return report.table([heading, "instances", "exact", *covered, "time", "goal"], rows)


def tours(runs: list[Run]) -> str:
    row = [
        "Pointer Network",
        f"{comparison.instances(runs):,}",
        comparison.mean_cost(runs, BEAM, PUBLISHED_TOUR),
        comparison.mean_cost(runs, PointerFigures.reference, PUBLISHED_OPTIMUM),
        comparison.gap_against_goal(runs, BEAM, TOUR_GOAL),
        f"{TOUR_GOAL:.0%}",
    ]
    header = ["tours of 10 stops", "instances", "length", "proven optimum", "gap, time", "goal"]
    return report.table(header, [row])
