"""Vehicle routes through the command: its options, and its outputs against known figures."""

import csv
import json
import math
import xml.etree.ElementTree as ET
from collections import Counter

import pytest

SVG = "{http://www.w3.org/2000/svg}"

# At 6 km/h, 100 metres take a minute.
ORDERS = """name,x,y,demand,earliest,latest,service
Yard,0,0,,08:00,12:00,10
Mill,0,3000,1.1,09:00,09:30,5
=Hall<b>,4000,3000,2.2,10:00,,5
Dock,-1000,0,3,,,
"""
FLEET = ["--capacity", 3.3, "--speed", 6]
VRP = """TYPE : CVRP
DIMENSION : 3
EDGE_WEIGHT_TYPE : EUC_2D
CAPACITY : 5
VEHICLES : 2
DISTANCE : 14
NODE_COORD_SECTION
1 3 0
2 0 0
3 0 4
DEMAND_SECTION
1 4
2 0
3 4
DEPOT_SECTION
2
-1
"""


@pytest.fixture
def orders(wayfare):
    wayfare.write("orders.csv", ORDERS)
    wayfare.write("plan.sol", "Route #1: 1 2\nRoute #2: 3\n")
    return ["orders.csv", "plan.sol"]


def test_json_gives_each_route_its_load_and_times(wayfare, orders):
    """The first van sets out at 8:20, so as to reach Mill as it opens, and waits at Hall."""
    answer = wayfare.check(*orders, *FLEET)
    assert answer["cost"] == 14000
    assert answer["routes"] == [
        {
            "stops": ["Yard", "Mill", "=Hall<b>"],
            "cost": 12000,
            "load": 3.3,
            "departure": 500,
            "duration": 155,
            "arrivals": [500, 540, 585],
            "starts": [500, 540, 600],
        },
        {
            "stops": ["Yard", "Dock"],
            "cost": 2000,
            "load": 3,
            "departure": 480,
            "duration": 30,
            "arrivals": [480, 500],
            "starts": [480, 500],
        },
    ]


def test_a_limit_on_duration_delays_the_start_no_more_than_it_must(wayfare, orders):
    first = wayfare.check(*orders, *FLEET, "--max-duration", "2:25")["routes"][0]
    assert (first["departure"], first["duration"]) == (510, 145)
    done = wayfare.run("check", *orders, *FLEET, "--max-duration", 139, status=3)
    assert "route 1" in done.stderr
    assert "02:20, but the limit is 02:19" in done.stderr


def test_the_csv_and_the_report_keep_to_the_clock(wayfare, orders):
    report = wayfare.run("check", *orders, *FLEET, "-o", "out.csv").stdout
    rows = list(csv.reader(wayfare.read("out.csv").splitlines()))
    assert [[row[0], *row[7:]] for row in rows[1:]] == [
        ["Yard", "1", "1", "3000", "3000", "0", "08:20", "08:20"],
        ["Mill", "1", "2", "4000", "7000", "1.1", "09:00", "09:00"],
        ["'=Hall<b>", "1", "3", "5000", "12000", "3.3", "09:45", "10:00"],
        ["Yard", "2", "1", "1000", "1000", "0", "08:00", "08:00"],
        ["Dock", "2", "2", "1000", "2000", "3", "08:20", "08:20"],
    ]
    lines = [line.split() for line in report.splitlines()]
    assert ["1", "2", "12000", "3.3", "08:20", "02:35"] in lines
    assert ["5000", "12000", "3.3", "10:55", "back", "to", "Yard"] in lines


@pytest.mark.parametrize("returns", [True, False])
def test_geojson_and_svg_draw_each_route(wayfare, orders, returns):
    wayfare.check(*orders, *FLEET, *["--open"] * (not returns), "-o", "a.geojson", "-o", "a.svg")
    features = json.loads(wayfare.read("a.geojson"))["features"]
    home = [[0, 0]] * returns
    assert [feature["geometry"]["coordinates"] for feature in features[:2]] == [
        [[0, 0], [0, 3000], [4000, 3000], *home],
        [[0, 0], [-1000, 0], *home],
    ]
    assert [feature["properties"].get("load") for feature in features] == [
        3.3,
        3,
        None,
        1.1,
        3.3,
        3,
    ]
    picture = ET.fromstring(wayfare.read("a.svg"))
    legs = {path.get("stroke"): path.attrib["d"].count("l") for path in picture.iter(SVG + "path")}
    colours = [feature["properties"]["stroke"] for feature in features[:2]]
    assert [legs[colour] for colour in colours] == [2 + returns, 1 + returns]
    texts = [text.text for text in picture.iter(SVG + "text")]
    assert (texts.count("Yard"), texts.count("=Hall<b>")) == (1, 1)


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--speed 6", 2, "orders.csv: the stops have demands, but"),
        ("--capacity 9", 2, "give --speed"),
        ("--capacity 9 --speed 6 --start Mill", 2, "'Mill', has a demand of 1.1"),
        ("--capacity 9 --speed 6 --end Dock", 2, "leave --end out"),
        ("--capacity 9 --speed 6 --start Yard --end Yard", 2, "leave --end out"),
        ("--capacity 9 --speed 6 --max-duration 8h75", 2, "a number above 0, or HH:MM"),
        ("--capacity 3.2 --speed 6", 3, "plan.sol: route 1 has a load of 3.3"),
        ("--capacity 9 --speed 6 --vehicles 1", 3, "uses 2 vehicles"),
        (
            "--capacity 9 --speed 2",
            3,
            "reaches 'Mill' at 09:40, but the latest time there is 09:30",
        ),
    ],
)
def test_faults_are_named(wayfare, orders, options, status, words):
    assert words in wayfare.run("check", *orders, *options.split(), status=status).stderr


