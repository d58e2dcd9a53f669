"""Runs where OR-Tools is installed: `python -m bench.ortools_driver SECONDS FILE...`.

Prints a line of JSON for each file. With 0 seconds the search is the default one, which ends at a
local optimum; otherwise it is guided local search. The clock starts once the matrix is computed."""

import json
import sys
import time
from pathlib import Path

from ortools.constraint_solver import pywrapcp, routing_enums_pb2

from bench.tsplib import read_instance


def solve(matrix: list[list[int]], limit: float) -> tuple[list[int], int]:
    manager = pywrapcp.RoutingIndexManager(len(matrix), 1, 0)
    model = pywrapcp.RoutingModel(manager)
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(matrix))
    parameters = pywrapcp.DefaultRoutingSearchParameters()
    if limit:
        guided = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
        parameters.local_search_metaheuristic = guided
        parameters.time_limit.FromMilliseconds(round(1000 * limit))
    solution = model.SolveWithParameters(parameters)
    tour, index = [], model.Start(0)
    while not model.IsEnd(index):
        tour.append(manager.IndexToNode(index))
        index = solution.Value(model.NextVar(index))
    return tour, solution.ObjectiveValue()


def main(limit: str, *files: str) -> None:
    for file in files:
        instance = read_instance(Path(file))
        stops = range(instance.size)
        matrix = [[instance.cost(row, column) for column in stops] for row in stops]
        start = time.perf_counter()
        tour, cost = solve(matrix, float(limit))
        print(json.dumps({"seconds": time.perf_counter() - start, "tour": tour, "cost": cost}))


if __name__ == "__main__":
    main(*sys.argv[1:])
