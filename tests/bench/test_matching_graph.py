"""The graphs on which matchings are raced, and the verification of the answers."""

import math

import pytest

from bench.data import Data
from bench.matching.graph import WrongMatchingError, matching_cost, nearest

SQUARE = {(0, 1): 1, (1, 2): 2, (2, 3): 4, (0, 3): 8}


@pytest.mark.parametrize("name", ["uniform6", "uniform300", "clustered300"])
def test_neighbours_agree_with_sorting(name, tmp_path):
    points = Data(tmp_path, tmp_path).named(name, 1)[0].points
    for point, found in zip(points, nearest(points, 10), strict=True):
        distances = sorted(math.dist(point, other) for other in points)[1:11]
        assert [math.dist(point, points[other]) for other in found] == distances


def test_a_perfect_matching_is_priced():
    assert matching_cost(SQUARE, [3, 2, 1, 0]) == 10


@pytest.mark.parametrize("mates", [[2, 3, 0, 1], [1, 2, 3, 0], [1, 0, 2, 3], [1, 0, -1, -1]])
def test_any_other_is_refused(mates):
    with pytest.raises(WrongMatchingError):
        matching_cost(SQUARE, mates)
