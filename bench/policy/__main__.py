"""Answers the suite in JSON: `CASE SEEDS CAP DEVICE` with runs."""

import json
import os
import sys
from dataclasses import asdict

import torch

from bench.policy import names, pointer_race, products, race
from bench.policy.library import builds
from bench.solver import Run


def measure(case: str, seeds: range, cap: float, device: str) -> list[Run]:
    cores, libraries = sorted(os.sched_getaffinity(0)), builds(device)
    os.sched_setaffinity(0, cores[:1])
    if case == names.PRODUCTS:
        sgemm = products.numpy_sgemm()
        return [run for seed in seeds for run in products.race(libraries[0], sgemm, seed)]
    if case in names.POINTERS:
        entrants = [*pointer_race.entrants(case, libraries)]
    else:
        problem, size = names.MODELS[case]
        entrants = [*race.entrants(size, problem == names.CVRP, libraries, len(cores), device)]
    return [entrant.run(cores, seed, cap) for seed in seeds for entrant in entrants]


def main(case: str, seeds: str, cap: str, device: str) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(1)
    if device == names.CUDA:
        torch.set_float32_matmul_precision("high")  # TF32, as Wayfare has.
    print(
        json.dumps(
            [asdict(run) for run in measure(case, range(1, int(seeds) + 1), float(cap), device)]
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
