"""Concorde: a stock build found on PATH, with asymmetric problems given to it doubled."""

import contextlib
import math
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from bench.doubling import Doubling
from bench.process import Process
from bench.solver import Answer, Job, Run, Solver, flags


class Concorde(Solver):
    name = "Concorde"
    program = "concorde"

    def command(self, job: Job, folder: Path) -> list[str]:
        options = [*flags({"-s": job.seed}), "-o", str(folder / "tour")]
        return [self.program, *options, str(job.instance.path)]

    def deadline(self, job: Job) -> float:
        """It has no time limit of its own, and can cycle on degenerate input."""
        return job.limit or math.inf

    def answer(self, process: Process, folder: Path) -> Answer:
        optimum = re.search(rb"Optimal Solution: (\d+)\.00", process.output)
        if process.killed or not optimum:
            return Answer([], None)
        tour = [int(word) for word in (folder / "tour").read_text().split()[1:]]
        return proof(process, tour, int(optimum[1]))

    def run(self, job: Job) -> Run:
        """It leaves scratch files in the working folder."""
        job = replace(job, instance=replace(job.instance, path=job.instance.path.resolve()))
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            return super().run(job)


class DoubledConcorde(Concorde):
    """For one asymmetric instance, against which its answer is verified."""

    def __init__(self, doubling: Doubling) -> None:
        self.doubling = doubling

    def prepare(self, job: Job, folder: Path) -> Job:
        self.doubling.write(folder / "doubled.tsp")
        return replace(job, instance=replace(job.instance, path=folder / "doubled.tsp"))

    def answer(self, process: Process, folder: Path) -> Answer:
        doubled = super().answer(process, folder)
        if doubled.tour is None:
            return doubled
        return proof(process, *self.doubling.undo(doubled.tour, doubled.trace[-1][1]))


def proof(process: Process, tour: list[int], cost: float) -> Answer:
    return Answer([(process.seconds, cost)], tour, {"bound": cost, "proved": True})


CONCORDE = Concorde()


def prove(job: Job) -> Run:
    symmetric = job.instance.symmetric
    return (CONCORDE if symmetric else DoubledConcorde(Doubling(job.instance.matrix))).run(job)
