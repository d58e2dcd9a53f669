"""The pointer networks' tables from known runs, and the models that their suites train."""

import json
import subprocess
from dataclasses import replace

import pytest

from bench import training
from bench.comparison import EAS, MEMENTO, SAMPLE
from bench.data import Data
from bench.policy import names
from bench.solver import Run
from bench.suite import Results, Settings
from bench.suites import SUITES
from bench.suites.pointer_tours import ACTIVE, EXACT, GREEDY_RL, LABELS, OR_TOOLS
from bench.wayfare import WAYFARE

FIGURES, TOURS = SUITES["pointer-figures"], SUITES["pointer-tours"]
TINY = Settings(seeds=1, cap=0, scale=1e-4)


def tables(suite, cases):
    return suite.tables(Results("", "", [], TINY, cases))


def scored(*rows):
    """Each row is a model, a size, and the shares that are exact, covered and not simple."""
    keys = "model", "stops", "exact", "coverage", "not_simple"
    shared = {"count": 1000, "exact_error": 0.01, "seconds": 0.002}
    results = [dict(zip(keys, row, strict=True)) | shared for row in rows]
    return FIGURES.read(json.dumps({"results": results}).encode())


def tours(method, costs, optimum=5, attempts=1):
    calls = (Run.of_call("", method, 50, seed, 0.5, cost) for seed, cost in enumerate(costs))
    return [replace(run, optimum=optimum, details={"attempts": attempts}) for run in calls]


def test_each_task_has_its_own_speed_goal():
    runs = [
        replace(
            Run.of_call(solver, task, 50, 1, 1.0, 0), threads=1, details={"work": work, "batch": 4}
        )
        for task in (names.ALONE, names.TRAIN)
        for solver, work in ((names.PYTORCH, 100), (names.WIDEST, 250))
    ]
    text = tables(SUITES["pointer-speed"], {names.HULL: runs})
    assert "one instance | 100 (4) | 250 | **2.50x, a miss** | - | - | 3x |" in text
    assert "instances | 100 (4) | 250 | 2.50x | - | - | 2x |" in text


def test_figures_stand_beside_the_published_ones():
    hull = scored(
        ("shipped:hull", 10, 0.9, 0.999, 0.01),
        ("shipped:hull", 50, 0.6, 0.999, 0),
        ("shipped:hull", 200, 0.1, 0.995, 0.02),
    )
    delaunay = scored(("shipped:delaunay", 5, 0.85, 0.95, 0))
    text = tables(FIGURES, {"hull": hull, "delaunay": delaunay})
    assert "| 90.0% ± 1.0% (87.0%) | 99.90% (99.8%) | 1.0% | 2.00 ms | 87% exact |" in text
    assert "| **60.0% ± 1.0%, a miss** (69.6%) |" in text
    assert "| **99.50%, FAIL, a miss** (99.9%) | 2.0% | 2.00 ms | 99% of the area |" in text
    assert "| 85.0% ± 1.0% (80.7%) | 95.00% (93.0%) | 2.00 ms | 80% exact |" in text


@pytest.mark.parametrize(("attention", "missed"), [(0.3, False), (0, True), (0.8, True)])
def test_the_order_of_the_models_is_judged(attention, missed):
    runs = scored(
        ("run/hull-seq2seq/model.safetensors", 50, 0, None, 1),
        ("run/hull-attention/model.safetensors", 50, attention, 0.99, 0),
        ("run/hull-pointer/model.safetensors", 50, 0.7, 0.99, 0),
    )
    text = tables(FIGURES, {"models": runs})
    assert ("a miss" in text) == missed
    assert "| seq2seq | 1,000 | 0.0% ± 1.0% (1.9%) | FAIL (FAIL) | 100.0% |" in text


def test_tours_are_held_to_the_optimum():
    runs = {method: tours(method, [5, 5]) for method in LABELS}
    runs[GREEDY_RL] = tours(GREEDY_RL, [5.2, 5.4])
    runs[OR_TOOLS] = tours(OR_TOOLS, [5.1, 5.1], optimum=None)
    sampled = tours(SAMPLE, [5.05, 5.1], attempts=40) + runs[EXACT]
    rivals = [run for method in (MEMENTO, EAS, ACTIVE) for run in tours(method, [5, 5.05])]
    greedy = [run for each in runs.values() for run in each]
    text = tables(TOURS, {"greedy50": greedy, "sampling": sampled, "searches": sampled + rivals})
    assert "| Greedy-RL | 2 | 5.300 (5.95) | **6.000% ± 2.000%, 500 ms, a miss** | 5% |" in text
    assert "| OR-Tools | 2 | 5.100 (5.80) | 2.000% ± 0.000%, 500 ms | - |" in text
    assert (
        "| 1,280 samples | 2 | 5.075 (5.75) | 5.000 (5.68) | 1.500% ± 0.500%, 500 ms | 2% |" in text
    )
    assert "| active search | 2 | 0.500% ± 0.500%, 500 ms | -1.000% ± 0.000% |" in text


def test_the_examples_are_trained_once(tmp_path, monkeypatch):
    data = Data(tmp_path, tmp_path, None, tmp_path)

    def measure(suite, *cases):
        return tables(suite, {case: suite.run_wayfare(case, data, TINY, []) for case in cases})

    figures, curve = measure(FIGURES, "models", "tours"), measure(TOURS, "learning")
    assert "| seq2seq with attention | 2 |" in figures and "| Pointer Network | 2 |" in figures
    assert "| last measurement | 64 |" in curve
    monkeypatch.setattr(WAYFARE, "program", "false")
    assert (measure(FIGURES, "models", "tours"), measure(TOURS, "learning")) == (figures, curve)
    with pytest.raises(subprocess.CalledProcessError):
        training.train_example("tsp10-pointer", data, 1)
