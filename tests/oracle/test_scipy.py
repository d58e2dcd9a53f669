"""The command's matchings cost what SciPy's do, and `check` accepts their duals as proof."""

import itertools
import json
import math
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from tests.cli.conftest import Command

ROUND = int(os.environ.get("WAYFARE_TEST_ROUND", 0))

Shape = tuple[int, int]
Family = Callable[[np.random.Generator, Shape], np.ndarray]


def distances(random: np.random.Generator, shape: Shape, dimensions: int) -> np.ndarray:
    rows, columns = (random.random((count, dimensions)) for count in shape)
    return np.linalg.norm(rows[:, None] - columns[None], axis=2)


def with_closed_pairs(random: np.random.Generator, shape: Shape, cost: float) -> np.ndarray:
    """Nine pairs in ten have this cost, so small problems often cannot avoid it."""
    return np.where(random.random(shape) < 0.9, cost, random.random(shape))


def with_spared_diagonal(random: np.random.Generator, shape: Shape, cost: float) -> np.ndarray:
    return np.where(np.eye(*shape), 2.0, with_closed_pairs(random, shape, cost))


FAMILIES: dict[str, Family] = {
    "uniform": lambda random, shape: random.random(shape),
    "ties": lambda random, shape: random.integers(0, 3, shape),
    "constant": lambda random, shape: np.full(shape, 4.2),
    "sums": lambda random, shape: np.indices(shape).sum(axis=0) / 10,
    "products": lambda random, shape: (np.indices(shape) + 1).prod(axis=0),
    "collinear": lambda random, shape: distances(random, shape, 1),
    "euclidean": lambda random, shape: distances(random, shape, 2),
    "negative": lambda random, shape: random.normal(-20, 50, shape),
    "tiny": lambda random, shape: 1e-300 * random.random(shape),
    "huge": lambda random, shape: 1e300 * random.random(shape),
    "mixed": lambda random, shape: 10 ** random.uniform(-300, 300, shape),
    "forbidden": lambda random, shape: with_closed_pairs(random, shape, math.inf),
    "1e15": lambda random, shape: with_closed_pairs(random, shape, 1e15),
    "largest": lambda random, shape: with_spared_diagonal(random, shape, np.finfo(float).max),
}
SHAPES = [(6, 6), (20, 33), (41, 17), (150, 150)]


def write_costs(path: Path, costs: np.ndarray, sparse: bool) -> None:
    if sparse:
        pairs = [f"r{i},c{j},{cost!r}" for (i, j), cost in np.ndenumerate(costs.astype(object))]
        lines = ["row,col,cost", *pairs]
    else:
        lines = [",".join(map(repr, row)) for row in costs.tolist()]
    path.write_text("\n".join(lines) + "\n")


def scipy_terms(costs: np.ndarray, threshold: float | None) -> np.ndarray | None:
    """The costs that SciPy chooses, with the threshold for each unmatched row."""
    if threshold is not None:
        costs = np.hstack([costs, np.full((len(costs), len(costs)), threshold)])
    try:
        return costs[linear_sum_assignment(costs)]
    except ValueError:
        return None


def compare(
    wayfare: Command,
    costs: np.ndarray,
    *options: object,
    sparse: bool = False,
    sign: int = 1,
    threshold: float | None = None,
) -> None:
    """Minimises `costs`, or with a sign of -1 maximises their negation."""
    write_costs(wayfare.folder / "costs.csv", sign * costs, sparse)
    if sign < 0:
        options += ("--maximize",)
    if threshold is not None:
        options += (f"--threshold={sign * threshold!r}",)
    best = scipy_terms(costs, threshold)
    done = wayfare.run("assign", "costs.csv", "--json", *options, status=3 if best is None else 0)
    if best is None:
        return
    answer = json.loads(done.stdout)
    # Ids count from 1 in a matrix, and are r0, c0 and so on in a list.
    pairs = [[int(id[1:]) if sparse else int(id) - 1 for id in pair] for pair in answer["pairs"]]
    chosen = [costs[row, column] for row, column in pairs]
    skipped = [] if threshold is None else [threshold] * (len(costs) - len(pairs))
    tolerance = 1e-11 * np.abs(best).max()
    assert abs(math.fsum([*chosen, *skipped, *-best])) <= tolerance
    assert abs(sign * answer["cost"] - math.fsum(chosen)) <= tolerance
    wayfare.write("answer.json", done.stdout)
    assert wayfare.check("costs.csv", "answer.json")["status"] == "optimal"


def draw(family: str, shape: Shape, seed: int = 0) -> np.ndarray:
    random = np.random.default_rng([ROUND, seed, *shape, *family.encode()])
    return FAMILIES[family](random, shape).astype(float)


@pytest.mark.parametrize("sparse", [False, True], ids=["matrix", "list"])
@pytest.mark.parametrize("family", FAMILIES)
def test_least_and_greatest_costs(tmp_path: Path, family: str, sparse: bool) -> None:
    for shape in SHAPES:
        for sign in (1, -1):
            compare(Command(tmp_path), draw(family, shape, sign + 1), sparse=sparse, sign=sign)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_threshold_is_a_spare_column_for_each_row(tmp_path: Path, family: str) -> None:
    for number, shape in enumerate(SHAPES):
        costs = draw(family, shape)
        threshold = float(np.quantile(costs, 1 / max(shape), method="lower"))
        threshold = threshold if math.isfinite(threshold) else 0.5
        sign = -1 if number % 2 else 1
        compare(Command(tmp_path), costs, sparse=number > 1, sign=sign, threshold=threshold)


@pytest.mark.parametrize("teacher", ["euclidean", "huge", "negative"])
def test_duals_learned_on_any_family_leave_the_answer_optimal(tmp_path: Path, teacher: str) -> None:
    wayfare = Command(tmp_path)
    shape = (120, 120)
    names = [f"past{seed}.csv" for seed in range(3)]
    for seed, name in enumerate(names):
        write_costs(tmp_path / name, draw(teacher, shape, seed), sparse=False)
    wayfare.run("learn", *names, "-o", "duals.json")
    ways = itertools.cycle(itertools.product(["auto", "hungarian"], ["reduce", "peel"]))
    for family, (method, repair) in zip(FAMILIES, ways, strict=False):
        options = ["--duals", "duals.json", "--method", method, "--repair", repair]
        compare(wayfare, draw(family, shape), *options)
