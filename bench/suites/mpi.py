"""Training on two MPI ranks against one process, with one core for each."""

import json
import math
import os
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from bench import report
from bench.data import Data
from bench.solver import Run
from bench.suite import Results, Settings, Suite
from bench.wayfare import WAYFARE

GOAL = 1.8
STOPS = 100
# Rounding can change a sampled move, after which the two runs differ a little.
DRIFT = 0.05
# The shipped models' stages, and about how many steps of each take one core a second.
CASES: dict[str, tuple[str, dict[str, object], int]] = {
    "TSP100, imitation": ("tsp", {"loss": "imitation", "batch": 32, "starts": 6, "labels": 64}, 14),
    "CVRP100, POMO": ("cvrp", {"loss": "pomo", "batch": 16, "starts": 48}, 9),
}


def train(case: str, seed: int, ranks: int, cap: float) -> Run:
    """Its seconds are those of the steps, with every exchange and wait in them."""
    problem, stage, pace = CASES[case]
    steps = max(1, round(pace * cap))
    configuration = {
        "problem": problem,
        "seed": seed,
        "output": "run",
        "held_out": {"count": 2, "iterations": 10},
        "stages": [stage | {"stops": STOPS, "steps": steps, "measure_every": steps}],
    }
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:ranks]))
    launcher = ["taskset", "-c", cores, *(["mpirun", "-n", str(ranks)] if ranks > 1 else [])]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.json")
        path.write_text(json.dumps(configuration))
        command = [*launcher, WAYFARE.program, "train", str(path), "--threads", "1", "--json"]
        began = time.monotonic()
        end = json.loads(
            subprocess.check_output(command, stdin=subprocess.DEVNULL).splitlines()[-1]
        )
        details = {"steps": steps, "rest": time.monotonic() - began - end["seconds"]}
    run = Run.of_call(WAYFARE.name, case, STOPS, seed, end["seconds"], end["loss"])
    return replace(run, threads=ranks, details=details)


class Mpi(Suite):
    """The cap is about the time of a run on one core."""

    name = "mpi"
    default = Settings(seeds=3, cap=1.5)
    full = Settings(seeds=5, cap=10, full=True)
    library = ""
    product = "result"
    needs_all_cores = True

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return list(CASES)

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        seeds = range(1, settings.seeds + 1)
        runs = [train(case, seed, ranks, settings.cap) for seed in seeds for ranks in (1, 2)]
        for one, two in zip(runs[::2], runs[1::2], strict=True):
            if not math.isclose(one.cost, two.cost, rel_tol=DRIFT):
                raise RuntimeError(f"{case}: the loss is {one.cost}, and {two.cost} on two ranks")
        return runs

    def tables(self, results: Results) -> str:
        header = ["a step of", "one process", "two ranks", f"speed-up (goal {GOAL}x)"]
        header += ["outside the steps, one and two", "loss, one and two"]
        rows = [[case, *compare(runs)] for case, runs in results.cases.items()]
        return f"{report.seeds_taken(results.settings.seeds)}\n\n{report.table(header, rows)}"


def compare(runs: list[Run]) -> list[str]:
    sides = [[run for run in runs if run.threads == ranks] for ranks in (1, 2)]
    steps = [median(run.seconds / run.details["steps"] for run in side) for side in sides]
    rests = [report.duration(median(run.details["rest"] for run in side)) for side in sides]
    losses = [f"{median(run.cost for run in side):.4f}" for side in sides]
    speedup = report.speedup(steps[0] / steps[1], GOAL)
    return [*map(report.duration, steps), speedup, " and ".join(rests), " and ".join(losses)]
