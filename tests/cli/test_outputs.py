"""Each output read back by Python's own parsers, and how files reach the disk."""

import csv
import io
import itertools
import json
import math
import resource
import stat
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ["<b>&amp;</text>", '=HYPERLINK("x")', "red\x1b[31m\x9b", "two\nlines", "東京 \\ 🚚"]


def metres(a, b):
    """By the angle between vectors, which shares nothing with the haversine."""

    def vector(row):
        lat, lon = math.radians(float(row["lat"])), math.radians(float(row["lon"]))
        return math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)

    return 2 * 6371008.8 * math.asin(math.dist(vector(a), vector(b)) / 2)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def texts_of(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(SVG + "text")]


def test_all_outputs_describe_one_plan(wayfare, example):
    forms = ["csv", "json", "geojson", "tour", "sol"]
    report = wayfare.solve(example, *(f"-oplan.{form}" for form in [*forms, "svg"])).stdout
    given = rows_of(example.read_text(encoding="utf-8"))
    answer = json.loads(wayfare.read("plan.json"))
    names = answer["routes"][0]["stops"]
    order = [[row["name"] for row in given].index(name) for name in names]
    assert sorted(order) == list(range(len(given)))
    legs = [metres(given[a], given[b]) for a, b in itertools.pairwise([*order, 0])]
    assert (answer["cost"], answer["unit"]) == (pytest.approx(sum(legs)), "m")

    rows = rows_of(wayfare.read("plan.csv"))
    assert [{key: row[key] for key in given[0]} for row in rows] == [given[i] for i in order]
    assert [float(row["leg_to_next"]) for row in rows] == pytest.approx(legs)
    assert float(rows[-1]["running_total"]) == pytest.approx(sum(legs))

    line, *points = json.loads(wayfare.read("plan.geojson"))["features"]
    places = [[float(given[i]["lon"]), float(given[i]["lat"])] for i in [*order, 0]]
    assert line["geometry"] == {"type": "LineString", "coordinates": places}
    assert [point["properties"]["id"] for point in points] == names

    tour = wayfare.read("plan.tour").split("TOUR_SECTION")[1].split()
    assert tour == [*(str(i + 1) for i in order), "-1", "EOF"]
    assert wayfare.read("plan.sol").splitlines()[0].split()[2:] == [str(i) for i in order[1:]]
    assert names[0] in texts_of(wayfare.read("plan.svg"))

    assert f"Total: {sum(legs):.1f} m" in report
    assert "not road distances" in report
    listed = [line.split(None, 3) for line in report.splitlines()[-len(given) : -1]]
    assert [(int(cells[1]), cells[3]) for cells in listed] == list(
        zip(map(round, legs), names[1:], strict=False)
    )
    for form in forms:
        assert wayfare.check(example, f"plan.{form}")["cost"] == answer["cost"]


def test_awkward_names_stay_text(wayfare):
    sheet = io.StringIO()
    csv.writer(sheet).writerows(
        [("name", "x", "y"), *((name, -i, i * i) for i, name in enumerate(AWKWARD))]
    )
    wayfare.write("odd.csv", sheet.getvalue())
    report = wayfare.solve(
        "odd.csv", "-o", "p.svg", "-o", "p.csv", "-o", "p.json", "-o", "p.geojson"
    ).stdout
    assert report.replace("\n", "").isprintable()
    assert sorted(json.loads(wayfare.read("p.json"))["routes"][0]["stops"]) == sorted(AWKWARD)
    assert len(json.loads(wayfare.read("p.geojson"))["features"]) == len(AWKWARD) + 1
    assert AWKWARD[0] in texts_of(wayfare.read("p.svg"))
    written = {row["name"]: row["x"] for row in rows_of(wayfare.read("p.csv"))}
    assert written["'" + AWKWARD[1]] == "-1"
    wayfare.check("odd.csv", "p.csv")


def test_a_long_report_is_shortened(wayfare):
    wayfare.run("generate", "tsp", "-n", 1000, "-o", "many.csv")
    report = wayfare.solve("many.csv").stdout
    assert len(report.splitlines()) < 40
    assert "980 more stops" in report


def test_a_sheet_without_a_name_column_is_still_reported_by_name(wayfare):
    text = "Customer,x,y\nBakery,0,0\nClinic,1,0\n"
    assert "back to Clinic" in wayfare.solve("-", "--start", "Clinic", input=text).stdout
    assert wayfare.answer("-", input=text)["routes"][0]["stops"] == ["1", "2"]


