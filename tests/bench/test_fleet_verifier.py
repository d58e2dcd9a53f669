"""The verifier of vehicle plans, on a depot and three customers at the corners of a rectangle."""

from dataclasses import replace

import pytest

from bench.cvrplib import read_fleet_instance, read_solution
from bench.data import Data
from bench.fleet_peers import PYVRP
from bench.solver import Job
from bench.tsplib import WrongTourError

SOLOMON = """corners

VEHICLE
NUMBER     CAPACITY
  2         10

CUSTOMER
CUST NO.  XCOORD.   YCOORD.    DEMAND   READY TIME  DUE DATE   SERVICE   TIME

    0      0      0      0      0     30      0
    1      3      0      5     10     12      2
    2      3      4      5      0     16      2
    3      0      4      1      0     30      2
"""

ROADS = """NAME : \troads
TYPE : \tVRPTW\t
DIMENSION : \t3
EDGE_WEIGHT_TYPE : EXPLICIT
EDGE_WEIGHT_FORMAT : FULL_MATRIX
CAPACITY : 2
SERVICE_TIME : 4
EDGE_WEIGHT_SECTION
0 1 20
30 0 2
3 40 0
DEMAND_SECTION
1 0
2 1
3 1
TIME_WINDOW_SECTION
1 0 14
2 0 99
3 0 99
DEPOT_SECTION
1
-1
EOF
"""


@pytest.fixture
def read(tmp_path):
    def read(text, rounding="truncate1"):
        (tmp_path / "instance").write_text(text)
        return read_fleet_instance(tmp_path / "instance", rounding)

    return read


def test_a_plan_may_meet_its_limits_exactly(read):
    read(SOLOMON).verify([0, 1, 2, 0, 3], 20)


def test_an_unused_vehicle_is_not_counted(read):
    read(SOLOMON).verify([0, 1, 2, 0, 0, 3, 0], 20)


@pytest.mark.parametrize(
    ("plan", "cost", "complaint"),
    [
        ([0, 1, 2], 12, "every customer once"),
        ([0, 1, 2, 0, 3, 3], 20, "every customer once"),
        ([1, 2, 0, 3], 20, "every customer once"),
        ([0, 1, 0, 2, 0, 3], 24, "3 routes for 2 vehicles"),
        ([0, 1, 2, 3], 14, "load of 11"),
        ([0, 1, 2, 0, 3], 19.9, "costs 20.0"),
    ],
)
def test_a_wrong_plan_is_refused(read, plan, cost, complaint):
    with pytest.raises(WrongTourError, match=complaint):
        read(SOLOMON).verify(plan, cost)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("10     12", "11     12", "stop 2 is reached after 16"),
        ("12      2", "12      3", "stop 2 is reached after 16"),
        ("30      0", "22      0", "stop 0 is reached after 22"),
    ],
)
def test_waiting_service_and_the_way_home_take_time(read, old, new, complaint):
    with pytest.raises(WrongTourError, match=complaint):
        read(SOLOMON.replace(old, new)).verify([0, 1, 2, 0, 3], 20)


@pytest.mark.parametrize(("rounding", "cost"), [("truncate1", 8.9), ("nearest", 9)])
def test_a_leg_is_rounded_by_the_rule(read, rounding, cost):
    instance = replace(read(SOLOMON, rounding), points=[(0, 0), (4, 8)])
    assert instance.cost(0, 1) / instance.ticks == cost


def test_roads_have_a_direction_and_the_depot_has_no_service(read):
    instance = read(ROADS, "explicit")
    instance.verify([0, 1, 2], 6)
    with pytest.raises(WrongTourError, match="reached after 14"):
        instance.verify([0, 2, 1], 90)


def test_a_constraint_that_is_not_checked_is_refused(read):
    with pytest.raises(ValueError, match="DISTANCE"):
        read(f"DISTANCE : 9\n{ROADS}", "explicit")


def test_solomon_is_converted_for_pyvrp_without_loss(read, tmp_path):
    instance = read(SOLOMON)
    converted = PYVRP.prepare(Job(instance), tmp_path).instance.path
    copy = read_fleet_instance(converted, "truncate1")
    assert replace(copy, path=instance.path, symmetric=True) == instance


def test_a_solution_file_is_read(tmp_path):
    (tmp_path / "plan").write_text("Route #1: 1 2\nRoute #3: 3\nCost 20.000000")
    assert read_solution(tmp_path / "plan") == ([0, 1, 2, 0, 3], 20)


def test_uniform_customers_repeat(tmp_path):
    first, second = (Data(tmp_path, tmp_path).uniform_fleet(100, 50, 1) for _ in range(2))
    assert first == second
    assert (first.size, first.demands[0], set(first.demands[1:])) == (101, 0, set(range(1, 10)))
