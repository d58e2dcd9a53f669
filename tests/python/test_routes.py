import io
import itertools
import json
import pickle
import subprocess

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from scipy.spatial.distance import cdist

import wayfare

SQUARE = [[0, 0], [3, 4], [3, 0], [0, 4]]
FORMATS = ["txt", "csv", "json", "geojson", "svg", "tour", "sol"]


def shortest(matrix, closed=True):
    orders = ((0, *rest, *[0] * closed) for rest in itertools.permutations(range(1, len(matrix))))
    return min(sum(matrix[leg] for leg in itertools.pairwise(order)) for order in orders)


@pytest.fixture
def frame():
    return pd.DataFrame(SQUARE, columns=["X", "y"]).assign(
        name=["Yard", "=Mill", "$\\bad$", "Dock; east"]
    )


@pytest.fixture(scope="module")
def deliveries(root):
    return wayfare.solve(
        root / "examples/orders.csv", capacity=600, speed=20, iterations=30, threads=1
    )


def test_every_layout(layout, random):
    points, matrix = random.integers(0, 100, (6, 2)), random.integers(0, 100, (6, 6))
    assert wayfare.solve(layout(points)).cost == pytest.approx(shortest(cdist(points, points)))
    assert wayfare.solve(matrix=layout(matrix)).cost == shortest(matrix)


def test_paths_fixed_legs_and_forbidden_legs(random):
    matrix = random.integers(1, 100, (6, 6)).astype(float)
    assert wayfare.solve(matrix=matrix, open=True, start=0).cost == shortest(matrix, closed=False)
    assert wayfare.solve(matrix=matrix, start=np.int8(2), end="4").routes[0][[0, -1]].tolist() == [
        2,
        3,
    ]
    assert wayfare.solve(SQUARE, fixed=[(0, 1)]).cost == 16
    matrix[0, wayfare.solve(matrix=matrix).routes[0][1]] = 0
    for given in np.ma.masked_equal(matrix, 0), scipy.sparse.csr_array(matrix):
        assert wayfare.solve(matrix=given).cost == shortest(np.where(matrix, matrix, np.inf))


def test_latitudes_give_metres():
    for latlon in [[0, 0], [0, 1]], pd.DataFrame({"lon": [0, 1], "lat": [0, 0]}):
        plan = wayfare.solve(latlon=latlon, open=True)
        assert (plan.cost, plan.unit) == (pytest.approx(6371008.8 * np.pi / 180), "m")


def test_the_command_gives_the_same_plan(root, deliveries):
    options = ["--capacity=600", "--speed=20", "--iterations=30", "--threads=1", "--json"]
    command = [root / "build/wayfare", "solve", root / "examples/orders.csv", *options]
    answer = json.loads(subprocess.check_output(command))
    assert [route["stops"] for route in answer["routes"]] == deliveries.ids
    for route, schedule in zip(answer["routes"], deliveries.schedules(), strict=True):
        assert route["arrivals"] == pytest.approx(schedule.arrivals)
        assert route["load"] == schedule.load == schedule.loads[-1]
    for name in "cost", "status", "stopped", "iterations", "bound", "gap", "unit":
        assert answer[name] == getattr(deliveries, name)


def test_arrays_say_what_columns_say(deliveries):
    known = deliveries.problem
    arrays = {name: getattr(known, name) for name in ("demands", "earliest", "latest", "service")}
    plan = wayfare.solve(
        latlon=known.coordinates, capacity=600, speed=20, iterations=30, threads=1, **arrays
    )
    assert plan.cost == deliveries.cost


def test_keywords_leave_a_problem_as_it_was(deliveries):
    changed = wayfare.Problem(deliveries.problem, capacity=900, latest=1000, max_duration="9:30")
    assert (changed.capacity, deliveries.problem.capacity) == (900, 600)
    np.testing.assert_array_equal(changed.earliest, deliveries.problem.earliest)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": 0}, "time cannot be 0"),
        ({"iterations": 1.5}, "whole number"),
        ({"seed": -1}, "whole number from 0"),
        ({"exact": "no"}, "True or False"),
        ({"method": "best"}, "auto|greedy"),
        ({"cooling": 0.9}, "anneal"),
        ({"start": -1}, "indices run from 0 to 3"),
        ({"start": "Mill"}, "no stop has"),
        ({"demands": [0, 1, 1, 1]}, "give capacity=,"),
        ({"demands": [0, 1], "capacity": 1}, "each of 4 stops"),
        ({"demands": np.ma.masked_all(4), "capacity": 1}, "masked"),
        ({"vehicles": 2, "end": 0}, "leave end= out.*open=True"),
        ({"matrix": np.ones((3, 3))}, "4 stops, but the matrix has 3"),
        ({"durations": np.ones((2, 8))}, "square"),
        ({"initial": [0, 1.5]}, "holds 1.5"),
        ({"initial": [2**32]}, "indices run"),
    ],
)
def test_bad_keywords(options, message):
    with pytest.raises(ValueError, match=message):
        wayfare.solve(SQUARE, **options)


