"""Seeded cost matrices. The size of a rectangular one is its longer side."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from bench.assignment.problem import FORBIDDING, Array, Problem, SparseProblem

Family = Callable[[Generator, int], Problem]
PAIRS_PER_ROW = 20
BATCH_CELLS, LARGEST_BATCH = 500_000, 1000


def distances(first: Array, second: Array, *, metric: str = "euclidean") -> Array:
    return np.asarray(cdist(first, second, metric))


def numbers(size: int) -> Array:
    return np.arange(1.0, size + 1)


def quarter(size: int) -> int:
    return max(1, size // 4)


def cube(dimensions: int, metric: str = "euclidean") -> Family:
    return lambda random, size: Problem(
        distances(*random.random((2, size, dimensions)), metric=metric)
    )


def whole_numbers(low: int, high: int, kind: type = np.float64) -> Family:
    return lambda random, size: Problem(random.integers(low, high + 1, (size, size)).astype(kind))


def slanted_line(random: Generator, size: int) -> Problem:
    """Rounding leaves near ties where points on an axis give exact ones."""
    return Problem(distances(*random.random((2, size, 1)) * [0.6, 0.8]))


def manhattan_grid(random: Generator, size: int) -> Problem:
    return Problem(distances(*random.integers(0, 30, (2, size, 2)), metric="cityblock"))


def shifted(random: Generator, size: int) -> Problem:
    first, second = random.random((2, size, 2))
    return Problem(distances(first, second + np.array([0.5, 0])))


def clustered(random: Generator, size: int) -> Problem:
    centres = random.random((10, 2))[random.integers(0, 10, (2, size))]
    return Problem(distances(*random.normal(centres, 0.02)))


def cosine(random: Generator, size: int) -> Problem:
    return Problem(
        1 - distances(*random.normal(size=(2, size, 128)), metric="cosine"), maximize=True
    )


def tracking(random: Generator, size: int) -> Problem:
    """One less the overlap over the union, for boxes that moved a little; a tenth are new."""
    side = size**-0.5
    tracks = random.random((size, 2))
    detections = random.normal(tracks, side / 4)
    detections[: size // 10] = random.random((size // 10, 2))
    offsets = np.abs(tracks[:, None] - random.permutation(detections)) / side
    overlap = np.maximum(1 - offsets, 0).prod(axis=2)
    return Problem(1 - overlap / (2 - overlap))


def offsets_and_noise(random: Generator, size: int) -> Problem:
    return Problem(np.add.outer(*10 * random.random((2, size))) + random.random((size, size)))


def with_forbidden(random: Generator, costs: Array, share: float, mark: float) -> Problem:
    """Spares one full matching, so that there is an answer."""
    forbidden = random.random(costs.shape) < share
    forbidden[np.arange(len(costs)), random.permutation(len(costs))] = False
    return Problem(np.where(forbidden, mark, costs))


def nearly_square(random: Generator, size: int) -> Problem:
    return Problem(distances(random.random((size * 19 // 20, 2)), random.random((size, 2))))


def with_threshold(random: Generator, size: int) -> Problem:
    """About a dozen columns are within each row's reach."""
    return Problem(cube(2)(random, size).costs, threshold=2 * size**-0.5)


def lateness(random: Generator, size: int) -> Problem:
    """Weighted jobs in time slots, which cost nothing until they are due."""
    weights, due = random.integers(1, 11, (size, 1)), random.uniform(0, 0.8 * size, (size, 1))
    return Problem(weights * np.maximum(numbers(size) - due, 0))


def contingency(random: Generator, size: int) -> Problem:
    """The counts that two clusterings share, with clusters of very different sizes."""
    expected = np.outer(*random.pareto(2, (2, size))) / 5
    expected[np.arange(size), random.permutation(size)] += random.exponential(5, size)
    return Problem(random.poisson(expected).astype(np.float64), maximize=True)


NAMED: dict[str, Family] = {
    "uniform": lambda random, size: Problem(random.random((size, size))),
    "product": lambda random, size: Problem(np.outer(numbers(size), numbers(size))),
    "euclidean": cube(2),
    "wide": lambda random, size: Problem(random.random((quarter(size), size))),
    "tall": lambda random, size: Problem(random.random((size, quarter(size)))),
    "integers": whole_numbers(1, 100),
}