def test_options_override_the_file(wayfare):
    wayfare.write("a.vrp", VRP)
    wayfare.write("one.txt", "2 1 3")
    assert "capacity is 5" in wayfare.run("check", "a.vrp", "one.txt", status=3).stderr
    assert wayfare.check("a.vrp", "one.txt", "--capacity", 8)["cost"] == 12
    wayfare.run("check", "a.vrp", "one.txt", "--capacity", 8, "--max-duration", 11, status=3)


def test_durations_time_a_single_tour(wayfare):
    times = "id,Dock,Hall,Mill,Yard\nDock,0,1,1,1\nHall,7,0,1,1\nMill,1,5,0,1\nYard,1,1,2,0\n"
    wayfare.write("times.csv", times)
    arguments = ["square.csv", "square.csv", "--durations", "times.csv"]
    (route,) = wayfare.check(*arguments)["routes"]
    assert (route["cost"], route["arrivals"], route["duration"]) == (18, [0, 2, 7, 14], 15)
    assert "overwrite" in wayfare.run("check", *arguments, "-o", "times.csv", status=2).stderr


@pytest.mark.parametrize(
    ("customers", "capacity"), [(5, 30), (20, 30), (75, 45), (100, 50), (200, 70), (2000, 200)]
)
def test_generated_capacity_follows_the_size(wayfare, customers, capacity):
    text = wayfare.run("generate", "cvrp", "-n", customers).stdout
    assert f"DIMENSION : {customers + 1}\n" in text
    assert f"CAPACITY : {capacity}\n" in text


def test_generated_files_hold_one_instance_with_even_demands(wayfare):
    wayfare.run("generate", "cvrp", "-n", 9000, "--capacity", 9, "-o", "a.csv", "-o", "a.vrp")
    depot, *rows = (list(map(float, row)) for row in csv.reader(wayfare.read("a.csv").split()[1:]))
    counts = Counter(row[2] for row in rows)
    assert (depot[2], sorted(counts)) == (0, list(range(1, 10)))
    assert all(abs(count - 1000) < 120 for count in counts.values())  # four deviations
    wayfare.write("each.sol", "".join(f"Route #{k}: {k}\n" for k in range(1, 9001)))
    answer = wayfare.check("a.vrp", "each.sol")
    assert [route["load"] for route in answer["routes"]] == [row[2] for row in rows]
    spokes = sum(2e6 * math.dist(depot[:2], row[:2]) for row in rows)
    assert answer["cost"] == pytest.approx(spokes, abs=9000)
    assert "largest demand" in wayfare.run("generate", "cvrp", "--capacity", 8, status=2).stderr


def test_the_example_is_solved_and_every_output_checks_to_the_same_routes(wayfare, example):
    problem = [example.with_name("orders.csv"), "--capacity", 600, "--speed", 20]
    names = [f"plan.{extension}" for extension in ("csv", "json", "geojson", "tour", "sol")]
    answer = wayfare.answer(*problem, *(part for name in names for part in ("-o", name)))
    assert len(answer["routes"]) >= 4  # the orders add up to 1950
    for name in names:
        assert wayfare.check(problem[0], name, *problem[1:])["routes"] == answer["routes"]


def test_yesterdays_routes_start_todays_search(wayfare, example):
    """With one order gone, the old routes still fit and cost no more, so neither may the new."""
    rows = example.with_name("orders.csv").read_text(encoding="utf-8").splitlines(keepends=True)
    fleet = ["--capacity", 600, "--speed", 20]
    wayfare.write("monday.csv", "".join(rows))
    wayfare.write("tuesday.csv", "".join(rows[:2] + rows[:2:-1]))
    monday = wayfare.answer("monday.csv", *fleet, "--iterations", 2000, "-o", "plan.csv")
    tuesday = wayfare.answer("tuesday.csv", *fleet, "--initial", "plan.csv", "--iterations", 1)
    assert tuesday["cost"] <= monday["cost"]
    assert sum(len(route["stops"]) - 1 for route in tuesday["routes"]) == len(rows) - 3
