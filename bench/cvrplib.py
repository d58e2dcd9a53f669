"""VRPLIB and Solomon files and the verification of vehicle plans, sharing no code with any solver.

A plan is written as one tour that passes the depot, stop 0, at the start of each route."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bench.tsplib import Instance, WrongTourError, read_instance, read_sections, squared_distance

# Lengths and times are counted in whole ticks, so that every comparison is exact.
TICKS_PER_UNIT = {"nearest": 1, "explicit": 1, "truncate1": 10}


@dataclass(frozen=True, kw_only=True)
class FleetInstance(Instance):
    rounding: str
    capacity: int
    vehicles: int | None
    demands: list[int]
    service_times: list[int]
    windows: list[tuple[int, int]]  # Empty where any time will do.

    @property
    def ticks(self) -> int:
        return TICKS_PER_UNIT[self.rounding]

    def cost(self, origin: int, destination: int) -> int:
        """In ticks. It is the travel time too."""
        if self.rounding == "truncate1":
            squared = squared_distance(self.points[origin], self.points[destination])
            return int(math.sqrt(squared * self.ticks**2))
        return super().cost(origin, destination)

    def verify(self, tour: Sequence[int], claimed_cost: float) -> None:
        if list(tour[:1]) != [0] or sorted(filter(None, tour)) != list(range(1, self.size)):
            raise WrongTourError(f"{self.path}: the plan does not serve every customer once")
        routes = split_routes(tour)
        if self.vehicles and len(routes) > self.vehicles:
            raise WrongTourError(f"{self.path}: {len(routes)} routes for {self.vehicles} vehicles")
        for route in routes:
            self.verify_route(route)
        cost = sum(self.cost(*leg) for route in routes for leg in pairwise(route)) / self.ticks
        if not math.isclose(cost, claimed_cost, rel_tol=1e-11):
            raise WrongTourError(f"{self.path}: the plan costs {cost}, not {claimed_cost}")

    def verify_route(self, route: list[int]) -> None:
        if (load := sum(self.demands[stop] for stop in route)) > self.capacity:
            raise WrongTourError(f"{self.path}: a load of {load} exceeds {self.capacity}")
        if not self.windows:
            return
        time = self.windows[0][0] * self.ticks
        for origin, stop in pairwise(route):
            earliest, latest = self.windows[stop]
            time = max(time + self.cost(origin, stop), earliest * self.ticks)
            if time > latest * self.ticks:
                raise WrongTourError(f"{self.path}: stop {stop} is reached after {latest}")
            time += self.service_times[stop] * self.ticks


def split_routes(tour: Sequence[int]) -> list[list[int]]:
    """Each route that serves somebody, with the depot at both ends."""
    starts = [place for place, stop in enumerate(tour) if stop == 0]
    return [
        [*tour[start:end], 0] for start, end in pairwise([*starts, len(tour)]) if end > start + 1
    ]


def join_routes(routes: Iterable[Iterable[int]]) -> list[int]:
    return [stop for customers in routes for stop in (0, *customers)]


def read_solution(path: Path) -> tuple[list[int], float]:
    """The plan in a `.sol` file, and the cost that it claims."""
    text = path.read_text()
    routes = (map(int, line.split()) for line in re.findall(r"(?m)^Route #\d+:(.*)", text))
    return join_routes(routes), float(text.rpartition("Cost")[2])


def is_solomon(path: Path) -> bool:
    return "CUST NO." in path.read_text(encoding="latin-1")


def read_solomon(path: Path, rounding: str) -> FleetInstance:
    lines = re.findall(r"(?m)^[ \t]*\d+[ \t][\d \t]+$", path.read_text())
    (vehicles, capacity), *rows = ([int(word) for word in line.split()] for line in lines)
    points: list[tuple[float, float]] = [(row[1], row[2]) for row in rows]
    return FleetInstance(
        *(path, len(rows), True, "EUC_2D", points, [], []),
        rounding=rounding,
        capacity=capacity,
        vehicles=vehicles,
        demands=[row[3] for row in rows],
        service_times=[row[6] for row in rows],
        windows=[(row[4], row[5]) for row in rows],
    )


def read_vrplib(path: Path, rounding: str) -> FleetInstance:
    header, sections = read_sections(path)
    if "DISTANCE" in header or sections.get("DEPOT_SECTION") != ["1", "-1"]:
        raise ValueError(f"{path}: only one depot, node 1, and no DISTANCE can be verified")
    stops = read_instance(path)
    times = [int(word) for word in sections.get("TIME_WINDOW_SECTION", [])]
    service_times = [int(word) for word in sections.get("SERVICE_TIME_SECTION", [])[1::2]]
    common_service_time = int(header.get("SERVICE_TIME", 0))
    return FleetInstance(
        **vars(stops),
        rounding=rounding,
        capacity=int(header["CAPACITY"]),
        vehicles=int(header["VEHICLES"]) if "VEHICLES" in header else None,
        demands=[int(word) for word in sections["DEMAND_SECTION"][1::2]],
        service_times=service_times or [0, *[common_service_time] * (stops.size - 1)],
        windows=list(zip(times[1::3], times[2::3], strict=True)),
    )


def read_fleet_instance(path: Path, rounding: str) -> FleetInstance:
    if rounding not in TICKS_PER_UNIT:
        raise ValueError(f"{path}: the rounding must be one of {', '.join(TICKS_PER_UNIT)}")
    return (read_solomon if is_solomon(path) else read_vrplib)(path, rounding)


def write_vrplib(
    path: Path, header: dict[str, int | None], sections: dict[str, Iterable[Iterable[float]]]
) -> None:
    """A planar instance, with its lines in the order that FILO2's reader insists on."""
    rows = {name: list(section) for name, section in sections.items()}
    lines = [f"NAME : {path.stem}", "COMMENT : benchmark", "TYPE : CVRP"]
    lines += [f"DIMENSION : {len(rows['DEMAND'])}", "EDGE_WEIGHT_TYPE : EUC_2D"]
    lines += [f"{key} : {value}" for key, value in header.items() if value is not None]
    for name, section in rows.items():
        lines.append(f"{name}_SECTION")
        lines += [" ".join(map(str, (node, *row))) for node, row in enumerate(section, 1)]
    path.write_text("\n".join([*lines, "DEPOT_SECTION", "1", "-1", "EOF\n"]))
