"""Runs under PyVRP's own interpreter: `pyvrp_driver.py FILE ROUNDING SECONDS SEED OUTPUT`.

The clock starts once PyVRP is imported and the file is read."""

import json
import sys
import time
from pathlib import Path

import pyvrp

INFEASIBLE = 2**63 - 1


def main(file: str, rounding: str, seconds: str, seed: str, output: str) -> None:
    round_func, scale = ("dimacs", 10) if rounding == "truncate1" else ("round", 1)
    problem = pyvrp.read(file, round_func)
    trace: list[tuple[float, int]] = []
    limit = float(seconds)
    start = time.perf_counter()

    def stop(best_cost: int) -> bool:
        elapsed = time.perf_counter() - start
        if best_cost < (trace[-1][1] if trace else INFEASIBLE):
            trace.append((elapsed, best_cost))
        return elapsed > limit

    best = pyvrp.solve(problem, stop, seed=int(seed), collect_stats=False).best
    routes = [[visit.idx + 1 for visit in route if visit.is_client()] for route in best.routes()]
    costs = [(elapsed, cost / scale) for elapsed, cost in trace]
    Path(output).write_text(json.dumps({"trace": costs, "routes": routes}))


if __name__ == "__main__":
    main(*sys.argv[1:])
