import gc
import json
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from scipy.optimize import linear_sum_assignment

import wayfare


def least(cost):
    return cost[linear_sum_assignment(cost)].sum()


def test_every_layout(layout, random):
    cost = random.integers(0, 100, (30, 45))
    result = wayfare.assign(layout(cost))
    assert result.cost == least(cost) == cost[result.rows, result.cols].sum()
    assert (result.row_duals[:, None] + result.col_duals <= cost + 1e-9).all()
    assert sorted([*result.cols, *result.unmatched_cols]) == list(range(45))


def test_objects_must_be_real_numbers():
    assert wayfare.assign(np.array([[1, 2.5], [0, 9]], object)).cost == 2.5
    for cell in "1", None, 1j, [1], 10**400:
        cost = np.ones((2, 2), object)
        cost[0, 0] = cell
        with pytest.raises(ValueError, match=r"real numbers|NaN"):
            wayfare.assign(cost)


@pytest.mark.parametrize("form", ["coo", "csr", "csc", "lil"])
def test_stored_zeros_are_pairs_and_duplicates_add_up(form):
    entries = [0.0, 2, 2, 3, 1], ([0, 1, 1, 0, 1], [0, 1, 1, 1, 0])
    cost = scipy.sparse.coo_array(entries).asformat(form)
    stored = cost.nnz
    assert wayfare.assign(cost, threshold=3).to_frame().values.tolist() == [[0, 0, 0]]
    assert wayfare.assign(cost).cost == 4
    assert cost.nnz == stored


def test_zeros_that_may_be_padding_are_refused():
    with pytest.raises(ValueError, match="padding"):
        wayfare.assign(scipy.sparse.bsr_array(np.eye(2), blocksize=(2, 2)))
    assert wayfare.assign(scipy.sparse.eye(3)).cost == 3


def test_integers_are_not_rounded_silently():
    huge = np.eye(2, dtype=np.int64) + 2**60
    for cost in huge, huge.tolist(), huge.astype("u8"), scipy.sparse.csr_array(-huge):
        with pytest.raises(ValueError, match=r"2\*\*53"):
            wayfare.assign(cost)
    assert wayfare.assign([[2**63 - 1, 1], [2, 3]]).cost == 3


def test_masked_cells_are_forbidden_either_way():
    cost = np.ma.array([[0, 5], [5, 9]], mask=[[0, 1], [0, 0]])
    assert wayfare.assign(cost, maximize=True).cost == 9
    with pytest.raises(wayfare.Infeasible):
        wayfare.assign(np.ma.masked_all((2, 2)))


def test_a_result_outlives_its_input(random):
    result = wayfare.assign(random.random((300, 300))[::2, ::2])
    gc.collect()
    assert wayfare.check(result.costs, result).cost == result.cost


def test_learned_duals_are_saved_and_follow_labels(tmp_path):
    names = [f"n{i}" for i in range(120)]
    *past, today = (
        pd.DataFrame(np.asarray(costs), names, names)
        for seed in range(4)
        for costs in [
            wayfare.generate_assignment(120, family="euclidean", noise=0.01, noise_seed=seed)
        ]
    )
    duals = wayfare.learn_duals(iter(past))
    duals.save(tmp_path / "duals.json")
    today = today.iloc[::-1, ::-1]
    cold = wayfare.assign(today, method="hungarian")
    for copy in pickle.loads(pickle.dumps(duals)), wayfare.Duals.load(tmp_path / "duals.json"):
        np.testing.assert_array_equal(copy.cols, duals.cols)
        warm = wayfare.assign(today, duals=copy, method="hungarian")
        assert warm.warm and warm.iterations < cold.iterations
        assert warm.cost == pytest.approx(least(today.to_numpy()))


def test_wrong_duals_do_no_harm(random):
    cost = random.random((80, 80))
    duals = wayfare.Duals(random.normal(size=80), [np.nan, *random.normal(size=79)])
    assert wayfare.assign(cost, duals=duals, repair="peel").cost == pytest.approx(least(cost))


def test_files_and_pickles_keep_labels(root, tmp_path):
    result = wayfare.assign(root / "examples/shifts.csv")
    copy = pickle.loads(pickle.dumps(result))
    assert copy.to_text("json") == result.to_text("json")
    pairs = json.loads(result.to_text("json"))["pairs"]
    assert result.to_frame()[["row", "col"]].values.tolist() == pairs
    result.write(tmp_path / "roster.csv")
    assert wayfare.check(copy.costs, tmp_path / "roster.csv").cost == result.cost


def test_sparse_costs_are_written_read_and_pickled(tmp_path):
    costs = wayfare.generate_assignment(30, sparse=4, family="integers")
    costs.write(tmp_path / "pairs.csv")
    for copy in wayfare.read_costs(tmp_path / "pairs.csv"), pickle.loads(pickle.dumps(costs)):
        assert copy.sparse and wayfare.assign(copy).cost == least(np.asarray(costs))


def test_anybodys_pairs_are_checked():
    cost = [[1, np.inf], [3, 4]]
    checked = wayfare.check_assignment(cost, ([1, 0], [1, 0]))
    assert (checked.cost, checked.status) == (5, "feasible")
    for pairs in ([0, 1], [1, 0]), ([0, 0], [0, 1]), ([0], [0]):
        with pytest.raises(wayfare.Infeasible):
            wayfare.check_assignment(cost, pairs)
    with pytest.raises(wayfare.Infeasible):
        wayfare.check(np.ones((3, 3)), wayfare.assign(np.eye(3)))
