"""The memory that Wayfare and SciPy need beyond the matrix, for one family at growing sizes."""

from collections.abc import Iterator

from bench.assignment.families import make
from bench.assignment.library import Wayfare, builds
from bench.assignment.peak import weigh
from bench.assignment.peers import SciPy
from bench.assignment.race import Heat
from bench.assignment.request import Request
from bench.solver import Run


def measure(request: Request) -> Iterator[Run]:
    library = builds()[0]
    for size in request.sizes:
        for seed in request.affordable_seeds():
            problems = [make(request.case, size, seed)]
            heat = Heat(request.case, seed, problems)
            yield from weigh(heat, [SciPy(problems), Wayfare(library, problems)])
