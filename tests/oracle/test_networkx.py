"""The library's trees and matchings weigh what NetworkX's do."""

import ctypes
import itertools
import math
import os
import random
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import networkx as nx
import pytest

from tests.cli.conftest import ROOT, Command

ROUND = int(os.environ.get("WAYFARE_TEST_ROUND", 0))
OK, INFEASIBLE = 0, 2

Point = tuple[float, float]


class Link(ctypes.Structure):
    _fields_ = (("a", ctypes.c_int32), ("b", ctypes.c_int32), ("cost", ctypes.c_double))


@pytest.fixture(scope="module")
def library() -> ctypes.CDLL:
    build = ROOT / "build"
    subprocess.run(["cmake", "--build", build, "--target", "wayfare_shared"], check=True)
    return ctypes.CDLL(str(build / "libwayfare.so"))


COSTS: dict[str, Callable[[random.Random], float]] = {
    "decimal": lambda draw: draw.random(),
    "ties": lambda draw: draw.randrange(3),
    "negative": lambda draw: draw.randrange(-1000, 300),
    "many sizes": lambda draw: 10 ** draw.uniform(-6, 6),
}

PLACES: dict[str, Callable[[random.Random], Point]] = {
    "uniform": lambda draw: (draw.random(), draw.random()),
    "clusters": lambda draw: (
        draw.gauss(draw.randrange(3), 0.01),
        draw.gauss(draw.randrange(2), 0.01),
    ),
    "repeated": lambda draw: (draw.randrange(5), draw.randrange(4)),
    "line": lambda draw: (draw.random(), 0),
}


def weight_of(graph: nx.Graph, pairs: object) -> float:
    return graph.edge_subgraph(pairs).size("weight")


def least_matching(graph: nx.Graph) -> float:
    """Infinite where no matching is perfect."""
    pairs = nx.min_weight_matching(graph)
    return weight_of(graph, pairs) if 2 * len(pairs) == len(graph) else math.inf


def assert_least_matching(graph: nx.Graph, mates: list[int], cost: float) -> None:
    pairs = {(node, mate) for node, mate in enumerate(mates) if node < mate}
    assert nx.is_perfect_matching(graph, pairs)
    assert weight_of(graph, pairs) == pytest.approx(cost, rel=1e-12)
    assert cost == pytest.approx(least_matching(graph), rel=1e-9)


def assert_least_tree(graph: nx.Graph, links: list[Link]) -> None:
    tree = graph.edge_subgraph((link.a, link.b) for link in links)
    assert nx.is_tree(tree) and len(tree) == len(graph)
    least = sorted(cost for _, _, cost in nx.minimum_spanning_tree(graph).edges(data="weight"))
    assert [link.cost for link in links] == pytest.approx(least, rel=1e-12)


def complete_graph(points: list[Point]) -> nx.Graph:
    graph = nx.Graph()
    for a, b in itertools.combinations(range(len(points)), 2):
        graph.add_edge(a, b, weight=math.dist(points[a], points[b]))
    return graph


def sparse_graphs(family: str) -> Iterator[nx.Graph]:
    draw = random.Random(f"{family} {ROUND}")
    for count, degree in itertools.product((10, 40, 100), (3, 5, 7, 16)):
        graph = nx.gnm_random_graph(count, count * degree // 2, seed=draw)
        nx.set_edge_attributes(graph, {edge: COSTS[family](draw) for edge in graph.edges}, "weight")
        yield graph


@pytest.mark.parametrize("family", COSTS)
def test_lists_of_links(library: ctypes.CDLL, family: str) -> None:
    for graph in sparse_graphs(family):
        links = (Link * graph.size())(*graph.edges(data="weight"))
        given = links, ctypes.c_int64(len(links)), len(graph)

        tree = (Link * (len(graph) - 1))()
        status = library.wf_graph_spanning_tree(*given, tree, None)
        assert status == (OK if nx.is_connected(graph) else INFEASIBLE)
        if status == OK:
            assert_least_tree(graph, list(tree))

        mates, cost = (ctypes.c_int32 * len(graph))(), ctypes.c_double()
        status = library.wf_graph_perfect_matching(*given, mates, ctypes.byref(cost), None)
        if status == OK:
            assert_least_matching(graph, list(mates), cost.value)
        else:
            assert (status, least_matching(graph)) == (INFEASIBLE, math.inf)


@pytest.mark.parametrize("count", [24, 90])
@pytest.mark.parametrize("family", PLACES)
def test_points(library: ctypes.CDLL, family: str, count: int) -> None:
    draw = random.Random(f"{family} {count} {ROUND}")
    points = [PLACES[family](draw) for _ in range(count)]
    coordinates = (ctypes.c_double * (2 * count))(*itertools.chain(*points))
    problem = ctypes.c_void_p()
    tree, mates, cost = (Link * (count - 1))(), (ctypes.c_int32 * count)(), ctypes.c_double()
    assert library.wf_problem_from_points(coordinates, count, ctypes.byref(problem), None) == OK
    assert library.wf_spanning_tree(problem, tree, None) == OK
    assert library.wf_perfect_matching(problem, mates, ctypes.byref(cost), None) == OK
    library.wf_problem_free(problem)

    graph = complete_graph(points)
    assert_least_tree(graph, list(tree))
    assert_least_matching(graph, list(mates), cost.value)


@pytest.mark.parametrize("family", ["uniform", "clusters"])
def test_tours_are_no_longer_than_their_walks(tmp_path: Path, family: str) -> None:
    """Such points have one least tree, so NetworkX knows the walks that are cut short."""
    draw = random.Random(f"{family} {ROUND}")
    points = [PLACES[family](draw) for _ in range(100)]
    wayfare = Command(tmp_path)
    wayfare.write("points.csv", "x,y\n" + "".join(f"{x},{y}\n" for x, y in points))
    graph = complete_graph(points)
    tree = nx.minimum_spanning_tree(graph)
    weight = tree.size("weight")
    matching = least_matching(graph.subgraph(node for node, degree in tree.degree if degree % 2))

    for method, walk in ("double-tree", 2 * weight), ("christofides", weight + matching):
        answer = wayfare.answer("points.csv", "--method", method)
        assert weight < answer["bound"] <= answer["cost"] <= walk
