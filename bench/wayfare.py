"""Wayfare, driven through its command."""

import json
import os
from pathlib import Path

from bench.cvrplib import FleetInstance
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
            "--method": job.method,
        }
        words = flags(options) + (["--exact"] if job.exact else [])
        if isinstance(job.instance, FleetInstance) and job.instance.rounding == "truncate1":
            words += ["--rounding", job.instance.rounding]
        return [self.program, "solve", str(job.instance.path), *words, "--json"]

    def answer(self, process: Process, folder: Path) -> Answer:
        plan = json.loads(process.output)
        stops = [int(stop) for route in plan["routes"] for stop in route["stops"]]
        first = min(stops)  # Solomon's files number their stops from 0, and the others from 1.
        details = {"library_seconds": plan["seconds"], "iterations": plan["iterations"]}
        details["proved"] = plan["status"] == "optimal"
        if plan["bound"] is not None:
            details["bound"] = plan["bound"]
        return Answer([(process.seconds, plan["cost"])], [stop - first for stop in stops], details)


WAYFARE = Wayfare()
