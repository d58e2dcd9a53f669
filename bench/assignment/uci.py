"""The instances of Dinitz et al. (2021): points from the clusters of two halves of a data set."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.cluster.vq import vq

from bench.assignment.families import distances
from bench.assignment.problem import Array, Problem

CLUSTERS, TRAINING, TESTS = 500, 20, 10
LLOYD_ROUNDS = 30


def spread_centres(points: Array, count: int, random: Generator) -> Array:
    """k-means++, which never draws a duplicate of a point that it has."""
    centres = [points[random.integers(len(points))]]
    squares = np.full(len(points), np.inf)
    while len(centres) < count:
        squares = np.minimum(squares, distances(centres[-1][None], points, metric="sqeuclidean")[0])
        centres.append(points[random.choice(len(points), p=squares / squares.sum())])
    return np.array(centres)


def cluster(points: Array, count: int, random: Generator) -> list[Array]:
    """k-means. It ends before any round that would empty a cluster."""
    labels = vq(points, spread_centres(points, count, random))[0]
    for _ in range(LLOYD_ROUNDS):
        sums = np.column_stack([np.bincount(labels, feature) for feature in points.T])
        moved = vq(points, sums / np.bincount(labels)[:, None])[0]
        if np.array_equal(moved, labels) or len(np.unique(moved)) < count:
            break
        labels = moved
    return [points[labels == label] for label in range(count)]


@cache
def matrices(path: Path, seed: int, clusters: int) -> list[Array]:
    random = np.random.default_rng(seed)
    points = random.permutation(np.loadtxt(path, delimiter=",", skiprows=1))
    first, second = (cluster(half, clusters, random) for half in np.array_split(points, 2))

    def sample(half: list[Array]) -> Array:
        return np.array([members[random.integers(len(members))] for members in half])

    return [distances(sample(first), sample(second)) for _ in range(TRAINING + TESTS)]


def instances(path: Path, seed: int, *, integers: bool, clusters: int = CLUSTERS) -> list[Problem]:
    """The training instances, and then the test instances."""
    drawn = matrices(path, seed, clusters)
    return [Problem(np.floor(costs) if integers else costs) for costs in drawn]
