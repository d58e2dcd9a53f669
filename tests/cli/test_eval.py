"""wayfare eval, against the same runs made one by one."""

import json
import math
import statistics
from xml.etree import ElementTree

import pytest


def evaluate(wayfare, *arguments):
    return json.loads(wayfare.run("eval", "--json", *arguments).stdout)


@pytest.mark.parametrize("kind", ["tsp", "cvrp"])
def test_an_instance_is_what_generate_gives_and_a_method_what_solve_does(wayfare, kind):
    shape = ("-n", 40, "--clustered")
    result = evaluate(
        wayfare, kind, *shape, "--count", 3, "--seed", 7, "--methods", "auto:iterations=50:seed=1"
    )
    capacity = ("--capacity", result["set"]["capacity"]) if kind == "cvrp" else ()
    for index, cost in enumerate(result["methods"][0]["costs"]):
        wayfare.run("generate", kind, *shape, "--seed", 7 + index, "-o", "one.csv")
        assert wayfare.answer("one.csv", *capacity)["cost"] == pytest.approx(cost, rel=1e-12)


def test_gaps_are_to_the_proven_optimum_with_paired_errors(wayfare):
    result = evaluate(wayfare, "-n", 10, "--count", 30)
    assert (result["reference"], result["proven"]) == ("optimum", 30)
    optima = result["methods"][0]["costs"]
    for method in result["methods"]:
        gaps = [cost / best - 1 for cost, best in zip(method["costs"], optima, strict=True)]
        assert method["cost"] == pytest.approx(statistics.mean(method["costs"]))
        assert method["gap"] == pytest.approx(statistics.mean(gaps), abs=1e-12)
        error = statistics.stdev(gaps) / math.sqrt(30)
        assert method["gap_error"] == pytest.approx(error, abs=1e-12)
    assert result["methods"][-1]["gap"] > 0


def test_costs_do_not_depend_on_the_threads(wayfare):
    arguments = ("-n", 130, "--count", 6, "--iterations", 20, "--methods", "auto,anneal")
    one, four = (evaluate(wayfare, *arguments, "--threads", threads) for threads in (1, 4))
    assert [method["costs"] for method in one["methods"]] == [
        method["costs"] for method in four["methods"]
    ]
    assert one["reference"] == "best"


def test_a_folder_gives_its_problem_files_in_order(wayfare):
    (wayfare.folder / "set").mkdir()
    wayfare.write("set/b.csv", "x,y\n0,0\n0,5\n")
    wayfare.write("set/a.csv", "x,y\n0,0\n0,1\n")
    wayfare.write("set/notes.md", "not a problem")
    result = evaluate(wayfare, "set", "square.csv")
    assert result["set"]["files"] == ["set/a.csv", "set/b.csv", "square.csv"]
    assert result["references"] == [2, 10, 14]


def test_the_table_and_the_plot_show_the_same_figures(wayfare):
    methods = "greedy,anneal:temperature=0:mutation=reverse"
    table = wayfare.run("eval", "--count", 4, "--methods", methods, "-o", "a.svg", "-o", "a.json")
    words = "".join(ElementTree.fromstring(wayfare.read("a.svg")).itertext())
    for shown in (table.stdout, words):
        assert "best cost found" in shown
        for method in json.loads(wayfare.read("a.json"))["methods"]:
            assert method["name"] in shown
            assert f"{100 * method['gap']:.3f}%" in shown


def test_one_instance_has_no_standard_error(wayfare):
    assert evaluate(wayfare, "square.csv", "-o", "a.svg")["methods"][0]["gap_error"] is None
    assert "nan" not in wayfare.read("a.svg").lower()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--methods magic", "'magic' is not a method"),
        ("--methods auto,", "'' is not a method"),
        ("--methods auto:time", "'time' is not a setting"),
        ("--methods auto:open=1", "'open' is not a setting"),
        ("--methods auto:time=0", "above 0"),
        ("--methods auto:flips=3", "--flips goes with the anneal method"),
        ("--methods anneal:cooling=2", "anneal:cooling=2: cooling must be"),
        ("cvrp --methods christofides", "christofides: "),
        ("--methods policy:best", "--search cannot be 'best'"),
        ("--methods policy:model=absent", "absent: cannot open"),
        ("--methods auto:attempts=3", "--attempts goes with the policy method"),
        ("--attempts 3", "--attempts goes with a policy"),
        ("--methods policy --attempts 9,3", "limits that rise"),
        ("--methods policy --device cuda", "cannot use CUDA"),
        ("--baseline anneal", "baseline 'anneal' is not among the methods"),
        ("--reference magic", "--reference: 'magic' is not a method"),
        ("-n 20,10", "must rise"),
        ("-n 10,", "with commas"),
        ("tsp cvrp", "only one"),
        ("tsp --capacity 50", "--capacity goes with"),
        ("--count 1e9", "from 1 to"),
        ("square.csv -n 5", "not with files"),
        ("square.csv -o square.csv", "overwrite an input"),
        ("nowhere.tsp", "cannot open"),
        ("-o table.tour", ".json, .svg or .txt"),
    ],
)
def test_bad_usage(wayfare, arguments, words):
    done = wayfare.run("eval", *arguments.split(), status=2)
    assert words in done.stderr
    assert done.stdout == ""


def by_name(result):
    return {method["name"]: method for method in result["methods"]}


