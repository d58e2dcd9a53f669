"""TSPLIB files and the verification of tours, sharing no code with any solver."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Point = tuple[float, float]


class WrongTourError(Exception):
    """A tour is infeasible, or does not cost what its solver said."""


def squared_distance(first: Point, second: Point) -> float:
    return (first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2


def radians(degrees_and_minutes: float) -> float:
    """The published optima need degrees cut toward zero, and this short value of pi."""
    degrees = math.trunc(degrees_and_minutes)
    return 3.141592 * (degrees + 5 * (degrees_and_minutes - degrees) / 3) / 180


def geographic_distance(first: Point, second: Point) -> int:
    across = math.cos(radians(first[1]) - radians(second[1]))
    apart = math.cos(radians(first[0]) - radians(second[0]))
    together = math.cos(radians(first[0]) + radians(second[0]))
    return int(6378.388 * math.acos(((1 + across) * apart - (1 - across) * together) / 2) + 1)


DISTANCES: dict[str, Callable[[Point, Point], int]] = {
    "EUC_2D": lambda first, second: int(math.sqrt(squared_distance(first, second)) + 0.5),
    "CEIL_2D": lambda first, second: math.ceil(math.sqrt(squared_distance(first, second))),
    "ATT": lambda first, second: math.ceil(math.sqrt(squared_distance(first, second) / 10)),
    "GEO": geographic_distance,
}

# The columns that a row of each matrix format lists, given the row and the size.
COLUMNS: dict[str, Callable[[int, int], range]] = {
    "FULL_MATRIX": lambda row, size: range(size),
    "UPPER_ROW": lambda row, size: range(row + 1, size),
    "UPPER_DIAG_ROW": lambda row, size: range(row, size),
    "LOWER_ROW": lambda row, size: range(row),
    "LOWER_DIAG_ROW": lambda row, size: range(row + 1),
}


@dataclass(frozen=True)
class Instance:
    """A problem, with its stops numbered from 0."""

    path: Path
    size: int
    symmetric: bool
    weight_type: str
    points: list[Point]
    matrix: list[list[int]]
    fixed_edges: list[tuple[int, int]]

    def cost(self, origin: int, destination: int) -> int:
        if self.weight_type == "EXPLICIT":
            return self.matrix[origin][destination]
        return DISTANCES[self.weight_type](self.points[origin], self.points[destination])

    def verify(self, tour: Sequence[int], claimed_cost: float) -> None:
        if sorted(tour) != list(range(self.size)):
            raise WrongTourError(f"{self.path}: the tour does not visit every stop once")
        following = dict(zip(tour, [*tour[1:], tour[0]], strict=True))
        for first, second in self.fixed_edges:
            if following[first] != second and not (self.symmetric and following[second] == first):
                raise WrongTourError(f"{self.path}: fixed edge {first + 1}-{second + 1} is missing")
        cost = sum(self.cost(*leg) for leg in following.items())
        if cost != claimed_cost:
            raise WrongTourError(f"{self.path}: the tour costs {cost}, not {claimed_cost}")


def read_matrix(words: list[str], layout: str, size: int) -> list[list[int]]:
    matrix = [[0] * size for _ in range(size)]
    cells = ((row, column) for row in range(size) for column in COLUMNS[layout](row, size))
    for (row, column), word in zip(cells, words, strict=True):
        matrix[row][column] = int(word)
        if layout != "FULL_MATRIX":
            matrix[column][row] = int(word)
    return matrix


def read_sections(path: Path) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The first word of each header line, and the words of each section."""
    head, *parts = re.split(r"(?m)^\s*([A-Z_]+_SECTION|EOF)\b", path.read_text(encoding="latin-1"))
    header = dict(re.findall(r"(?m)^(\w+)[ \t]*:[ \t]*(\S+)", head))
    return header, {name: text.split() for name, text in zip(parts[::2], parts[1::2], strict=True)}


def read_instance(path: Path) -> Instance:
    header, sections = read_sections(path)
    size = int(header["DIMENSION"])
    nodes = sections.get("NODE_COORD_SECTION", [])
    weights = sections.get("EDGE_WEIGHT_SECTION")
    ends = [int(word) - 1 for word in sections.get("FIXED_EDGES_SECTION", [])[:-1]]
    return Instance(
        path=path,
        size=size,
        symmetric=header["TYPE"] == "TSP",
        weight_type=header["EDGE_WEIGHT_TYPE"],
        points=list(zip(map(float, nodes[1::3]), map(float, nodes[2::3]), strict=True)),
        matrix=read_matrix(weights, header["EDGE_WEIGHT_FORMAT"], size) if weights else [],
        fixed_edges=list(zip(ends[::2], ends[1::2], strict=True)),
    )


def read_tour(path: Path) -> list[int]:
    words = read_sections(path)[1]["TOUR_SECTION"]
    return [int(word) - 1 for word in words[: words.index("-1")]]


def write_instance(path: Path, weight_type: str, points: Iterable[Point]) -> Instance:
    lines = [f"{number} {x:.15g} {y:.15g}\n" for number, (x, y) in enumerate(points, 1)]
    path.write_text(
        f"NAME : {path.stem}\nTYPE : TSP\nDIMENSION : {len(lines)}\n"
        f"EDGE_WEIGHT_TYPE : {weight_type}\nNODE_COORD_SECTION\n{''.join(lines)}EOF\n"
    )
    return read_instance(path)
