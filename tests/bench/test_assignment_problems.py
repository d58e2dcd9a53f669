"""The matrices of the assignment benchmark, and the check that answers are held to."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from bench.assignment import uci
from bench.assignment.families import FAMILIES, SPARSE, batch, make
from bench.assignment.held_out import HELD_OUT
from bench.assignment.problem import Problem, SparseProblem, WrongAnswerError


@pytest.mark.parametrize("name", FAMILIES | HELD_OUT)
def test_a_family_is_seeded_and_has_a_full_matching(name):
    size = 300 if name in SPARSE else 10
    family = (FAMILIES | HELD_OUT)[name]
    problem, again = (family(np.random.default_rng(1), size) for _ in range(2))
    assert np.array_equal(problem.costs, again.costs)
    assert max(problem.shape) == size
    every_pair = np.indices(problem.shape).reshape(2, -1)
    costs = problem.costs_at(*every_pair).reshape(problem.shape)
    assert costs[linear_sum_assignment(costs)].max() < 1e15


@pytest.mark.parametrize("name", SPARSE)
def test_sparse_columns_ascend_without_repeats(name):
    assert (np.diff(make(name, 300, 1).columns) > 0).all()


def test_small_problems_come_in_batches_that_differ():
    problems = batch(FAMILIES["uniform"], 10, 1)
    assert len({problem.costs.tobytes() for problem in problems}) == 1000
    assert len(batch(FAMILIES["wide"], 1000, 1)) == 1


def test_no_cluster_is_empty_among_duplicates():
    points = np.repeat(np.arange(12.0), [500, *[1] * 11])[:, None]
    clusters = uci.cluster(points, 12, np.random.default_rng(1))
    assert sorted(map(len, clusters)) == [*[1] * 11, 500]


def test_instances_take_a_point_from_each_cluster_in_a_fixed_order(tmp_path):
    points = np.repeat([0, 1000, 3000], 40) + np.random.default_rng(1).random(120)
    np.savetxt(tmp_path / "points.csv", np.column_stack([points, points * 0]), delimiter=",")
    floats, integers = (
        np.array([problem.costs for problem in problems])
        for whole in (False, True)
        for problems in [uci.instances(tmp_path / "points.csv", 1, integers=whole, clusters=3)]
    )
    assert floats.shape == (30, 3, 3)
    assert 0 < np.ptp(floats, axis=0).max() < 2
    assert ((floats < 1).sum(axis=2) == 1).all()
    assert np.array_equal(integers, np.trunc(floats))


COSTS = np.array([[1.0, 5, 1], [1, 9, np.inf]])


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ([1, 0], "the cost is 6.0"),
        ([0, 0], "matched twice"),
        ([-3, 0], "does not exist"),
        ([0, 2], "forbidden"),
        ([2, -1], "only 1 pairs"),
    ],
)
def test_a_wrong_answer_is_refused(answer, fault):
    with pytest.raises(WrongAnswerError, match=fault):
        Problem(COSTS).verify(np.array(answer), np.array([1.0, 1.0]))


def test_a_large_whole_cost_may_not_be_off_by_one():
    problem = Problem(np.array([[1e10, 1e10 + 1]]))
    with pytest.raises(WrongAnswerError):
        problem.verify(np.array([1]), problem.chosen_costs(np.array([0])))


def test_a_row_left_out_costs_the_threshold():
    assert list(Problem(COSTS, threshold=3).chosen_costs(np.array([-1, 0]))) == [1, 3]


def test_a_pair_that_is_not_listed_is_forbidden():
    problem = SparseProblem(np.array([[4.0], [7.0]]), columns=np.array([[1], [0]]))
    assert list(problem.chosen_costs(np.array([1, 0]))) == [4, 7]
    with pytest.raises(WrongAnswerError, match="forbidden"):
        problem.chosen_costs(np.array([0, 1]))
