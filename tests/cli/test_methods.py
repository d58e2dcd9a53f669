"""What the command says of a plan's quality, and its options for each method."""

import re

import pytest


@pytest.fixture
def points(wayfare):
    wayfare.run("generate", "tsp", "-n", 150, "-o", "points.csv")
    return "points.csv"


@pytest.mark.parametrize("method", ["auto", "greedy", "double-tree", "christofides", "anneal"])
def test_the_report_never_claims_more_than_the_json(wayfare, points, method):
    answer = wayfare.answer(points, "--method", method)
    report = wayfare.solve(points, "--method", method).stdout
    assert answer["gap"] == pytest.approx(answer["cost"] / answer["bound"] - 1)
    claim = re.search(r"at most ([\d.]+)% above the best possible \(bound ([\d.]+)\)", report)
    assert claim
    assert 100 * answer["gap"] <= float(claim[1]) <= 110 * answer["gap"]
    assert answer["bound"] * (1 - 1e-6) <= float(claim[2]) <= answer["bound"]
    guarantee = {"double-tree": 2, "christofides": 1.5}.get(method)
    assert answer["guarantee"] == guarantee
    assert (f"guarantees at most {guarantee} times" in report) == (guarantee is not None)


def test_a_negative_bound_has_no_gap(wayfare):
    rows = (",".join(str(-((a * b + a + b) % 23)) for a in range(30)) for b in range(30))
    wayfare.write("gains.csv", "\n".join(rows))
    arguments = ("gains.csv", "--method", "greedy")
    answer = wayfare.answer(*arguments)
    assert answer["bound"] < answer["cost"] < 0
    assert answer["gap"] is None
    assert "no plan costs less than -" in wayfare.solve(*arguments).stdout


def test_exact_says_when_a_limit_ended_it(wayfare):
    wayfare.run("generate", "tsp", "-n", 3000, "-o", "many.csv")
    assert "--exact asks for was not finished" in wayfare.solve("many.csv", "--exact").stdout
    report = wayfare.run("solve", "square.csv", "--exact").stdout
    assert "Proven optimal" in report
    assert "not finished" not in report


def test_exact_proves_a_few_customers_and_refuses_many(wayfare):
    for count in (12, 100):
        wayfare.run("generate", "cvrp", "-n", count, "-o", f"{count}.vrp")
    assert wayfare.answer("12.vrp", "--exact")["status"] == "optimal"
    assert "reaches about 16" in wayfare.run("solve", "100.vrp", "--exact", status=2).stderr


def test_the_annealing_options_reach_the_method(wayfare, points):
    def cost(*options):
        return wayfare.answer(points, "--method", "anneal", *options)["cost"]

    greedy = wayfare.answer(points, "--method", "greedy")["cost"]
    assert cost() == cost() < greedy
    assert cost("--temperature", 100, "--cooling", 1) == pytest.approx(greedy)
    others = [("--seed", 2), ("--flips", 7), ("--mutation", "move"), ("--mutation", "reverse")]
    assert len({cost(), *(cost(*options) for options in others)}) == 5


def test_annealing_is_no_worse_than_its_initial_plan(wayfare, points):
    good = wayfare.answer(points, "--iterations", 500, "-o", "good.json")["cost"]
    answer = wayfare.answer(points, "--method", "anneal", "--initial", "good.json")
    assert answer["cost"] <= good * (1 + 1e-12)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--temperature 1", "--temperature goes with the anneal and policy methods"),
        ("--method greedy --mutation both", "--mutation goes with the anneal method"),
        ("--method anneal --temperature -1", "temperature must be"),
        ("--method anneal --cooling 1.01", "at most 1"),
        ("--method anneal --flips 0", "whole number from 1"),
        ("--method anneal --vehicles 2", "cannot honour vehicles"),
        ("--method christofides --vehicles 2", "christofides"),
    ],
)
def test_options_that_do_not_fit_the_method(wayfare, options, words):
    assert words in wayfare.solve("square.csv", *options.split(), status=2).stderr
