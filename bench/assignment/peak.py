"""How far one solve raises the peak of a process that already holds the matrix."""

import ctypes
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench.assignment.child import in_child
from bench.assignment.contender import Contender
from bench.assignment.problem import Array
from bench.assignment.race import FATAL_SECONDS, Heat, Referee, time_pass
from bench.solver import Run

PR_SET_THP_DISABLE = 41
RESET_PEAK = "5"


def status_bytes(field: str) -> int:
    (kilobytes,) = re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kilobytes)


def start_watching() -> Callable[[], int]:
    """Returns a function for the growth of the peak. Pages of code do not count."""
    libc = ctypes.CDLL(None)
    libc.prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0)  # Huge pages would round up to 2 MB.
    libc.malloc_trim(0)  # Freed pages that are still held would be reused unseen.
    Path("/proc/self/clear_refs").write_text(RESET_PEAK)
    before = status_bytes("RssAnon") + status_bytes("RssShmem")
    return lambda: max(0, status_bytes("VmHWM") - status_bytes("RssFile") - before)


def solve_once(heat: Heat, contender: Contender) -> tuple[Run, Array]:
    growth = start_watching()
    seconds, cpu_seconds = time_pass(contender, FATAL_SECONDS)
    details = {"megabytes": growth() / 1e6, "matrix": heat.problems[0].costs.nbytes / 1e6}
    return heat.record(contender.name, seconds, cpu_seconds, details), contender.take_answers()


def weigh(heat: Heat, contenders: list[Contender]) -> Iterator[Run]:
    """The first contender is the reference."""
    referee = Referee(heat)
    for contender in contenders:
        run, answers = in_child(partial(solve_once, heat, contender))
        referee.check(contender.name, answers)
        yield run
