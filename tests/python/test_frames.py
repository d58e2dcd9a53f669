"""Data frames as people have them: sorted, keyed by anything, and labelled in another order."""

import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import wayfare

NAMES, ORDER = list("ABCDE"), [3, 0, 4, 1, 2]
COSTS = np.random.default_rng(0).integers(1, 99, (5, 5)) * (1 - np.eye(5))
PLACES = pd.DataFrame({"x": [0, 4, 1, 7, 3], "y": [2, 0, 9, 5, 5]})
LABELLED = pd.DataFrame(COSTS, NAMES, NAMES)
KEYED = {
    "name": PLACES.assign(name=NAMES),
    "any column": PLACES.assign(city=NAMES),
    "index": PLACES.set_axis(NAMES),
    "level": PLACES.assign(day=1, city=NAMES).set_index(["day", "city"]),
}
MATRICES = {
    "in order": LABELLED,
    "columns reversed": LABELLED.iloc[:, ::-1],
    "rows reversed": LABELLED.iloc[::-1],
    "only an index": pd.DataFrame(COSTS, index=NAMES),
    "only headings": pd.DataFrame(COSTS, columns=NAMES),
}


@pytest.mark.parametrize("matrix", MATRICES)
@pytest.mark.parametrize("key", KEYED)
def test_a_labelled_matrix_follows_sorted_stops(key, matrix):
    table = MATRICES[matrix]
    problem = wayfare.Problem(KEYED[key].iloc[ORDER], matrix=table, durations=2 * table)
    expected = COSTS[np.ix_(ORDER, ORDER)]
    assert np.array_equal(problem.matrix, expected)
    assert problem.duration(0, 1) == 2 * expected[0, 1]


@pytest.mark.parametrize("key", ["id", "Stop ID", None])
def test_labels_from_1_are_not_taken_for_row_numbers(key):
    numbers = pd.Index(range(1, 6), name=key)
    stops = PLACES.set_axis(numbers).iloc[ORDER]
    problem = wayfare.Problem(stops, matrix=pd.DataFrame(COSTS, numbers, numbers))
    assert np.array_equal(problem.matrix, COSTS[np.ix_(ORDER, ORDER)])


def test_a_labelled_matrix_follows_bare_points():
    points = pd.DataFrame(PLACES.to_numpy(), NAMES, [2, 3]).iloc[ORDER]
    problem = wayfare.Problem(points, matrix=LABELLED.iloc[::-1])
    assert np.array_equal(problem.matrix, COSTS[np.ix_(ORDER, ORDER)])
    assert np.array_equal(problem.coordinates, points)


@pytest.mark.parametrize("key", ["name", "index", "level"])
def test_a_series_follows_sorted_stops(key):
    stops, service = KEYED[key].iloc[ORDER], pd.Series(range(5), NAMES)
    assert wayfare.Problem(stops, service=service).service.tolist() == ORDER
    assert wayfare.Problem(wayfare.Problem(stops), service=service).service.tolist() == ORDER
    assert wayfare.Problem(stops, service=stops.x).service.tolist() == stops.x.tolist()


def test_numbers_that_could_be_labels_or_positions_are_refused():
    numbered = pd.DataFrame(COSTS)
    for stops in PLACES.iloc[ORDER], PLACES.assign(id=ORDER):
        with pytest.raises(ValueError, match="to_numpy"):
            wayfare.Problem(stops, matrix=numbered)
        problem = wayfare.Problem(stops, matrix=numbered.loc[ORDER, ORDER])
        assert np.array_equal(problem.matrix, COSTS[np.ix_(ORDER, ORDER)])
    with pytest.raises(ValueError, match="to_numpy"):
        wayfare.Problem(PLACES.iloc[ORDER], service=PLACES.x)
    with pytest.raises(ValueError, match="row numbers as text"):
        wayfare.Problem(matrix=numbered.rename(columns=str).iloc[:, ORDER])
    assert np.array_equal(wayfare.Problem(PLACES, matrix=numbered.iloc[ORDER]).matrix, COSTS)


def test_every_level_of_an_index_and_timedeltas_are_read():
    stops = KEYED["name"].assign(
        demand=range(5),
        service=pd.to_timedelta([0, 90, None, 300, 3600], "s"),
        latest=pd.Timedelta(hours=26),
    )
    problem = wayfare.Problem(stops.set_index(["name", "demand"]), capacity=9, speed=1)
    assert (problem.ids, problem.demands.tolist()) == (NAMES, [0, 1, 2, 3, 4])
    assert (problem.service.tolist(), problem.latest[0]) == ([0, 1.5, 0, 5, 60], 26 * 60)


def test_the_users_cells_survive():
    stops = PLACES.assign(note="a\rb", route="mine", wayfare_route="too")
    plan = wayfare.solve(stops)
    plan.routes.clear()
    rows = plan.to_frame().sort_index()
    assert rows[stops.columns].equals(stops) and set(rows.wayfare_wayfare_route) == {0}


def test_control_characters_do_not_spoil_a_plot():
    figure, picture = Figure(), io.BytesIO()
    wayfare.solve(PLACES.assign(name=["a\x0bb", "<b>", "--", "\uffff", "&"])).plot(figure.gca())
    figure.savefig(picture, format="svg")
    assert ElementTree.fromstring(picture.getvalue()).tag.endswith("svg")


def test_an_assignment_keeps_its_frames_labels():
    costs = pd.DataFrame(COSTS, range(10, 15), pd.date_range("2024-01-01", periods=5))
    result = wayfare.assign(costs, maximize=True)
    pairs = pickle.loads(pickle.dumps(result)).to_frame()
    assert [costs.loc[row, col] for row, col, _ in pairs.to_numpy()] == pairs.cost.tolist()
    assert wayfare.check_assignment(costs.iloc[ORDER, ::-1], result).cost == result.cost


def test_huge_integers_are_refused_in_any_container():
    costs = np.eye(2, dtype=np.int64) + 2**60
    frames = (pd.DataFrame(costs).astype(kind) for kind in ("uint64", "Int64", object))
    for huge in (*frames, [[2**70 + 1, 2**70]], [[2**63 + 1, 2**63]]):
        with pytest.raises(ValueError, match="last digits"):
            wayfare.assign(huge)


def test_masks_count_at_any_depth():
    rows = [np.ma.array([0, 5], mask=[True, False]), [5, 0]]
    assert wayfare.linear_sum_assignment([rows])[1].tolist() == [[1, 0]]


def test_a_batch_from_a_generator_that_reuses_its_array():
    def growing(points):
        for _ in range(3):
            points *= 2
            yield points

    plans = wayfare.solve_many(growing(np.array([[0.0, 0], [3, 0], [3, 4]])))
    assert [plan.cost for plan in plans] == [24, 48, 96]
    with pytest.raises(TypeError, match="values"):
        wayfare.solve_many({"monday": PLACES})
