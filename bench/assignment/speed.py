"""Cold solves of one family at growing sizes, against the peers."""

from collections.abc import Iterator

from bench.assignment import names
from bench.assignment.families import FAMILIES, batch
from bench.assignment.held_out import HELD_OUT
from bench.assignment.library import Wayfare, builds
from bench.assignment.peers import peers
from bench.assignment.race import Heat, race
from bench.assignment.request import Request
from bench.assignment.times import lap_is_hopeless
from bench.solver import Run


def measure(request: Request) -> Iterator[Run]:
    family, libraries = (FAMILIES | HELD_OUT)[request.case], builds()
    skip_lap = False
    for size in request.sizes:
        runs = []
        for seed in request.affordable_seeds():
            problems = batch(family, size, seed)
            rivals = [peer for peer in peers(problems) if not (skip_lap and peer.name == names.LAP)]
            own = [Wayfare(library, problems) for library in libraries]
            runs += race(Heat(request.case, seed, problems), [*rivals, *own])
        skip_lap = skip_lap or lap_is_hopeless(runs)
        yield from runs