def test_policies_at_several_sizes_and_limits(wayfare, models):
    methods = "policy:greedy:x8,policy:sample,policy:memento:temperature=2,policy:eas:attempts=3"
    arguments = ("-n", "12,20", "--count", 5, "--attempts", "2,6", "--model", models["tsp"])
    roles = ("--reference", "greedy", "--baseline", "policy:sample", "--iterations", 1)
    table = wayfare.run("eval", *arguments, *roles, "--methods", methods, "-o", "a.json").stdout
    sizes = json.loads(wayfare.read("a.json"))["sizes"]
    assert [size["set"]["stops"] for size in sizes] == [12, 20]
    for size in sizes:
        rows, references = by_name(size), size["references"]
        assert [row["attempts"] for row in rows.values()] == [8, 2, 6, 2, 6, 3, None]
        assert rows["policy:sample:attempts=6"]["rollouts"] == 6 * size["set"]["stops"]
        assert references == rows["greedy"]["costs"]
        assert rows["policy:greedy:x8"]["gap"] < 0
        for row in rows.values():
            baseline = rows[f"policy:sample:attempts={2 if row['attempts'] == 2 else 6}"]
            costs = zip(row["costs"], baseline["costs"], references, strict=True)
            differences = [(own - other) / reference for own, other, reference in costs]
            assert row["difference"] == pytest.approx(statistics.mean(differences), abs=1e-11)
            error = statistics.stdev(differences) / math.sqrt(5)
            assert row["difference_error"] == pytest.approx(error, abs=1e-11)
            assert f"{100 * row['difference']:.3f}%" in table
    wayfare.run("generate", "tsp", "-n", 20, "--seed", 3, "-o", "one.csv")
    search = ("--search", "memento", "--temperature", 2, "--attempts", 6, "--model", models["tsp"])
    alone = wayfare.answer("one.csv", "--method", "policy", *search)
    assert rows["policy:memento:temperature=2:attempts=6"]["costs"][2] == alone["cost"]


def test_the_reference_is_free_of_the_time_limit(wayfare):
    arguments = ("-n", 300, "--count", 2, "--iterations", 30, "--methods")
    timed = evaluate(wayfare, *arguments, "greedy", "--time", 1e-6, "--reference", "anneal")
    assert timed["references"] == evaluate(wayfare, *arguments, "anneal")["references"]


@pytest.mark.parametrize(
    ("arguments", "titles"),
    [
        ("-n 10", []),
        ("-n 10 --attempts 2,4", ["Gap against attempts, n = 10", "Gap against time, n = 10"]),
        ("-n 10,12", ["Gap against instance size", "Time against instance size"]),
        ("-n 9 --model a&b", ["Gap against model size, n = 9", "Time against model size, n = 9"]),
    ],
)
def test_the_plots_follow_what_varies(wayfare, models, arguments, titles):
    (wayfare.folder / "a&b").symlink_to(models["plain"])
    shared = ("--count", 2, "--attempts", 2, "--model", models["tsp"], "--reference", "greedy")
    wayfare.run("eval", *shared, "--methods", "policy:eas", *arguments.split(), "-o", "a.svg")
    words = ElementTree.fromstring(wayfare.read("a.svg")).itertext()
    assert [text for text in words if " against " in text] == titles
    assert "nan" not in wayfare.read("a.svg") and 'width="-' not in wayfare.read("a.svg")


def test_a_grid_of_starts_and_attempts_pairs_like_with_like(wayfare, models):
    shared = ("eval", "-n", 12, "--count", 3, "--model", models["tsp"], "--json", "--methods")
    grid = ("--starts", "2,5", "--attempts", "3,6", "--baseline", "policy:eas")
    rows = json.loads(wayfare.run(*shared, "policy:eas,policy:memento", *grid).stdout)["methods"]
    shapes = [(row["start_limit"], row["attempt_limit"]) for row in rows]
    assert shapes == [(2, 3), (2, 6), (5, 3), (5, 6)] * 2
    for eas, memento in zip(rows[:4], rows[4:], strict=True):
        assert memento["rollouts"] == memento["start_limit"] * memento["attempt_limit"]
        assert memento["difference"] == pytest.approx(memento["gap"] - eas["gap"])
        # A row's name is the method that gives it.
        alone = json.loads(wayfare.run(*shared, memento["name"]).stdout)["methods"][0]
        assert alone["costs"] == memento["costs"]
    assert "rise" in wayfare.run(*shared, "policy", "--starts", "5,2", status=2).stderr


def test_a_trace_has_what_shorter_runs_end_with(wayfare, models):
    """Sampling's attempts do not depend on its limit."""
    shared = ("eval", "-n", 12, "--count", 3, "--model", models["tsp"], "--reference", "exact")
    shared += ("--methods", "policy:sample,policy:memento+compass", "--json", "--attempts")
    traced = json.loads(wayfare.run(*shared, 100, "--trace", "-o", "trace.svg").stdout)["methods"]
    separate = json.loads(wayfare.run(*shared, "2,10,100").stdout)["methods"]
    trace = {point["attempts"]: point for point in traced[0]["trace"]}
    assert list(trace) == list(range(2, 101, 2))
    for row in separate[:3]:
        point = trace[row["attempt_limit"]]
        assert point["gap"] == pytest.approx(row["gap"], abs=1e-5)
        assert point["gap_error"] == pytest.approx(row["gap_error"], abs=1e-5)
    assert traced[1]["costs"] == separate[5]["costs"]
    assert traced[1]["trace"][-1]["gap"] == pytest.approx(traced[1]["gap"], abs=1e-5)
    assert traced[2]["trace"] == [] and "trace" not in separate[0]
    assert "Best gap within a run" in wayfare.read("trace.svg")
