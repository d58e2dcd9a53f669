"""The benchmark from end to end, on an instance whose optimum is known by construction."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bench.report import publish
from bench.suite import Results
from bench.suites import SUITES
from bench.suites.targets import Cell, Side, Targets
from bench.tsplib import write_instance

ROOT = Path(__file__).parents[2]


@pytest.fixture
def bench(tmp_path):
    """Runs the command with no peer on PATH. Every instance is a 4 x 4 grid: 16 steps of 100."""
    folder = tmp_path / "tsplib"
    folder.mkdir()
    grid = [(100 * (index % 4), 100 * (index // 4)) for index in range(16)]
    rows = ["name,type,nodes,optimum"]
    for name in Targets.INSTANCES.split():
        write_instance(folder / f"{name}.tsp", "EUC_2D", grid)
        rows.append(f"{name},TSP,16,1600")
    (folder / "optima.csv").write_text("\n".join(rows))
    (tmp_path / "page.md").write_text((ROOT / "docs/benchmarks.md").read_text())

    def bench(*arguments):
        places = ["--data", tmp_path, "--results", tmp_path, "--page", tmp_path / "page.md"]
        command = [sys.executable, "-m", "bench", *places, *arguments]
        environment = os.environ | {"PATH": str(folder)}
        subprocess.run(command, cwd=ROOT, env=environment, check=True)
        return (tmp_path / "page.md").read_text()

    return bench


def test_results_are_published_and_can_be_rewritten(bench, tmp_path):
    page = bench("targets", "no-options", "--seeds", "1")
    assert "Not installed, so not raced: LKH, jikken, linkern" in page
    assert "| 16 to 16 | the optimum in under a second |" in page
    runs = json.loads((tmp_path / "no-options.json").read_text())["cases"]["pr2392"]
    assert [(run["trace"][-1][1], run["verified"]) for run in runs] == [(1600, True)]
    assert ElementTree.parse(tmp_path / "plots/targets.svg").getroot().tag.endswith("svg")
    assert bench("targets", "no-options", "--rewrite") == page


def test_a_partial_run_is_not_published(bench):
    assert bench("targets", "--instances", "kroA100") == (ROOT / "docs/benchmarks.md").read_text()


@pytest.mark.parametrize("name", SUITES)
def test_every_suite_has_its_region(name, tmp_path):
    page = tmp_path / "page.md"
    page.write_text((ROOT / "docs/benchmarks.md").read_text())
    publish(SUITES[name], Results("the command", "", [], SUITES[name].default, {}), page)
    assert page.read_text().count("`the command`") == 1


@pytest.mark.parametrize(
    ("peer", "wayfare", "verdict"),
    [
        ((4, 100), (1, 100), "4.00x"),
        ((1, 100), (4, 100), "**0.250x, a miss**"),
        ((math.inf, 101), (2, 100), "over 5.00x"),
        ((2, 100), (math.inf, 101), "**under 0.200x, a miss**"),
        ((math.inf, 102), (math.inf, 101), "tour as short or shorter"),
        ((math.inf, 101), (math.inf, 102), "**longer tour, a miss**"),
    ],
)
def test_a_cell_is_judged_by_time_and_else_by_gap(peer, wayfare, verdict):
    cell = Cell("grid", 100, 10, Side("K", *peer), Side("Wayfare", *wayfare), None)
    assert cell.row()[-1] == verdict
