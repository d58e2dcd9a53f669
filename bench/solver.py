"""What is asked of a solver, what one run yields, and how it is timed and verified."""

import math
import shutil
import tempfile
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from bench.claims import check_claims
from bench.process import Process, run_process
from bench.tsplib import Instance

Trace = list[tuple[float, float]]  # (seconds, cost), each better than the last


@dataclass(frozen=True)
class Job:
    instance: Instance
    optimum: float | None = None
    seed: int | None = None
    threads: int | None = None
    target: int | None = None
    limit: float | None = None
    iterations: int | None = None
    method: str | None = None
    exact: bool = False
    measure_memory: bool = False


@dataclass(frozen=True)
class Answer:
    """What a solver claims. One that was cut off may have a trace and no tour."""

    trace: Trace
    tour: list[int] | None
    details: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    solver: str
    instance: str
    size: int
    optimum: float | None
    seed: int | None
    threads: int | None
    target: int | None
    limit: float | None
    iterations: int | None
    seconds: float
    cpu_seconds: float
    trace: Trace
    verified: bool
    details: dict[str, float]

    @classmethod
    def of_call(
        cls, solver: str, instance: str, size: int, seed: int, seconds: float, cost: float
    ) -> Self:
        """A call inside some process, whose answer the caller verifies."""
        unset = None, None, None, None
        trace = [(seconds, cost)]
        return cls(solver, instance, size, None, seed, *unset, seconds, seconds, trace, True, {})

    @property
    def cost(self) -> float:
        return self.trace[-1][1] if self.trace else math.inf

    @property
    def proved(self) -> bool:
        return bool(self.details.get("proved"))

    def cost_at(self, seconds: float) -> float:
        """The best cost by then. Where the first tour comes later, that tour counts."""
        return min(
            (cost for place, (time, cost) in enumerate(self.trace) if time <= seconds or not place),
            default=math.inf,
        )

    def seconds_to(self, target: float) -> float:
        """A run that stopped at this very target is charged for its whole process."""
        if target == self.target and self.cost <= target and self.verified:
            return self.seconds
        return next((seconds for seconds, cost in self.trace if cost <= target), math.inf)


class Solver(ABC):
    name: str
    program: str
    # Whether it can stop at any cost. Otherwise one run's trace serves every target.
    stops_at_target = False
    # Whether its search ignores its time limit, so that a long run stands for the shorter ones.
    anytime = False

    def installed(self) -> bool:
        return shutil.which(self.program) is not None

    def accepts(self, instance: Instance) -> bool:
        return True

    def prepare(self, job: Job, folder: Path) -> Job:
        """The job in the form that this solver needs. Not timed."""
        return job

    @abstractmethod
    def command(self, job: Job, folder: Path) -> list[str]: ...

    def deadline(self, job: Job) -> float:
        """The seconds after which the process is killed."""
        return math.inf

    @abstractmethod
    def answer(self, process: Process, folder: Path) -> Answer: ...

    def run(self, job: Job) -> Run:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            prepared = self.prepare(job, folder)
            command = self.command(prepared, folder)
            if job.measure_memory:
                # A child's own peak would count the memory of this process, which spawned it.
                command = ["time", "--format=%M", f"--output={folder / 'memory'}", *command]
            command[0] = shutil.which(command[0]) or command[0]
            process = run_process(command, folder, self.deadline(job))
            answer = self.answer(process, folder)
            if job.measure_memory:
                answer.details["megabytes"] = int((folder / "memory").read_text()) * 1024 / 1e6
        if answer.tour is not None:
            prepared.instance.verify(answer.tour, answer.trace[-1][1])
            name = f"{self.name} on {job.instance.path.stem}, seed {job.seed}"
            check_claims(name, answer.trace[-1][1], answer.details, job.optimum)
        return Run(
            solver=self.name,
            instance=job.instance.path.stem,
            size=job.instance.size,
            optimum=job.optimum,
            seed=job.seed,
            threads=job.threads,
            target=job.target,
            limit=job.limit,
            iterations=job.iterations,
            seconds=process.seconds,
            cpu_seconds=process.cpu_seconds,
            trace=answer.trace,
            verified=answer.tour is not None,
            details=answer.details,
        )


def flags(values: dict[str, float | str | None]) -> list[str]:
    """Command-line words for the options that have a value."""
    return [
        word for flag, value in values.items() if value is not None for word in (flag, str(value))
    ]
