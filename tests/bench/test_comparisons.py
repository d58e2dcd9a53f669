"""The learned solvers' suites, shrunk to a tiny model on small instances."""

import copy
import json
import re
import subprocess
from dataclasses import replace

import pytest

from bench import comparison
from bench.data import Data
from bench.report import publish
from bench.solver import Run
from bench.suite import Results
from bench.suites import GROUPS, SUITES
from bench.wayfare import WAYFARE


@pytest.mark.parametrize("suite", GROUPS["policies"], ids=lambda suite: suite.name)
def test_a_suite_is_published_and_repeats_no_work(suite, tiny, tmp_path, monkeypatch):
    command = [WAYFARE.program, "train", "-", "-o", tmp_path, "--threads", "1"]
    subprocess.run(command, input=json.dumps(tiny(suite.problem)), text=True, check=True)
    weights = (tmp_path / "model.safetensors").rename(tmp_path / f"{suite.weights}.safetensors")
    data, settings = Data(tmp_path, tmp_path, None, tmp_path), replace(suite.default, scale=0.001)
    monkeypatch.setattr("bench.suites.policy_cost.WIDTHS", (16, 32))
    small = {
        case: replace(each, sizes=[8], options=[*each.options, "--model", str(weights)])
        for case, each in suite.comparisons(data).items()
    }
    suite = copy.copy(suite)
    suite.comparisons, suite.reference = lambda data: small, "auto:iterations=20"
    monkeypatch.setattr("bench.training.MODELS", tmp_path)

    def measure():
        cases = {case: suite.run_wayfare(case, data, settings, []) for case in small}
        return Results("", "", [], settings, cases, suite.drawings(data, settings))

    results = measure()
    monkeypatch.setattr(WAYFARE, "program", "false")
    assert measure() == results
    page = tmp_path / "page.md"
    page.write_text(f"<!-- {suite.name} -->\n<!-- /{suite.name} -->")
    publish(suite, results, page)
    links = set(re.findall(r"\]\((plots/.*)\)", page.read_text()))
    assert links and links == {f"plots/{path.name}" for path in tmp_path.glob("plots/*")}
    weights.write_bytes(b"other weights")
    with pytest.raises(subprocess.CalledProcessError):
        measure()


def test_goals_are_judged_on_paired_gaps():
    def runs(method, costs):
        calls = (Run.of_call("", method, 100, seed, 0.5, cost) for seed, cost in enumerate(costs))
        return [replace(run, optimum=100) for run in calls]

    sampled = runs(comparison.SAMPLE, [102, 108])
    cases = {
        "greedy": runs(comparison.GREEDY, [101, 103]),
        "duel100": sampled + runs(comparison.MEMENTO, [101, 106.8]),
        "duel200": sampled + runs(comparison.MEMENTO, [102, 106]),
    }
    suite = SUITES["policy-tsp"]
    assert [row[2] for row in suite.targets(cases)] == [
        "**2.000% ± 1.000%, 500 ms, a miss**",
        "-1.100% ± 0.100%",
        "**-1.000% ± 1.000%, a miss**",
    ]
