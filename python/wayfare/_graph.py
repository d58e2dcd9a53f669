"""Spanning trees and perfect matchings."""

from __future__ import annotations

from typing import Any, NamedTuple, Unpack

import numpy as np

from . import _arrays, _core
from ._options import ProblemOptions
from ._problem import as_problem

_MOST_NODES = 2**31 - 1


class Edges(NamedTuple):
    """Pairs of indices, of shape (k, 2), and their total cost."""

    pairs: _arrays.Indices
    cost: float


def _graph(points: Any, edges: Any, nodes: int | None, options: ProblemOptions) -> tuple[Any, ...]:
    if edges is None:
        return (as_problem(points, options)._handle,)
    if points is not None or options:
        raise ValueError("give stops or edges=, not both")
    if _arrays.is_sparse(edges):
        links = _arrays.sparse_pairs(edges, "edges")
        return links[links["row"] != links["col"]], max(edges.shape) if nodes is None else nodes
    table = _arrays.floats(edges, "edges")
    if table.size and table.shape[1:] != (3,):
        raise ValueError(f"edges must be rows of (from, to, cost), not of shape {table.shape}")
    table = table.reshape(-1, 3)
    ends = _arrays.indices(table[:, :2], "edges", _MOST_NODES if nodes is None else nodes)
    count = int(ends.max(initial=-1)) + 1 if nodes is None else nodes
    return _arrays.pairs_of(ends[:, 0], ends[:, 1], table[:, 2]), count


def spanning_tree(
    points: Any = None,
    *,
    edges: Any = None,
    nodes: int | None = None,
    **options: Unpack[ProblemOptions],
) -> Edges:
    """A minimum spanning tree, cheapest edge first, of stops given as for `solve`.

    Or of any undirected graph: `edges` is rows of (from, to, cost), or a scipy.sparse matrix.
    """
    tree = np.frombuffer(_core.spanning_tree(*_graph(points, edges, nodes, options)), _arrays.PAIR)
    pairs = np.column_stack([tree["row"], tree["col"]]).astype(np.intp)
    return Edges(pairs, float(tree["cost"].sum()))


def perfect_matching(
    points: Any = None,
    *,
    edges: Any = None,
    nodes: int | None = None,
    **options: Unpack[ProblemOptions],
) -> Edges:
    """Pairs up all the stops or nodes at the least cost. The arguments are `spanning_tree`'s."""
    data, cost = _core.perfect_matching(*_graph(points, edges, nodes, options))
    mates = _arrays.unpack_indices(data)
    lower = np.flatnonzero(mates > np.arange(len(mates)))
    return Edges(np.column_stack([lower, mates[lower]]), cost)
