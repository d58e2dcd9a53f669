"""The time of one attempt against the size of the instance and of the model."""

from pathlib import Path
from statistics import mean

from bench import comparison, report, training
from bench.comparison import EAS, MEMENTO, SAMPLE, SEARCHES, Comparison, Comparisons
from bench.data import Data
from bench.solver import Run
from bench.suite import Results

METHODS = (SAMPLE, EAS, MEMENTO)
SIZES, WIDTHS = (50, 100, 200, 500), (32, 64, 128, 256)
COUNT, STARTS, ATTEMPTS, STOPS = 2, 50, 50, 100


def untrained(width: int, data: Data) -> Path:
    """One step of training gives a model its MEMENTO part."""
    configuration = {
        "problem": "tsp",
        "model": {"width": width, "heads": width // 16, "hidden": 4 * width},
        "held_out": {"count": 1},
        "stages": [{"loss": "memento", "steps": 1, "stops": 10, "batch": 1, "attempts": 2}],
    }
    return training.train(f"width{width}", configuration, data)


class PolicyCost(Comparisons):
    name = "policy-cost"
    problem = weights = "tsp"
    reference = "auto:iterations=1000"

    def comparisons(self, data: Data) -> dict[str, Comparison]:
        models = [word for width in WIDTHS for word in ("--model", str(untrained(width, data)))]
        return {
            "stops": Comparison(METHODS, COUNT, SIZES, [ATTEMPTS], [STARTS], drawn=True),
            "models": Comparison(METHODS, COUNT, [STOPS], [ATTEMPTS], [STARTS], models, drawn=True),
        }

    def tables(self, results: Results) -> str:
        parts = [
            f"A tour's search of {ATTEMPTS} attempts from {STARTS} starts, its encoding included, "
            f"divided by its attempts. {self.describe_reference()}"
        ]
        if runs := results.cases.get("stops"):
            parts += [
                f"With the shipped weights, on {comparison.instances(runs):,} instances a size:",
                table("stops", runs, [run.size for run in runs]),
                self.drawing("Gap and time against instance size", "stops"),
            ]
        if runs := results.cases.get("models"):
            parts += [
                f"With untrained models {WIDTHS[0]} to {WIDTHS[-1]} wide, whose gaps mean nothing, "
                f"on {comparison.instances(runs):,} instances of {STOPS} stops:",
                table("parameters", runs, [run.details.get("parameters", 0) for run in runs]),
                self.drawing("Gap and time against model size", "models"),
            ]
        return "\n\n".join(parts)


def table(heading: str, runs: list[Run], keys: list[float]) -> str:
    """A row for each key, of which every run has one."""

    def cell(row: float, method: str) -> str:
        times = (
            run.seconds / run.details["attempts"]
            for run, key in zip(runs, keys, strict=True)
            if key == row and run.instance.startswith(method)
        )
        return report.fine_duration(mean(times))

    rows = (
        [f"{row:,.0f}", *(cell(row, method) for method in METHODS)]
        for row in sorted(set(keys) - {0})
    )
    return report.table([heading, *(SEARCHES[method] for method in METHODS)], rows)
