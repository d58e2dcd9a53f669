"""Hulls and triangulations, against SciPy."""

import json
import pickle

import numpy as np
import pytest
from scipy import spatial

import wayfare


def test_hulls_are_scipys_and_mostly_predicted(random):
    correct = 0
    for _ in range(50):
        points = 1000 * random.random((10, 2)) - 7
        found, hull = wayfare.predict("hull", points), spatial.ConvexHull(points)
        assert found.exact.tolist() == np.roll(hull.vertices, -hull.vertices.argmin()).tolist()
        assert found.correct == (set(found.predicted) == set(hull.vertices) and found.coverage == 1)
        correct += found.correct
    assert correct >= 40


def test_triangulations_are_scipys_and_mostly_predicted(random):
    correct = 0
    for _ in range(50):
        points = random.random((5, 2))
        found = wayfare.predict("delaunay", points, beam=4)
        wanted = {frozenset(triangle) for triangle in spatial.Delaunay(points).simplices}
        spelled = set(map(frozenset, found.predicted))
        assert set(map(frozenset, found.exact)) == wanted
        assert found.coverage == len(spelled & wanted) / len(wanted)
        assert found.correct == (spelled == wanted)
        correct += found.correct
    assert correct >= 35


@pytest.mark.parametrize("task", ["hull", "delaunay"])
def test_a_prediction_pickles_and_draws(random, tmp_path, task):
    found = pickle.loads(pickle.dumps(wayfare.predict(task, latlon=50 + random.random((8, 2)))))
    found.write(tmp_path / "figure.json")
    written = json.loads((tmp_path / "figure.json").read_text())
    assert np.array_equal(np.array(written["exact"], int) - 1, found.exact)
    assert found._repr_svg_().startswith("<svg") and task in repr(found)
    left, right = found.plot()
    assert len(right.patches) == len(np.atleast_2d(found.exact)) and left.get_title() == "predicted"


def test_refusals(random):
    with pytest.raises(ValueError, match=r"hull\|delaunay"):
        wayfare.predict("voronoi", random.random((5, 2)))
    with pytest.raises(ValueError, match="trained for tsp"):
        wayfare.predict("hull", random.random((5, 2)), model="shipped:actor")


def test_the_shipped_actor_is_good_and_has_a_memory():
    problem, model = wayfare.generate_tsp(30, seed=1), wayfare.Model.shipped("actor")
    assert model.facts.variant == "actor"
    best = wayfare.solve(problem).cost
    for search in "greedy", "memento", "active":
        plan = wayfare.solve(problem, method="policy", model=model, search=search, attempts=5)
        assert plan.cost < 1.03 * best
