"""Trees, matchings, the annealer and comparisons."""

import json
import pickle

import networkx
import numpy as np
import pytest
import scipy.sparse
from scipy.spatial.distance import cdist

import wayfare


def test_trees_and_matchings_cost_what_networkx_finds(random):
    points = random.random((20, 2))
    matrix = cdist(points, points)
    graph = networkx.from_numpy_array(matrix)
    tree = networkx.minimum_spanning_tree(graph).size("weight")
    matching = sum(matrix[pair] for pair in networkx.min_weight_matching(graph))
    edges = list(graph.edges(data="weight")), scipy.sparse.csr_array(matrix)
    for given in {"points": points}, {"matrix": matrix}, {"edges": edges[0]}, {"edges": edges[1]}:
        for function, least in (wayfare.spanning_tree, tree), (wayfare.perfect_matching, matching):
            pairs, cost = function(**given)
            assert cost == pytest.approx(least) == matrix[*pairs.T].sum()
            assert set(pairs.flat) == set(range(20))


@pytest.mark.parametrize("function", [wayfare.spanning_tree, wayfare.perfect_matching])
def test_a_graph_without_an_answer(function):
    with pytest.raises(wayfare.Infeasible):
        function(edges=[(0, 1, 1.5)], nodes=4)


def test_the_annealer_follows_its_stops(random):
    points = random.random((30, 2))
    annealer = wayfare.Annealer(points, temperature=0.1, cooling=0.5, mutation="reverse")
    assert annealer.step(2).temperature == pytest.approx(0.025)
    annealer.set(hold=True, flips=7)
    assert annealer.step(3)[-5:] == (pytest.approx(0.025), 0.5, 7, "reverse", True)
    annealer.add_stop((2, 2))
    annealer.move_stop(1, np.zeros(2))
    annealer.remove_stop(0)
    annealer.shuffle()
    annealer.reheat()
    state, points = annealer.step(50), [(0, 0), *points[2:], (2, 2)]
    assert wayfare.check(points, annealer.tour).cost == pytest.approx(state.cost)
    assert wayfare.check(points, annealer.best_tour).cost == pytest.approx(state.best_cost)
    with pytest.raises(ValueError, match="30"):
        annealer.remove_stop(30)
    assert wayfare.Annealer().step().stops == 0


def test_evaluate_scores_names_keywords_and_functions():
    methods = {"exact": "exact", "quick": {"method": "greedy"}, "rows": lambda p: range(len(p))}
    evaluation = pickle.loads(pickle.dumps(wayfare.evaluate(methods, count=6, stops=12, seed=3)))
    problems = [wayfare.generate_tsp(12, seed=3 + i) for i in range(6)]
    best = np.array([wayfare.solve(problem).cost for problem in problems])
    rows = np.array([wayfare.check(problem, range(12)).cost for problem in problems])
    assert evaluation.references == pytest.approx(best) and evaluation.proven == 6
    assert evaluation.scores["rows"].outcomes["cost"] == pytest.approx(rows)
    assert evaluation.scores["rows"].gap.mean == pytest.approx((rows / best - 1).mean())
    assert "quick" in repr(evaluation) and "<svg" in evaluation.svg and json.loads(evaluation.json)
    assert wayfare.evaluate(["auto"], problems).references == pytest.approx(best)
    assert wayfare.evaluate(["greedy"], "cvrp", count=2, stops=20).scores["greedy"].solved == 2


def test_a_methods_exception_propagates():
    with pytest.raises(ZeroDivisionError):
        wayfare.evaluate({"broken": lambda _: 1 / 0}, count=4, stops=5)
