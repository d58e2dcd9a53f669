"""Wayfare, driven through its command."""

import json
import math
import os
from pathlib import Path

from bench.process import Process
from bench.solver import Answer, Job, Solver, flags


class Wayfare(Solver):
    name = "Wayfare"
    program = os.environ.get("WAYFARE", "build/wayfare")
    stops_at_target = True

    def command(self, job: Job, folder: Path) -> list[str]:
        options = {
            "--threads": job.threads,
            "--seed": job.seed,
            "--target": job.target,
            "--time": job.limit,
            "--iterations": job.iterations,
        }
        return [self.program, "solve", str(job.instance.path), *flags(options), "--json"]

    def deadline(self, job: Job) -> float:
        return math.inf

    def answer(self, process: Process, folder: Path) -> Answer:
        plan = json.loads(process.output)
        return Answer(
            trace=[(process.seconds, plan["cost"])],
            tour=[int(stop) - 1 for stop in plan["routes"][0]["stops"]],
            details={"library_seconds": plan["seconds"], "iterations": plan["iterations"]},
        )


WAYFARE = Wayfare()
