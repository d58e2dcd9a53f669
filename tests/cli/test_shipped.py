"""The shipped weights and the example configuration, against the classical solver."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SEARCHES = ["greedy", "sample", "sgbs", "eas", "memento", "compass", "memento+compass"]
REFERENCES = {"tsp": "auto:iterations=100", "cvrp": "auto:iterations=30000"}


def gaps(wayfare, kind, searches, *arguments):
    methods = ",".join(f"policy:{search}" for search in searches)
    options = ("--methods", methods, "--reference", REFERENCES[kind], "--json")
    result = json.loads(wayfare.run("eval", kind, *options, *arguments).stdout)
    return [method["gap"] for method in result["methods"][: len(searches)]]


@pytest.mark.parametrize(("kind", "most"), [("tsp", 0.015), ("cvrp", 0.06)])
def test_every_search_is_good_without_a_path(wayfare, kind, most):
    assert max(gaps(wayfare, kind, SEARCHES, "--count", 2, "--attempts", 12)) < most


def test_the_weights_total_under_10_megabytes():
    sizes = [path.stat().st_size for path in ROOT.glob("models/*.safetensors")]
    assert len(sizes) >= 2 and sum(sizes) < 10e6


def test_the_example_learns(wayfare):
    example = json.loads((ROOT / "examples/train-tsp20.json").read_text())
    example["held_out"]["count"] = 40
    example["stages"][0] |= {"steps": 200, "labels": 500, "measure_every": 1000}
    example["stages"][1] |= {"steps": 10, "measure_every": 1000}
    untrained = example | {"stages": [example["stages"][0] | {"steps": 1, "rate": 1e-9}]}

    def final_gap(settings, folder):
        done = wayfare.run("train", "-", "-o", folder, "--json", input=json.dumps(settings))
        return json.loads(done.stdout.splitlines()[-1])["gap"]

    before, after = final_gap(untrained, "before"), final_gap(example, "after")
    assert after < before / 4