@pytest.mark.parametrize(
    "points", [[], 5, np.ones((3, 3)), [[0, np.nan]], [[1j, 0]], [["0", "0"]], "no.tsp"]
)
def test_bad_points(points):
    with pytest.raises(ValueError, match=r"no stops|shape|within|real numbers|no\.tsp"):
        wayfare.solve(points)


def test_unknown_keywords_are_never_ignored():
    for call in wayfare.solve, wayfare.Problem, wayfare.Annealer, wayfare.spanning_tree:
        with pytest.raises(TypeError, match="capacty"):
            call(SQUARE, capacty=3)


def test_infeasibility_is_a_value_error_that_pickles():
    with pytest.raises(wayfare.Infeasible, match="raise capacity=") as caught:
        wayfare.solve(SQUARE, demands=[0, 9, 1, 1], capacity=5)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(copy, ValueError) and copy.proven and str(copy) == str(caught.value)


def test_messages_name_keywords():
    with pytest.raises(ValueError, match="encoding="):
        wayfare.read(io.BytesIO("name,x,y\nCafé,0,0\n".encode("latin-1")))
    with pytest.raises(wayfare.Infeasible, match="raise max_duration=,"):
        wayfare.solve(SQUARE, max_duration=1)


def test_a_frame_comes_back_in_visiting_order(frame):
    frame = frame.assign(route=pd.Categorical(list("abab"))).set_axis([9, 7, 5, 3])
    plan = wayfare.solve(frame, start="Dock; east")
    table = plan.to_frame()
    pd.testing.assert_frame_equal(table[frame.columns], frame.iloc[plan.routes[0]])
    assert table["running_total"].iloc[-1] == table["leg_to_next"].sum() == 14
    assert table["wayfare_route"].tolist() == [0] * 4 and table.index[0] == 3
    assert "'=Mill" in plan.to_text("csv")


def test_a_frame_gets_the_readers_rules_and_messages(frame):
    assert wayfare.Problem(frame.set_index("name")).ids == frame["name"].tolist()
    assert wayfare.solve(pd.DataFrame(SQUARE)).cost == 14
    with pytest.raises(ValueError, match=r"iloc\[2\].*has no x"):
        wayfare.solve(frame.assign(X=[0, 1, None, 2]))
    with pytest.raises(ValueError, match="pickup"):
        wayfare.solve(frame.assign(pickup=[0, 1, 1, 1]))
    with pytest.raises(ValueError, match="5 rows but 4 stops"):
        wayfare.solve(frame.reindex([0, 1, 9, 2, 3]))


def test_a_matrix_beside_a_frame_goes_by_label_or_position(frame, random):
    matrix = random.integers(1, 99, (4, 4))
    labelled = pd.DataFrame(matrix, frame["name"], frame["name"]).iloc[::-1, ::-1]
    headed = pd.DataFrame(matrix, columns=frame["name"])
    for given in matrix, labelled, headed, pd.DataFrame(matrix).iloc[::-1]:
        problem = wayfare.Problem(frame[["name"]], matrix=given, durations=given)
        assert problem.cost("Yard", "=Mill") == problem.duration(0, 1) == matrix[0, 1]
    assert (
        wayfare.Problem(wayfare.Problem(frame), durations=labelled).duration(0, 1) == matrix[0, 1]
    )
    assert wayfare.Problem(matrix=labelled.iloc[::-1]).cost("Yard", "=Mill") == matrix[0, 1]
    for bad in matrix[1:, 1:], labelled * np.nan:
        with pytest.raises(ValueError, match=r"3|NaN"):
            wayfare.solve(frame, matrix=bad)


