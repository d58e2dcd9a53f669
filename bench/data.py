"""The instances: public files from the data folder, and seeded ones made on the spot."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

from bench.tsplib import Instance, read_instance, write_instance

SQUARE_SIDE = 1_000_000


def shuffled(instance: Instance, seed: int, path: Path) -> Instance:
    points = random.Random(seed).sample(instance.points, instance.size)
    return write_instance(path, instance.weight_type, points)


@dataclass(frozen=True)
class Data:
    folder: Path
    scratch: Path

    @property
    def tsplib(self) -> Path:
        return self.folder / "tsplib"

    def catalogue(self) -> dict[str, dict[str, str]]:
        with (self.tsplib / "optima.csv").open(newline="") as file:
            return {row["name"]: row for row in csv.DictReader(file)}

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
