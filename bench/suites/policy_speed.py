"""The learned policy's speed: against PyTorch, between its searches, and on two threads."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench import report
from bench.data import Data
from bench.policy import names
from bench.solver import Run
from bench.suite import Results, Settings, Suite

TORCH_PYTHON = "build/torch-venv/bin/python"
TASKS = {
    names.SAMPLE: ("long search, rollouts", 10),
    names.GREEDY: ("one greedy attempt, rollouts", 5),
    names.TRAIN: ("training, instances", 3),
}
GPU_TASKS = TASKS | {names.SAMPLE: (TASKS[names.SAMPLE][0], 5)}
MEMENTO_GOAL, THREADS_GOAL = 2, 1.8
PRODUCTS = (names.FORWARD, names.INPUTS, names.WEIGHTS)
SEARCHES = (names.SAMPLE, names.MEMENTO, names.EAS)
RATE_HEADER = [
    "model",
    "a second",
    f"{names.PYTORCH} (batch)",
    names.WIDEST,
    "lead",
    names.AVX2,
    "lead",
    "goal",
]

Rows = Iterator[list[str]]


class PolicySpeed(Suite):
    """A case is a model, or the matrix products. The cap is the least time of a turn."""

    name = "policy-speed"
    default = Settings(seeds=2, cap=0.2)
    full = Settings(seeds=7, cap=1, full=True)
    library = ""
    product = "result"
    needs_all_cores = True
    device = names.CPU

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return [*names.MODELS, names.PRODUCTS]

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        """The peers take turns with Wayfare in one process."""
        python = os.environ.get("TORCH_PYTHON") or TORCH_PYTHON
        command = [
            python,
            "-m",
            "bench.policy",
            case,
            str(settings.seeds),
            str(settings.cap),
            self.device,
        ]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        if "avx512f" in Path("/proc/cpuinfo").read_text():
            environment["OPENBLAS_CORETYPE"] = "SkylakeX"
        return [Run(**run) for run in json.loads(subprocess.check_output(command, env=environment))]

    def tables(self, results: Results) -> str:
        models = {
            ", ".join(names.MODELS[case]): runs
            for case, runs in results.cases.items()
            if case in names.MODELS
        }
        searches = ["a sampled attempt", f"MEMENTO (goal {MEMENTO_GOAL}x)", "EAS"]
        threads = [f"two threads, searching (goal {THREADS_GOAL}x)", "two threads, training"]
        tables = [
            (
                RATE_HEADER,
                [row for model, runs in models.items() for row in rate_rows(model, runs, TASKS)],
            ),
            (
                ["model", *searches, *threads],
                [[model, *costs(runs), *speedups(runs)] for model, runs in models.items()],
            ),
            (
                [f"GFLOP/s, {names.WIDEST} and {names.BLAS}", *PRODUCTS],
                [*product_rows(results.cases.get(names.PRODUCTS, []))],
            ),
        ]
        texts = [report.table(header, rows) for header, rows in tables if rows]
        return "\n\n".join([report.seeds_taken(results.settings.seeds), *texts])


class PolicyGpu(PolicySpeed):
    """The same race, with both sides on one GPU."""

    name = "policy-gpu"
    default = Settings(seeds=3, cap=0.5)
    own_command = "make gpu"
    device = names.CUDA

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return [case for case, (_, size) in names.MODELS.items() if size == names.PUBLISHED]

    def accelerator(self) -> str:
        query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
        return subprocess.check_output(query, text=True).splitlines()[0]

    def tables(self, results: Results) -> str:
        models = {names.MODELS[case][0]: runs for case, runs in results.cases.items()}
        header = ["model", "a second", f"{names.PYTORCH} (batch)", names.WIDEST, "lead", "goal"]
        rates = [
            row
            for model, runs in models.items()
            for row in rate_rows(model, runs, GPU_TASKS, on_gpu=True)
        ]
        searches = [
            [model, *(report.duration(runs[0].size / rate(runs, task)) for task in SEARCHES)]
            for model, runs in models.items()
        ]
        return "\n\n".join(
            [
                report.seeds_taken(results.settings.seeds),
                report.table(header, rates),
                report.table(["an attempt", *SEARCHES], searches),
            ]
        )


def rate(runs: list[Run], task: str, solver: str = names.WIDEST, threads: int = 1) -> float:
    """Work a second; 0 where there is no such run."""
    chosen = [r for r in runs if (r.instance, r.solver, r.threads) == (task, solver, threads)]
    return median(run.details["work"] / run.seconds for run in chosen) if chosen else 0


def rate_rows(
    model: str, runs: list[Run], tasks: dict[str, tuple[str, int]], on_gpu: bool = False
) -> Rows:
    for task, (words, goal) in tasks.items():
        peer, row = rate(runs, task, names.PYTORCH), [model, words, report.ABSENT]
        if peer:
            run = next(run for run in runs if (run.instance, run.solver) == (task, names.PYTORCH))
            row[-1] = f"{report.three_digits(peer)} ({run.details['batch']:g})"
        for build in [names.WIDEST] if on_gpu else [names.WIDEST, names.AVX2]:
            own = rate(runs, task, build)
            row.append(report.three_digits(own) if own else report.ABSENT)
            row.append(report.speedup(own / peer, goal) if own and peer else report.ABSENT)
        yield [*row, f"{goal}x" if peer else report.ABSENT]


def costs(runs: list[Run]) -> list[str]:
    sampled = rate(runs, names.SAMPLE)
    memento, eas = (sampled / rate(runs, task) for task in (names.MEMENTO, names.EAS))
    return [
        report.duration(runs[0].size / sampled),
        report.judged(f"{report.three_digits(memento)}x", met=memento <= MEMENTO_GOAL),
        f"{report.three_digits(eas)}x",
    ]


def speedups(runs: list[Run]) -> list[str]:
    ratios = (rate(runs, task, threads=2) / rate(runs, task) for task in names.THREADED)
    return [report.speedup(ratio, THREADS_GOAL) if ratio else report.ABSENT for ratio in ratios]


def product_rows(runs: list[Run]) -> Rows:
    for layer in dict.fromkeys(run.instance.partition(":")[0] for run in runs):
        row = [layer]
        for label in (names.label(layer, product) for product in PRODUCTS):
            own, peer = (rate(runs, label, side) / 1e9 for side in (names.WIDEST, names.BLAS))
            row.append(f"{own:.0f} and {peer:.0f}, {report.speedup(own / peer, 1)}")
        yield row