def test_a_sheets_rows_keep_their_text():
    sheet = 'Tuesday\n\nid;x;y;zip;note\n7;0;0;01234;"a;\nb"\n\n8;1,5;0;99999;=1+1\n'
    table = wayfare.solve(io.StringIO(sheet)).to_frame()
    assert table.iloc[:, :5].values.tolist() == [
        ["7", 0, 0, "01234", "a;\nb"],
        ["8", 1.5, 0, "99999", "=1+1"],
    ]


def test_the_frame_has_the_figures_of_the_csv(deliveries):
    written, table = pd.read_csv(io.StringIO(deliveries.to_text("csv"))), deliveries.to_frame()
    assert set(table.columns) == {*written.columns, "stop"}
    np.testing.assert_allclose(
        table[["leg_to_next", "running_total", "load"]],
        written[["leg_to_next", "running_total", "load"]],
    )


@pytest.mark.parametrize("form", FORMATS)
def test_a_pickle_writes_the_same_file(deliveries, form, tmp_path):
    path = tmp_path / f"plan.{form}"
    pickle.loads(pickle.dumps(deliveries)).write(path)
    assert path.read_text() == deliveries.to_text(form)
    if form not in ("txt", "svg"):
        assert wayfare.check(deliveries.problem, path).cost == pytest.approx(deliveries.cost)


def test_every_kind_of_file_pickles_whole(root):
    compared = 0
    for plan in wayfare.solve_many(sorted((root / "tests/cases").iterdir()), iterations=5):
        if isinstance(plan, wayfare.Plan):
            copy = pickle.loads(pickle.dumps(plan))
            assert [copy.to_text(form) for form in FORMATS[:3]] == [
                plan.to_text(form) for form in FORMATS[:3]
            ]
            assert copy.to_frame()["leg_to_next"].sum() == pytest.approx(plan.cost)
            compared += 1
    assert compared > 12


def test_a_newer_pickle_is_refused(deliveries):
    with pytest.raises(ValueError, match="upgrade Wayfare"):
        deliveries.__setstate__(deliveries.__getstate__() | {"format_version": 99})


def test_check_takes_other_solvers_routes(deliveries):
    routes = [route.tolist() for route in deliveries.routes]
    for given in routes, [r[1:] for r in routes], [[*r, 0] for r in routes], np.concatenate(routes):
        assert wayfare.check(deliveries.problem, given).cost == deliveries.cost
    assert wayfare.check(SQUARE, [0, 1, 2, 3, 0]).cost == 18
    for wrong in [0, 1, 2], [0, 1, 1, 2, 3], [], [[0, 1], [2, 3]]:
        with pytest.raises(wayfare.Infeasible):
            wayfare.check(SQUARE, wrong)
    with pytest.raises(wayfare.Infeasible, match="capacity"):
        wayfare.check(deliveries.problem, deliveries, capacity=300)


def test_an_initial_plan_follows_stops_that_were_reordered(random):
    points = random.random((60, 2))
    best = wayfare.solve(points, exact=True)
    frozen = {"method": "anneal", "temperature": 0, "iterations": 1}
    assert wayfare.solve(points[::-1], **frozen).cost > best.cost * 1.01
    assert wayfare.solve(points[::-1], initial=best, **frozen).cost == pytest.approx(best.cost)
    assert wayfare.solve(points, initial=best.routes, **frozen).cost == pytest.approx(best.cost)


def test_pictures(frame, deliveries):
    ax = wayfare.solve(frame).plot()
    ax.figure.savefig(io.BytesIO())
    assert [text.get_text() for text in ax.texts] == frame["name"].tolist()
    assert np.hypot(*np.diff(ax.lines[0].get_xydata(), axis=0).T).sum() == 14
    assert len(deliveries.plot().lines) == len(deliveries.routes)
    assert "<svg" in deliveries._repr_svg_()
    assert "<svg" in wayfare.solve(matrix=np.ones((3, 3)))._repr_svg_()


def test_generators_match_the_command(root, tmp_path):
    wayfare.generate_cvrp(20, seed=5, clustered=True).write(tmp_path / "a.vrp", scale=1e6)
    options = ["generate", "cvrp", "-n", "20", "--seed", "5", "--clustered", "--format", "vrp"]
    assert (tmp_path / "a.vrp").read_bytes() == subprocess.check_output(
        [root / "build/wayfare", *options]
    )
