"""Nearest-neighbour graphs, and the verification of their perfect matchings."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, product

from bench.tsplib import Instance, Point

Graph = dict[tuple[int, int], int]  # The cost of each edge, whose smaller node comes first.


class WrongMatchingError(Exception):
    """A matching is not perfect, or is not the cheapest."""


def nearest(points: list[Point], wanted: int) -> Iterator[list[int]]:
    """Each point's nearest others, from a grid. They must not all coincide."""
    width = max(max(axis) - min(axis) for axis in zip(*points, strict=True))
    side = width * math.sqrt(wanted / 2 / len(points))
    cells = defaultdict(list)
    for node, (x, y) in enumerate(points):
        cells[x // side, y // side].append(node)
    for node, (x, y) in enumerate(points):
        distance = partial(math.dist, (x, y))
        for reach in count(1):
            steps = product(range(-reach, reach + 1), repeat=2)
            block = (cells.get((x // side + across, y // side + up), ()) for across, up in steps)
            others = (other for cell in block for other in cell if other != node)
            found = sorted((distance(points[other]), other) for other in others)[:wanted]
            # Every point that is this near lies within the block.
            if len(found) == min(wanted, len(points) - 1) and found[-1][0] <= reach * side:
                yield [other for _, other in found]
                break


def neighbour_graph(instance: Instance, neighbours: int) -> Graph:
    lists = enumerate(nearest(instance.points, neighbours))
    edges = ((min(node, other), max(node, other)) for node, others in lists for other in others)
    return {edge: instance.cost(*edge) for edge in dict.fromkeys(edges)}


def matching_cost(graph: Graph, mates: Sequence[int]) -> int:
    for node, mate in enumerate(mates):
        if (min(node, mate), max(node, mate)) not in graph or mates[mate] != node:
            raise WrongMatchingError(f"node {node} is not paired with {mate} by an edge")
    return sum(graph[node, mate] for node, mate in enumerate(mates) if node < mate)
