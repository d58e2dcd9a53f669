"""The table of `wayfare eval`, with OR-Tools and Concorde added on the same instances."""

import json
import math
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

from bench import report
from bench.claims import WrongClaimError
from bench.concorde import CONCORDE
from bench.data import SQUARE_SIDE, Data
from bench.process import PYTHON
from bench.report import standard_error
from bench.solver import Job, Run, flags
from bench.suite import Results, Settings, Suite
from bench.tsplib import Instance, read_instance
from bench.wayfare import WAYFARE

METHODS = ("greedy", "double-tree", "christofides", "anneal", "auto", "exact")
# The most that a cost may be, as a multiple of the optimum.
GUARANTEES = {"double-tree": 2, "christofides": 1.5, CONCORDE.name: 1}
EXPECTED_OPTIMA = {50: 5.69, 100: 7.76}
CHRISTOFIDES_GAP = 0.14
# The slow peers run on this many of the instances.
SUBSET, FULL_SUBSET = 20, 200
PROOF_SECONDS = 60


class Evaluation(Suite):
    """A case is a size, each seed is an instance, and the cap is on guided local search.

    A run's `instance` is the label of its row."""

    name = "eval"
    default = Settings(seeds=1000, cap=1)
    full = Settings(seeds=1000, cap=1, full=True)
    library = ""
    product = "cost"
    peers = (CONCORDE,)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return [str(size) for size in sorted(EXPECTED_OPTIMA, reverse=True)]

    def run_peers(self, case: str, data: Data, settings: Settings) -> list[Run]:
        instances = [generate(data, int(case), seed) for seed in range(1, settings.seeds + 1)]
        subset = instances[: FULL_SUBSET if settings.full else SUBSET]
        runs = [*run_ortools(instances, 0), *run_ortools(subset, settings.cap)]
        return runs + (list(run_concorde(subset)) if CONCORDE.installed() else [])

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        options = flags({"--methods": ",".join(METHODS), "-n": case, "--count": settings.seeds})
        command = [WAYFARE.program, "eval", *options, "--seed", "1", "--threads", "1", "--json"]
        answer = json.loads(subprocess.check_output(command))
        if answer["proven"] < settings.seeds:
            raise WrongClaimError(f"only {answer['proven']} instances of {case} stops were proved")
        runs = [
            Run.of_call(WAYFARE.name, method["name"], int(case), seed, *outcome)
            for method in answer["methods"]
            for seed, outcome in enumerate(zip(method["times"], method["costs"], strict=True), 1)
        ]
        check_against_optima(runs + peer_runs)
        return runs

    def tables(self, results: Results) -> str:
        cases = sorted(results.cases.values(), key=lambda runs: runs[0].size)
        return "\n\n".join(map(table, cases))


def generate(data: Data, size: int, seed: int) -> Instance:
    """The points that `wayfare eval` draws, whose six decimals become whole numbers."""
    path = data.scratch / f"{seed}.tsp"
    options = flags({"-n": size, "--seed": seed, "--scale": SQUARE_SIDE, "-o": str(path)})
    subprocess.run([WAYFARE.program, "generate", "tsp", *options], check=True, capture_output=True)
    return read_instance(path)


def run_ortools(instances: list[Instance], limit: float) -> Iterator[Run]:
    label = f"OR-Tools, guided local search for {limit:g} s" if limit else "OR-Tools"
    command = [PYTHON, "-m", "bench.ortools_driver", str(limit)]
    lines = subprocess.check_output(command + [str(each.path) for each in instances]).splitlines()
    for seed, (instance, line) in enumerate(zip(instances, lines, strict=True), 1):
        answer = json.loads(line)
        instance.verify(answer["tour"], answer["cost"])
        cost = answer["cost"] / SQUARE_SIDE
        yield Run.of_call("OR-Tools", label, instance.size, seed, answer["seconds"], cost)


def run_concorde(instances: list[Instance]) -> Iterator[Run]:
    for seed, instance in enumerate(instances, 1):
        run = CONCORDE.run(Job(instance, seed=seed, limit=PROOF_SECONDS))
        if run.proved:
            yield replace(run, instance=run.solver, trace=[(run.seconds, run.cost / SQUARE_SIDE)])


def optima_of(runs: list[Run]) -> dict[int | None, float]:
    return {run.seed: run.cost for run in runs if run.instance == "exact"}


def rounding_error(size: int) -> float:
    """The most that rounding each leg, as the peers need, can change the cost of a tour."""
    return size / 2 / SQUARE_SIDE


def check_against_optima(runs: list[Run]) -> None:
    optima = optima_of(runs)
    for run in runs:
        optimum, slack = optima[run.seed], rounding_error(run.size)
        most = GUARANTEES.get(run.instance, math.inf) * optimum
        if not optimum - slack <= run.cost <= most + slack:
            place = f"{run.instance} on {run.size} stops, seed {run.seed}"
            raise WrongClaimError(f"{place}: {run.cost} contradicts the optimum {optimum}")


def row(runs: list[Run], optima: dict[int | None, float]) -> list[str]:
    label, size = runs[0].instance, runs[0].size
    costs = [run.cost for run in runs]
    gaps = [max(0, run.cost / optima[run.seed] - 1) for run in runs]
    cost, gap = f"{mean(costs):.3f}", f"{mean(gaps):.3%} ± {standard_error(gaps):.3%}"
    expected = report.ABSENT
    if label == "exact":
        # The published figure has two decimals, and this sample has an error of its own.
        near = abs(mean(costs) - EXPECTED_OPTIMA[size]) <= 0.005 + 3 * standard_error(costs)
        cost, expected = report.judged(cost, met=near), f"about {EXPECTED_OPTIMA[size]}"
    if label == "christofides":
        gap = report.judged(gap, met=mean(gaps) <= CHRISTOFIDES_GAP)
        expected = f"a gap up to {CHRISTOFIDES_GAP:.0%}"
    seconds = report.fine_duration(mean(run.seconds for run in runs))
    return [label, f"{len(runs):,}", cost, gap, seconds, expected]


def table(runs: list[Run]) -> str:
    peer_runs, own_runs = report.split_sides(runs)
    labels, optima = dict.fromkeys(run.instance for run in own_runs + peer_runs), optima_of(runs)
    rows = (row([run for run in runs if run.instance == label], optima) for label in labels)
    header = [f"{runs[0].size} stops", "instances", "mean cost", "gap", "mean time", "expected"]
    return report.table(header, rows)
