"""Every suite. A new one needs a line here and a marked region in docs/benchmarks.md."""

from bench.suite import Suite
from bench.suites.assignment import Dense, HeldOutFamilies, OtherFamilies, Sparse
from bench.suites.assignment_duals import Learned, Useless
from bench.suites.assignment_memory import Memory
from bench.suites.bounds import Bounds
from bench.suites.classics import Classics
from bench.suites.evaluation import Evaluation
from bench.suites.fleet import LargeFleet, OtherWindows, UniformFleet, Windows, XSet
from bench.suites.fleet_scale import FleetScale, FleetThreads
from bench.suites.large import Large
from bench.suites.matching import Matching
from bench.suites.mpi import Mpi
from bench.suites.no_options import NoOptions
from bench.suites.pointer_figures import PointerFigures
from bench.suites.pointer_speed import PointerSpeed
from bench.suites.pointer_tours import PointerTours
from bench.suites.policy_cost import PolicyCost
from bench.suites.policy_gaps import CVRP, TSP
from bench.suites.policy_large import CVRP500, TSP500
from bench.suites.policy_speed import PolicyGpu, PolicySpeed
from bench.suites.proofs import Proofs
from bench.suites.python import Python
from bench.suites.small import Small
from bench.suites.targets import HeldOut, Targets
from bench.suites.threads import Threads

# Those with the longest cases come first, so that cores working side by side finish together.
TOURS = (Large(), Targets(), HeldOut(), Small(), Threads(), NoOptions())
GUARANTEES = (Evaluation(), Proofs(), Bounds(), Classics(), Matching())
FLEETS = (
    XSet(),
    LargeFleet(),
    Windows(),
    OtherWindows(),
    UniformFleet(),
    FleetThreads(),
    FleetScale(),
)
# The Makefile knows these by their names, which begin with "assignment".
ASSIGNMENTS = (
    Dense(),
    OtherFamilies(),
    HeldOutFamilies(),
    Sparse(),
    Learned(),
    Useless(),
    Memory(),
)
POLICIES = (TSP, CVRP, TSP500, CVRP500, PolicyCost())
POINTERS = (PointerFigures(), PointerTours())

GROUPS: dict[str, tuple[Suite, ...]] = {
    "tours": TOURS,
    "guarantees": GUARANTEES,
    "fleets": FLEETS,
    "assignments": ASSIGNMENTS,
    "policies": POLICIES,
    "pointers": POINTERS,
}
SUITES = {
    suite.name: suite
    for group in (*GROUPS.values(), (Python(), PolicySpeed(), PolicyGpu(), PointerSpeed(), Mpi()))
    for suite in group
}