def test_a_route_across_the_date_line_is_drawn_short(wayfare):
    wayfare.write("isles.csv", "name,lat,lon\nWest,0,179\nEast,2,-179\n")
    wayfare.solve("isles.csv", "--open", "--start", "West", "-o", "p.geojson", "-o", "p.svg")
    line = json.loads(wayfare.read("p.geojson"))["features"][0]["geometry"]
    assert line["coordinates"] == [[[179, 0], [180, 1]], [[-180, 1], [-179, 2]]]
    labels = ElementTree.fromstring(wayfare.read("p.svg")).iter(SVG + "text")
    across = {label.text: float(label.get("x")) for label in labels}
    assert across["West"] < across["East"]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n5,5\n",
        "lat,lon\n90,0\n90,0\n",
        "x,y\n1e100,0\n-1e100,0\n0,0\n",
        "x,y\n0,1e-320\n0,0\n",
        "x,y\n" + "".join(f"{i % 71},{i // 71}\n" for i in range(4000)),
        ",a,b\na,0,0\nb,0,0\n",
        "".join(",".join(str(abs(i - k)) for k in range(120)) + "\n" for i in range(120)),
    ],
    ids=["one", "pole", "huge", "tiny", "many", "free", "matrix"],
)
def test_every_stop_is_inside_the_picture(wayfare, text):
    picture = ElementTree.fromstring(wayfare.solve("-", "--format", "svg", input=text).stdout)
    discs = list(picture.iter(SVG + "circle"))
    assert len(discs) > 1
    for disc in discs:
        assert 0 < float(disc.get("cx")) < float(picture.get("width"))
        assert 0 < float(disc.get("cy")) < float(picture.get("height"))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("plan.xlsx", "extension"),
        ("nowhere/plan.csv", "folder does not exist"),
        ("folder.csv", "directory"),
        ("plan.tsp", ".tour"),
        ("./square.csv", "overwrite an input"),
        ("link.csv", "overwrite an input"),
    ],
)
def test_a_bad_output_is_refused_before_anything_is_written(wayfare, name, words):
    (wayfare.folder / "folder.csv").mkdir()
    (wayfare.folder / "link.csv").symlink_to("square.csv")
    before = set(wayfare.folder.iterdir())
    assert words in wayfare.solve("square.csv", "-o", "good.json", "-o", name, status=2).stderr
    assert set(wayfare.folder.iterdir()) == before


def test_geojson_needs_coordinates(wayfare):
    done = wayfare.solve("-", "-o", "p.geojson", input=",a,b\na,0,1\nb,1,0\n", status=2)
    assert "needs coordinates" in done.stderr


def test_a_failed_write_leaves_the_old_file_and_still_prints(wayfare, example):
    wayfare.write("plan.csv", "yesterday")
    before = set(wayfare.folder.iterdir())
    done = wayfare.solve(
        example,
        "-o",
        "plan.csv",
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert "plan.csv: cannot write" in done.stderr
    assert "Total" in done.stdout
    assert wayfare.read("plan.csv") == "yesterday"
    assert set(wayfare.folder.iterdir()) == before


def test_links_and_permissions_are_kept(wayfare):
    wayfare.write("private.json", "old").chmod(0o600)
    for link, target in [("a.json", "private.json"), ("b.json", "new.json")]:
        (wayfare.folder / link).symlink_to(target)
    wayfare.solve("square.csv", "-o", "a.json", "-o", "b.json", umask=0o027)
    for link, mode in [("a.json", 0o600), ("b.json", 0o640)]:
        assert (wayfare.folder / link).is_symlink()
        assert stat.S_IMODE((wayfare.folder / link).stat().st_mode) == mode
        assert json.loads(wayfare.read(link))["cost"] == 14


@pytest.mark.parametrize("output", [[], ["-o", "-"], ["-o", "/dev/stdout"]])
def test_standard_output_takes_any_format(wayfare, output):
    with wayfare.write("log", "earlier\n").open("a") as log:
        wayfare.solve("square.csv", "--format", "sol", *output, stdout=log)
    assert wayfare.read("log") in (
        f"earlier\nRoute #1: {order}\nCost 14\n" for order in ("2 1 3", "3 1 2")
    )
