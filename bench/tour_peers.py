"""linkern, LKH and GA-EAX: stock builds found on PATH, driven by their own options."""

import math
import re
from dataclasses import replace
from pathlib import Path

from bench.data import shuffled
from bench.process import Process
from bench.solver import Answer, Job, Solver, Trace, flags
from bench.tsplib import Instance, read_tour

# A count of kicks or restarts that no time limit lets a peer reach.
ENDLESS = 1_000_000_000


def read_trace(process: Process, pattern: bytes) -> Trace:
    """The improving costs in the output, of which `pattern` captures one."""
    best_by_time: dict[float, float] = {}
    best = math.inf
    for match in re.finditer(pattern, process.output):
        if int(match[1]) < best:
            best = best_by_time[process.seconds_at(match.end())] = int(match[1])
    return list(best_by_time.items())


class Linkern(Solver):
    name = "K"
    program = "linkern"
    stops_at_target = True

    def accepts(self, instance: Instance) -> bool:
        return instance.symmetric and not instance.fixed_edges

    def command(self, job: Job, folder: Path) -> list[str]:
        options = flags({"-s": job.seed, "-R": ENDLESS, "-h": job.target, "-t": job.limit})
        return [self.program, *options, "-o", str(folder / "tour"), str(job.instance.path)]

    def deadline(self, job: Job) -> float:
        """Short of its target, linkern starts afresh at its time limit and never ends."""
        return job.limit if job.limit and job.target else math.inf

    def answer(self, process: Process, folder: Path) -> Answer:
        trace = read_trace(process, rb"(?:Best|Final Cycle): (\d+)\s")
        if process.killed:
            return Answer(trace, None)
        # After two counts, each edge in turn: origin, destination and length.
        return Answer(trace, [int(word) for word in (folder / "tour").read_text().split()[2::3]])


class Lkh(Solver):
    program = "LKH"

    def __init__(self, name: str, **parameters: str | int) -> None:
        self.name = name
        self.parameters = parameters

    def accepts(self, instance: Instance) -> bool:
        return bool(instance.points) or self.parameters.get("CANDIDATE_SET_TYPE") != "DELAUNAY"

    def command(self, job: Job, folder: Path) -> list[str]:
        parameters = {
            "PROBLEM_FILE": job.instance.path,
            "TOUR_FILE": folder / "tour",
            "SEED": job.seed,
            "TOTAL_TIME_LIMIT": job.limit,
            "OPTIMUM": job.optimum,
            "RUNS": ENDLESS if job.optimum else 1,
            # Leaves the search as it is, but ends the runs at the first to find the optimum.
            "POPULATION_SIZE": 1,
            **self.parameters,
        }
        lines = [f"{key} = {value}\n" for key, value in parameters.items() if value is not None]
        (folder / "parameters").write_text("".join(lines))
        return [self.program, str(folder / "parameters")]

    def deadline(self, job: Job) -> float:
        """LKH needs a moment to write its tour, and ignores its limit while it preprocesses."""
        return job.limit * 1.03 + 0.05 if job.limit else math.inf

    def answer(self, process: Process, folder: Path) -> Answer:
        # Only the closing statistics give the cost where the ascent alone finds the tour.
        # They give 0 and a 19-digit number when there is no tour at all.
        trace = read_trace(process, rb"Cost(?:\.min)? = ([1-9]\d{0,17}),")
        finished = not process.killed and (folder / "tour").exists()
        return Answer(trace, read_tour(folder / "tour") if finished else None)


class Eax(Solver):
    name = "E"
    program = "jikken"
    POPULATION = 30
    CHILDREN = 30

    def accepts(self, instance: Instance) -> bool:
        planar = instance.weight_type in ("EUC_2D", "CEIL_2D", "ATT")
        return planar and instance.size > 50 and not instance.fixed_edges

    def prepare(self, job: Job, folder: Path) -> Job:
        """Its seed is compiled in, so the order of the stops stands in for one."""
        return replace(job, instance=shuffled(job.instance, job.seed or 1, folder / "input.tsp"))

    def command(self, job: Job, folder: Path) -> list[str]:
        arguments = ENDLESS, folder / "eax", self.POPULATION, self.CHILDREN, job.instance.path
        return ["stdbuf", "--output=L", self.program, *map(str, arguments)]

    def deadline(self, job: Job) -> float:
        return job.limit or math.inf

    def answer(self, process: Process, folder: Path) -> Answer:
        trace = read_trace(process, rb"(?m)^\d+: (\d+) ")
        # A tour is written only when a population has converged.
        path = folder / "eax_BestSol"
        written = path.read_text() if path.exists() else ""
        for cost, stops in re.findall(r"(?m)^\d+ (\d+)\n(.+)\n", written):
            if int(cost) == trace[-1][1]:
                return Answer(trace, [int(stop) - 1 for stop in stops.split()])
        return Answer(trace, None)


QUICK_START: dict[str, str | int] = {"INITIAL_PERIOD": 100, "INITIAL_TOUR_ALGORITHM": "GREEDY"}

LINKERN = Linkern()
LKH_DEFAULT = Lkh("L")
LKH_DELAUNAY = Lkh("D", CANDIDATE_SET_TYPE="DELAUNAY", **QUICK_START)
LKH_POPMUSIC = Lkh("P", CANDIDATE_SET_TYPE="POPMUSIC", **QUICK_START)
LKH_PATCHING = Lkh("A", MOVE_TYPE=3, PATCHING_C=3, PATCHING_A=2)
EAX = Eax()
