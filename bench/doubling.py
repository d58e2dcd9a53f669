"""An asymmetric problem as a symmetric one with twice the stops (Jonker and Volgenant)."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class Doubling:
    """Stop i is entered at node i and left from node size + i, and the edge between is free."""

    matrix: list[list[int]]

    @cached_property
    def surcharge(self) -> int:
        """On every leg. It exceeds one tour's cost, so that skipping a free edge never pays.

        That tour is nearest neighbour's, because larger numbers would be harder on an LP solver."""
        here, cost, unvisited = 0, 0, set(range(1, len(self.matrix)))
        while unvisited:
            leg, here = min((self.matrix[here][stop], stop) for stop in unvisited)
            cost += leg
            unvisited.remove(here)
        return cost + self.matrix[here][0] + 1

    def cost(self, first: int, second: int) -> int:
        size = len(self.matrix)
        destination, origin = min(first, second), max(first, second) - size
        if origin < 0 or destination >= size:  # Two entrances, or two exits.
            return 2 * self.surcharge
        return 0 if origin == destination else self.matrix[origin][destination] + self.surcharge

    def write(self, path: Path) -> None:
        nodes = 2 * len(self.matrix)
        rows = "\n".join(
            " ".join(str(self.cost(row, column)) for column in range(row + 1, nodes))
            for row in range(nodes - 1)
        )
        path.write_text(
            f"NAME : {path.stem}\nTYPE : TSP\nDIMENSION : {nodes}\nEDGE_WEIGHT_TYPE : EXPLICIT\n"
            f"EDGE_WEIGHT_FORMAT : UPPER_ROW\nEDGE_WEIGHT_SECTION\n{rows}\nEOF\n"
        )

    def undo(self, tour: list[int], cost: float) -> tuple[list[int], float]:
        """The asymmetric tour and its cost."""
        size = len(self.matrix)
        stops = [node for node in tour if node < size]
        forwards = tour[(tour.index(0) + 1) % len(tour)] == size
        return stops if forwards else stops[::-1], cost - size * self.surcharge
