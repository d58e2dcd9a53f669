"""Minimum-weight perfect matching against LEMON's, on nearest-neighbour graphs."""

from statistics import median

from bench import report
from bench.data import Data
from bench.matching.graph import WrongMatchingError, matching_cost, neighbour_graph
from bench.matching.libraries import LEMON_DRIVER, Caller
from bench.solver import Run
from bench.suite import Results, Settings, Suite
from bench.wayfare import WAYFARE

LEMON = "LEMON"
NEIGHBOURS, GOAL = 10, 1
# Turns on each graph, by its size. Only short calls need repeating.
ROUNDS = {1000: 9, 10_000: 3, 100_000: 1}


class Matching(Suite):
    """A case is a size, and each seed is a graph. No cap applies."""

    name = "matching"
    default = Settings(seeds=3, cap=60)
    full = Settings(seeds=9, cap=60, full=True)
    library = ""
    product = "matching"

    def missing_peers(self) -> list[str]:
        return [] if LEMON_DRIVER.exists() else [LEMON]

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return [str(size) for size in ROUNDS]

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        """LEMON takes turns with Wayfare, so that both meet the same state of the machine."""
        seeds = range(1, settings.seeds + 1)
        return [run for seed in seeds for run in self.take_turns(data, int(case), seed)]

    def take_turns(self, data: Data, size: int, seed: int) -> list[Run]:
        graph = neighbour_graph(data.uniform(size, seed), NEIGHBOURS)
        caller = Caller(graph, size)
        calls = {WAYFARE.name: caller.wayfare}
        if not self.missing_peers():
            calls[LEMON] = caller.lemon
        runs = []
        for solver, call in [*calls.items()] * ROUNDS.get(size, 1):
            seconds, mates = call()
            cost = matching_cost(graph, mates)
            runs.append(Run.of_call(solver, f"uniform{size}", size, seed, seconds, cost))
        if len({run.cost for run in runs}) > 1:
            costs = [(run.solver, run.cost) for run in runs]
            raise WrongMatchingError(f"{size} points, seed {seed}: the costs differ: {costs}")
        return runs

    def tables(self, results: Results) -> str:
        rows = (row(runs) for runs in results.cases.values())
        table = report.table(["points", LEMON, "Wayfare", "lead", "goal"], rows)
        return f"{report.seeds_taken(results.settings.seeds)}\n\n{table}"


def row(runs: list[Run]) -> list[str]:
    peer_runs, own_runs = report.split_sides(runs)
    own = median(run.seconds for run in own_runs)
    peer_time = lead = report.ABSENT
    if peer_runs:
        peer = median(run.seconds for run in peer_runs)
        peer_time, lead = report.duration(peer), report.speedup(peer / own, GOAL)
    return [f"{runs[0].size:,}", peer_time, report.duration(own), lead, f"{GOAL}x"]
