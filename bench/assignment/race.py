"""Times contenders in turn on one batch of problems, and checks every answer."""

import gc
import math
import multiprocessing
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

import numpy as np

from bench.assignment.child import in_child
from bench.assignment.contender import Contender
from bench.assignment.problem import Array, Problem, WrongAnswerError
from bench.solver import Run

ROUNDS = 5
ENOUGH_SECONDS = 0.2  # A contender that has run this long sits out the remaining rounds.
PATIENCE = 2  # Times the reference's time.
LEAST_PATIENCE, REFERENCE_PATIENCE, FATAL_SECONDS = 1.0, 30, 600


@dataclass(frozen=True)
class Heat:
    """Problems of one shape."""

    instance: str
    seed: int
    problems: list[Problem]

    def record(
        self,
        solver: str,
        seconds: float,
        cpu_seconds: float,
        details: dict[str, float],
        iterations: int | None = None,
    ) -> Run:
        """Times are for one problem, and infinite where the solver was cut off."""
        return Run(
            solver=solver,
            instance=self.instance,
            size=max(self.problems[0].shape),
            optimum=None,
            seed=self.seed,
            threads=1,
            target=None,
            limit=None,
            iterations=iterations,
            seconds=seconds,
            cpu_seconds=cpu_seconds,
            trace=[],
            verified=math.isfinite(seconds),
            details={"problems": len(self.problems), **details},
        )


class Referee:
    """Holds all answers to the costs of the first that it is shown."""

    def __init__(self, heat: Heat) -> None:
        self.heat = heat
        self.references: list[Array] = []
        self.accepted: set[bytes] = set()

    def check(self, solver: str, answers: Array) -> None:
        if answers.tobytes() in self.accepted:
            return
        for index, (problem, answer) in enumerate(zip(self.heat.problems, answers, strict=True)):
            try:
                if index == len(self.references):
                    self.references.append(problem.chosen_costs(answer))
                problem.verify(answer, self.references[index])
            except WrongAnswerError as error:
                place = f"{self.heat.instance} {problem.shape}, seed {self.heat.seed}"
                raise WrongAnswerError(f"{solver} on {place}, problem {index}: {error}") from None
        self.accepted.add(answers.tobytes())


def time_pass(contender: Contender, deadline: float) -> tuple[float, float]:
    """Wall-clock and processor seconds."""
    for array in contender.inputs:
        array.reshape(-1).view(np.uint8).max()
    signal.setitimer(signal.ITIMER_REAL, deadline)
    cpu_start, start = time.process_time(), time.perf_counter()
    contender.solve()
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    signal.setitimer(signal.ITIMER_REAL, 0)
    return seconds, cpu_seconds


def patience(reference_seconds: float) -> float:
    """How long to wait for a contender that may hang."""
    return max(LEAST_PATIENCE, PATIENCE * reference_seconds)


def run_rounds(
    heat: Heat, contenders: list[Contender], announce: Callable[[int], None]
) -> list[Run]:
    gc.disable()
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    referee = Referee(heat)
    passes: list[list[tuple[float, float]]] = [[] for _ in contenders]
    for _ in range(ROUNDS):
        for index, contender in enumerate(contenders):
            if sum(seconds for seconds, _ in passes[index]) >= ENOUGH_SECONDS:
                continue
            deadline: float = FATAL_SECONDS
            if contender.may_hang:
                deadline = patience(passes[0][0][0]) if index else REFERENCE_PATIENCE
            announce(index)
            passes[index].append(time_pass(contender, deadline))
            referee.check(contender.name, contender.take_answers())
    runs = []
    for contender, times in zip(contenders, passes, strict=True):
        seconds, cpu_seconds = (
            median(clock) / len(heat.problems) - contender.overhead
            for clock in zip(*times, strict=True)
        )
        details = {"overhead": contender.overhead}
        runs.append(
            heat.record(contender.name, seconds, cpu_seconds, details, contender.iterations())
        )
    return runs


def race(heat: Heat, contenders: list[Contender]) -> list[Run]:
    """The first contender is the reference. If a peer is cut off, the rest start again."""
    running = multiprocessing.RawValue("i")

    def announce(index: int) -> None:
        running.value = index

    try:
        return in_child(lambda: run_rounds(heat, contenders, announce))
    except TimeoutError:
        late = contenders[running.value]
    others = [contender for contender in contenders if contender is not late]
    if not (late.may_hang and others[0].is_peer):
        raise TimeoutError(f"{late.name} hangs on {heat.instance}, seed {heat.seed}")
    return [*race(heat, others), heat.record(late.name, math.inf, math.inf, {})]
