"""linear_sum_assignment against SciPy's, and under SciPy's own tests."""

import inspect

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
from scipy.optimize.tests import test_linear_assignment as scipy_tests

from wayfare import linear_sum_assignment

TestSciPysOwn = type(
    "TestSciPysOwn",
    (),
    {
        name: staticmethod(test)
        for name, test in vars(scipy_tests).items()
        if name.startswith("test_")
    },
)


@pytest.fixture(autouse=True)
def in_scipys_place(monkeypatch):
    monkeypatch.setattr(scipy_tests, "linear_sum_assignment", linear_sum_assignment)


def outcome(function, cost, maximize):
    try:
        rows, cols = function(cost, maximize=maximize)
    except (TypeError, ValueError) as error:
        return isinstance(error, TypeError), "infeasible" in str(error), "invalid" in str(error)
    assert (np.diff(rows) > 0).all() and len(set(cols)) == len(cols)
    total = np.asarray(cost, float)[rows, cols].sum()
    return rows.dtype, cols.dtype, rows.flags.writeable, len(rows), round(total, 6)


def agrees(cost, maximize=False):
    theirs = outcome(scipy.optimize.linear_sum_assignment, cost, maximize)
    return outcome(linear_sum_assignment, cost, maximize) == theirs


def test_the_signature_is_scipys():
    assert str(inspect.signature(linear_sum_assignment)) == "(cost_matrix, maximize=False)"
    assert linear_sum_assignment(cost_matrix=np.eye(2), maximize=1)[1].tolist() == [0, 1]


def test_every_layout(layout, random):
    for shape in (5, 5), (40, 70), (70, 40):
        cost = layout(random.integers(0, 100, shape))
        assert agrees(cost) and agrees(cost, maximize=True)


def test_ties_infinities_and_nan(random):
    for _ in range(1500):
        shape = random.integers(0, random.choice([5, 20, 150]), 2)
        cost = random.integers(-5, 5, shape).astype(random.choice(["f8", "f4"]))
        maximize = random.random() < 0.5
        cost[random.random(shape) < random.choice([0, 0.5, 0.9])] = -np.inf if maximize else np.inf
        if cost.size and random.random() < 0.4:
            cost.flat[random.integers(cost.size)] = random.choice([np.nan, np.inf, -np.inf])
        assert agrees(cost.T if random.random() < 0.5 else cost, maximize)


@pytest.mark.parametrize(
    "cost",
    [
        *(np.eye(2).astype(kind) for kind in (object, complex, np.longdouble, "m8[s]", bool)),
        *(3, None, [], [[]], [[1, 2], [3]], [["1", "2"]], [[None]], [[1j]], [[2**70, 1]]),
        np.broadcast_to(np.arange(50.0), (50, 50)),
        scipy.sparse.eye(2, format="csr"),
    ],
)
def test_odd_inputs(cost):
    assert agrees(cost)


@pytest.mark.parametrize("size", [2, 8, 30, 200])
def test_a_constant_matrix_gives_the_identity(size):
    assert linear_sum_assignment(np.ones((size, size)))[1].tolist() == list(range(size))


def test_masked_cells_are_forbidden():
    cost = np.ma.array([[0, 5], [5, 9]], mask=[[0, 1], [0, 0]])
    for given in cost, list(cost):
        assert linear_sum_assignment(given)[1].tolist() == [0, 1]
        assert linear_sum_assignment(given, True)[1].tolist() == [0, 1]


@pytest.mark.parametrize("shape", [(700, 6, 9), (3, 4, 90, 70), (1, 4, 4), (0, 3, 3), (2, 0, 3)])
def test_a_stack_is_its_matrices(shape, random):
    stack = random.random(shape)[::-1]
    rows, cols = linear_sum_assignment(stack, maximize=True)
    assert rows.shape == cols.shape == (*shape[:-2], min(shape[-2:]))
    for place in np.ndindex(shape[:-2]):
        expected = scipy.optimize.linear_sum_assignment(stack[place], maximize=True)
        np.testing.assert_array_equal((rows[place], cols[place]), expected)


def test_a_stack_names_its_first_bad_matrix(random):
    stack = random.random((3000, 5, 5))
    stack[2500, 0, 0], stack[1700, 2] = np.nan, np.inf
    with pytest.raises(ValueError, match=r"infeasible \(matrix 1700 "):
        linear_sum_assignment(stack)