OTHERS: dict[str, Family] = {
    "collinear": cube(1),
    "collinear-slanted": slanted_line,
    "squared-euclidean": cube(2, "sqeuclidean"),
    "manhattan-grid": manhattan_grid,
    "shifted": shifted,
    "clustered": clustered,
    "euclidean-64d": cube(64),
    "cosine": cosine,
    "tracking": tracking,
    "zero-one": whole_numbers(0, 1),
    "constant": whole_numbers(1, 1),
    "sum": lambda random, size: Problem(np.add.outer(numbers(size), numbers(size))),
    "shuffled-product": lambda random, size: Problem(
        np.outer(random.permutation(numbers(size)), random.permutation(numbers(size)))
    ),
    "low-rank": lambda random, size: Problem(random.random((size, 3)) @ random.random((3, size))),
    "offsets": offsets_and_noise,
    "exponential": lambda random, size: Problem(random.exponential(size=(size, size))),
    "normal": lambda random, size: Problem(random.normal(size=(size, size))),
    "log-uniform": lambda random, size: Problem(10 ** random.uniform(-6, 6, (size, size))),
    "large-integers": whole_numbers(1, 10**9),
    "half-infinite": lambda random, size: with_forbidden(
        random, random.random((size, size)), 0.5, np.inf
    ),
    "forbidden-1e15": lambda random, size: with_forbidden(
        random, cube(2)(random, size).costs, 0.9, FORBIDDING
    ),
    "nearly-square": nearly_square,
    "threshold": with_threshold,
    "lateness": lateness,
    "contingency": contingency,
    "float32": lambda random, size: Problem(random.random((size, size), dtype=np.float32)),
    "int64": whole_numbers(1, 1000, np.int64),
}


def including(columns: Array, matching: Array) -> Array:
    """Puts a full matching among each row's columns, in place of the last."""
    absent = (columns != matching[:, None]).all(axis=1)
    columns[absent, -1] = matching[absent]
    return np.sort(columns, axis=1).astype(np.int32)


def scattered(draw_costs: Callable[[Generator, tuple[int, ...]], Array]) -> Family:
    def family(random: Generator, size: int) -> Problem:
        drawn = [random.choice(size, PAIRS_PER_ROW, replace=False) for _ in range(size)]
        columns = including(np.array(drawn), random.permutation(size))
        return SparseProblem(draw_costs(random, columns.shape), columns=columns)

    return family


def strip_order(points: Array) -> Array:
    """From left to right in strips of equal numbers, and upwards within each."""
    strips = points[:, 0].argsort().argsort() // round(len(points) ** 0.5)
    return np.lexsort((points[:, 1], strips))


def nearest_neighbours(random: Generator, size: int) -> Problem:
    """Neighbours alone seldom hold a full matching, so each row also gets a fairly near partner."""
    first, second = random.random((2, size, 2))
    partners = strip_order(second)[strip_order(first).argsort()]
    columns = including(KDTree(second).query(first, PAIRS_PER_ROW)[1], partners)
    return SparseProblem(np.linalg.norm(first[:, None] - second[columns], axis=2), columns=columns)


SPARSE: dict[str, Family] = {
    "sparse-floats": scattered(lambda random, shape: random.random(shape)),
    "sparse-integers": scattered(lambda random, shape: random.integers(1, 101, shape) * 1.0),
    "sparse-geometric": nearest_neighbours,
}

FAMILIES = NAMED | OTHERS | SPARSE


def make(name: str, size: int, seed: int) -> Problem:
    return FAMILIES[name](np.random.default_rng(seed), size)


def batch(family: Family, size: int, seed: int) -> list[Problem]:
    """Many where they are small, so that the processor cannot learn the branches of one."""
    random = np.random.default_rng(seed)
    count = min(max(1, BATCH_CELLS // size**2), LARGEST_BATCH)
    return [family(random, size) for _ in range(count)]
