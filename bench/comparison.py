"""Suites that are a few runs of `wayfare eval`, each kept once it has finished."""

import json
import subprocess
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

from bench import report, training
from bench.data import Data
from bench.solver import Run, flags
from bench.suite import Settings, Suite
from bench.wayfare import WAYFARE

SEARCHES = {
    "policy:greedy": "greedy",
    "policy:greedy:x8": "greedy x8",
    "policy:sample": "sampling",
    "policy:sgbs:x8": "SGBS x8",
    "policy:eas": "EAS",
    "policy:memento": "MEMENTO",
    "policy:compass": "COMPASS",
    "policy:memento+compass": "MEMENTO + COMPASS",
}
GREEDY, GREEDY_X8, SAMPLE, SGBS_X8, EAS, MEMENTO, COMPASS, BOTH = SEARCHES


@dataclass(frozen=True)
class Comparison:
    methods: Sequence[str]
    count: int
    sizes: Sequence[int]
    attempts: Sequence[int] = ()
    starts: Sequence[int] = ()
    options: Sequence[str] = ()
    drawn: bool = False  # Whether its plot is published.
    figure: str = ""  # "hull" or "delaunay", in place of the suite's problem and weights.
    examples: Sequence[str] = ()  # Training configurations, whose models it takes.

    def scaled_count(self, scale: float) -> int:
        return max(2, round(self.count * scale))

    def words(self, scale: float) -> list[str]:
        lists: dict[str, Sequence[int | str]] = {
            "--methods": self.methods,
            "--count": [self.scaled_count(scale)],
            "-n": self.sizes,
            "--attempts": self.attempts,
            "--starts": self.starts,
        }
        joined = {flag: ",".join(map(str, items)) for flag, items in lists.items() if items}
        return [*flags({**joined, "--threads": 1}), *self.options]


class Comparisons(Suite):
    """A case is one comparison. A run is one method, named by its `instance`, on one instance, and
    its `optimum` is the reference's cost."""

    default = Settings(seeds=1, cap=0)
    full = Settings(seeds=1, cap=0, full=True, scale=10)
    library = ""
    product = "plan"
    problem: str
    weights: str  # The name of the shipped file, if it uses one.
    reference: str

    @abstractmethod
    def comparisons(self, data: Data) -> dict[str, Comparison]: ...

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return list(self.comparisons(data))

    def finished(self, case: str, data: Data, settings: Settings) -> Path:
        """The comparison's JSON, which has its SVG beside it."""
        asked = self.comparisons(data)[case]
        words = [asked.figure or self.problem, *asked.words(settings.scale)]
        words += [] if asked.figure else ["--reference", self.reference]
        for example in asked.examples:
            words += ["--model", str(training.train_example(example, data, settings.scale))]
        # A trained model's path already changes with all that it came from.
        shipped = "" if asked.examples else asked.figure or self.weights
        key = training.key_of(" ".join(words), shipped)
        path = data.results / "comparisons" / f"{self.name}-{case}-{key}.json"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            command = [WAYFARE.program, "eval", *words, "-o", str(path.with_suffix(".svg"))]
            # An interrupted eval still prints, so its answer is kept here and not by -o.
            answer = subprocess.check_output([*command, "--json"])
            self.read(answer)
            path.with_suffix(".part").write_bytes(answer)
            path.with_suffix(".part").replace(path)
        return path

    def read(self, text: bytes) -> list[Run]:
        return read_runs(text)

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        return self.read(self.finished(case, data, settings).read_bytes())

    def drawings(self, data: Data, settings: Settings) -> dict[str, str]:
        paths = {
            f"{self.name}-{case}": self.finished(case, data, settings).with_suffix(".svg")
            for case, comparison in self.comparisons(data).items()
            if comparison.drawn
        }
        return {name: path.read_text() for name, path in paths.items()}

    def drawing(self, caption: str, case: str) -> str:
        return report.picture(caption, f"{self.name}-{case}")

    def describe_reference(self) -> str:
        return f"Gaps are to Wayfare's classical solver, `{self.reference}`, on the same instances."


def read_runs(text: bytes) -> list[Run]:
    answer, runs = json.loads(text), []
    for size in answer.get("sizes", [answer]):
        for method in size["methods"]:
            if method["solved"] < size["set"]["count"]:
                raise RuntimeError(f"{method['name']} did not finish every instance")
            details = {key: method[key] for key in ("attempts", "parameters") if method[key]}
            outcomes = zip(size["references"], method["times"], method["costs"], strict=True)
            for seed, (reference, *outcome) in enumerate(outcomes, 1):
                place = method["name"], size["set"]["stops"], seed
                run = Run.of_call(WAYFARE.name, *place, *outcome)
                runs.append(replace(run, optimum=reference, details=details))
    return runs


@dataclass(frozen=True)
class Estimate:
    mean: float
    error: float

    def __str__(self) -> str:
        return f"{self.mean:.3%} ± {self.error:.3%}"


def estimate(values: list[float]) -> Estimate:
    return Estimate(mean(values), report.standard_error(values))


def of_method(runs: list[Run], method: str) -> list[Run]:
    return [run for run in runs if run.instance == method]


def gaps(runs: list[Run], method: str) -> list[float]:
    return [run.cost / run.optimum - 1 for run in of_method(runs, method) if run.optimum]


def gap(runs: list[Run], method: str) -> Estimate:
    return estimate(gaps(runs, method))


def difference(runs: list[Run], method: str, other: str) -> Estimate:
    pairs = zip(gaps(runs, method), gaps(runs, other), strict=True)
    return estimate([first - second for first, second in pairs])


def instances(runs: list[Run]) -> int:
    return len({run.seed for run in runs})


def mean_cost(runs: list[Run], method: str, published: float | None) -> str:
    text = f"{mean(run.cost for run in of_method(runs, method)):.3f}"
    return text if published is None else f"{text} ({published:.2f})"


def gap_and_time(runs: list[Run], method: str) -> str:
    seconds = mean(run.seconds for run in of_method(runs, method))
    return f"{gap(runs, method)}, {report.duration(seconds)}"


def gap_against_goal(runs: list[Run], method: str, goal: float) -> str:
    return report.judged(gap_and_time(runs, method), met=gap(runs, method).mean <= goal)
