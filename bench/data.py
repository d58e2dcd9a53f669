"""The instances: public files from the data folder, and seeded ones made on the spot."""

import csv
import math
import random
from dataclasses import dataclass
from pathlib import Path

from bench.cvrplib import FleetInstance, read_fleet_instance, write_vrplib
from bench.tsplib import Instance, read_instance, write_instance

SQUARE_SIDE = 1_000_000
CLUSTER_SIZE = 100
# HGS refuses legs over 100,000, and prints six digits of a cost.
FLEET_SQUARE_SIDE = 10_000


def read_catalogue(path: Path) -> dict[str, dict[str, str]]:
    with path.open(newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def best_known(folder: Path) -> dict[str, dict[str, str]]:
    """The vehicle instances in a folder, smallest first."""
    rows = read_catalogue(folder / "best_known.csv")
    return dict(sorted(rows.items(), key=lambda item: int(item[1]["nodes"])))


def published_fleet(folder: Path, name: str) -> tuple[FleetInstance, float | None]:
    """A vehicle instance and its best known cost, if there is one."""
    row = best_known(folder)[name]
    path = folder / f"{name}.vrp"
    path = path if path.exists() else folder / f"{name}.txt"
    return read_fleet_instance(path, row["rounding"]), float(row["best_known"] or 0) or None


def shuffled(instance: Instance, seed: int, path: Path) -> Instance:
    points = random.Random(seed).sample(instance.points, instance.size)
    return write_instance(path, instance.weight_type, points)


@dataclass(frozen=True)
class Data:
    folder: Path
    scratch: Path
    windows: Path | None = None  # Further instances with time windows.
    results: Path = Path("build/bench")  # Where finished work is kept.

    @property
    def tsplib(self) -> Path:
        return self.folder / "tsplib"

    @property
    def cvrplib(self) -> Path:
        return self.folder / "cvrplib"

    def catalogue(self) -> dict[str, dict[str, str]]:
        return read_catalogue(self.tsplib / "optima.csv")

    def sizes(self) -> dict[str, int]:
        return {name: int(row["nodes"]) for name, row in self.catalogue().items()}

    def published(self, name: str) -> tuple[Instance, int]:
        """A TSPLIB instance and the cost of its best closed tour."""
        row = self.catalogue()[name]
        instance = read_instance(self.tsplib / f"{name}.{row['type'].lower()}")
        if name == "pr2392":  # The file lists its stops in the optimal order.
            instance = shuffled(instance, 1, self.scratch / "pr2392.tsp")
        # The published figure for linhp318 is a path, which leaves out the fixed edge.
        fixed_cost = sum(instance.cost(*edge) for edge in instance.fixed_edges)
        return instance, int(row["optimum"]) + fixed_cost

    def uniform(self, size: int, seed: int) -> Instance:
        draw = random.Random(seed).randrange
        points = ((draw(SQUARE_SIDE), draw(SQUARE_SIDE)) for _ in range(size))
        return write_instance(self.scratch / f"uniform{size}.tsp", "EUC_2D", points)

    def clustered(self, size: int, seed: int) -> Instance:
        """Normal clouds around uniform centres, each far smaller than the space between them."""
        draws, spread = random.Random(seed), SQUARE_SIDE / math.sqrt(size)
        centres = self.uniform(math.ceil(size / CLUSTER_SIZE), seed).points
        points = (
            (round(draws.gauss(x, spread)), round(draws.gauss(y, spread)))
            for x, y in draws.choices(centres, k=size)
        )
        return write_instance(self.scratch / f"clustered{size}.tsp", "EUC_2D", points)

    def named(self, name: str, seed: int) -> tuple[Instance, int | None]:
        """One such as uniform100 or clustered100, or else a TSPLIB instance with its optimum."""
        for layout, generate in ("uniform", self.uniform), ("clustered", self.clustered):
            if name.startswith(layout):
                return generate(int(name.removeprefix(layout)), seed), None
        return self.published(name)

    def uniform_fleet(self, customers: int, capacity: int, seed: int) -> FleetInstance:
        """The depot is drawn like any point, and demands are 1 to 9."""
        draw = random.Random(seed).randrange
        points = [(draw(FLEET_SQUARE_SIDE), draw(FLEET_SQUARE_SIDE)) for _ in range(customers + 1)]
        demands = [0, *(draw(1, 10) for _ in range(customers))]
        path = self.scratch / f"uniform{customers}-{seed}.vrp"
        write_vrplib(path, {"CAPACITY": capacity}, {"NODE_COORD": points, "DEMAND": zip(demands)})
        return read_fleet_instance(path, "nearest")
