"""HGS-CVRP, FILO2 and PyVRP: found on PATH, and driven with their default parameters."""

import json
import math
import shutil
from dataclasses import replace
from pathlib import Path

from bench.cvrplib import (
    FleetInstance,
    is_solomon,
    join_routes,
    read_solution,
    write_vrplib,
)
from bench.process import Process
from bench.solver import Answer, Job, Solver, flags


class Hgs(Solver):
    name = "HGS"
    program = "hgs"
    anytime = True

    def command(self, job: Job, folder: Path) -> list[str]:
        options = flags({"-t": job.limit, "-seed": job.seed, "-round": 1, "-log": 0})
        return [self.program, str(job.instance.path), str(folder / "plan"), *options]

    def answer(self, process: Process, folder: Path) -> Answer:
        if b"EXCEPTION" in process.output:  # Its exit status is 0 all the same.
            raise RuntimeError(process.output.decode(errors="replace"))
        if not (folder / "plan").exists():
            return Answer([], None)
        rows = (line.split(";") for line in (folder / "plan.PG.csv").read_text().splitlines())
        trace = [(float(seconds), float(cost)) for *_, cost, seconds in rows]
        return Answer(trace, read_solution(folder / "plan")[0])


class Filo2(Solver):
    """Built with TIMELIMIT. Its limit is in whole seconds, and includes preprocessing."""

    name = "FILO2"
    program = "filo2"

    def command(self, job: Job, folder: Path) -> list[str]:
        options = flags({"--optimization-seconds": math.ceil(job.limit or 1), "--seed": job.seed})
        return [self.program, str(job.instance.path), *options, "--outpath", str(folder)]

    def answer(self, process: Process, folder: Path) -> Answer:
        if b"unknown argument" in process.output:
            raise RuntimeError("filo2 has no --optimization-seconds: build it with TIMELIMIT")
        (path,) = folder.glob("*.sol")
        tour, cost = read_solution(path)
        return Answer([(process.seconds, cost)], tour)


class PyVrp(Solver):
    name = "PyVRP"
    program = "pyvrp"
    anytime = True

    def prepare(self, job: Job, folder: Path) -> Job:
        """It does not read Solomon's format."""
        instance = job.instance
        assert isinstance(instance, FleetInstance)
        if not is_solomon(instance.path):
            return job
        path = folder / "input.vrp"
        write_vrplib(
            path,
            {"CAPACITY": instance.capacity, "VEHICLES": instance.vehicles},
            {
                "NODE_COORD": instance.points,
                "DEMAND": zip(instance.demands),
                "SERVICE_TIME": zip(instance.service_times),
                "TIME_WINDOW": instance.windows,
            },
        )
        return replace(job, instance=replace(instance, path=path))

    def command(self, job: Job, folder: Path) -> list[str]:
        """The first line of its command names the interpreter that has the package."""
        assert isinstance(job.instance, FleetInstance)
        script = Path(shutil.which(self.program) or self.program).read_text()
        interpreter = script.splitlines()[0].removeprefix("#!").split()
        driver = Path(__file__).with_name("pyvrp_driver.py")
        arguments = job.instance.path, job.instance.rounding, job.limit, job.seed, folder / "plan"
        return ["env", "OMP_NUM_THREADS=1", *interpreter, str(driver), *map(str, arguments)]

    def answer(self, process: Process, folder: Path) -> Answer:
        plan = json.loads((folder / "plan").read_text())
        return Answer(plan["trace"], join_routes(plan["routes"]) if plan["trace"] else None)


HGS = Hgs()
FILO2 = Filo2()
PYVRP = PyVrp()
