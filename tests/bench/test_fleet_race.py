"""The vehicle peers' output, the journal of their runs, and tables of incomplete results."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from bench.data import Data
from bench.fleet_peers import FILO2, HGS, PYVRP
from bench.journal import Entry, Journal
from bench.process import Process
from bench.solver import Job, Run
from bench.suite import Results
from bench.suites import SUITES
from bench.wayfare import WAYFARE

PLAN = "Route #1: 2 1\nRoute #2: 3\nCost 20\n"
TOUR = [0, 2, 1, 0, 3]
X_SET = SUITES["fleet-x"]


def process(output=""):
    return Process(1.5, 1.5, False, output.encode(), [])


def run(solver, limit, trace, seed=1, share=1.0):
    job = ("file", 4, 100, seed, 1, None, limit, None)
    return Run(solver.name, *job, limit, share * limit, trace, True, {"megabytes": 1})


def test_hgs_has_a_trace_in_its_progress_file(tmp_path):
    assert HGS.answer(process(), tmp_path).tour is None
    (tmp_path / "plan").write_text(PLAN)
    (tmp_path / "plan.PG.csv").write_text("a;b.vrp;1;25;0.001\na;b.vrp;1;20;0.75\n")
    answer = HGS.answer(process(), tmp_path)
    assert (answer.trace, answer.tour) == ([(0.001, 25), (0.75, 20)], TOUR)


def test_filo2_is_timed_as_a_process(tmp_path):
    (tmp_path / "file.vrp_seed-1.vrp.sol").write_text(PLAN)
    answer = FILO2.answer(process(), tmp_path)
    assert (answer.trace, answer.tour) == ([(1.5, 20)], TOUR)
    with pytest.raises(RuntimeError, match="TIMELIMIT"):
        FILO2.answer(process("Error: unknown argument '--optimization-seconds'."), tmp_path)


@pytest.mark.parametrize(("trace", "tour"), [([[0.5, 20]], TOUR), ([], None)])
def test_pyvrp_has_a_plan_only_if_it_was_feasible(tmp_path, trace, tour):
    (tmp_path / "plan").write_text(json.dumps({"trace": trace, "routes": [[2, 1], [3]]}))
    assert PYVRP.answer(process(), tmp_path).tour == tour


@pytest.mark.parametrize("first", [0, 1])
def test_wayfare_may_number_stops_from_zero_or_one(tmp_path, first):
    routes = [{"stops": [str(stop + first) for stop in stops]} for stops in ([0, 2, 1], [0, 3])]
    plan = {"cost": 20, "routes": routes, "seconds": 1, "iterations": 1}
    plan |= {"status": "feasible", "bound": None}
    assert WAYFARE.answer(process(json.dumps(plan)), tmp_path).tour == TOUR


@pytest.fixture
def fill(tmp_path, monkeypatch):
    """Asks the journal for runs of a peer that gets these shares of a core. Returns what ran."""
    instance = Data(tmp_path, tmp_path).uniform_fleet(3, 50, 1)

    def fill(peer, limits, shares=(1, 1, 1)):
        ran, remaining = [], iter(shares)

        def pretend(job):
            ran.append(job.limit)
            return run(peer, job.limit, [(0.1, 101)], share=next(remaining))

        monkeypatch.setattr(peer, "run", pretend)
        monkeypatch.setattr(peer, "installed", lambda: True)
        for limit in limits:
            Journal(tmp_path / "peers").fill(Entry(peer, Job(instance, seed=1, limit=limit), ()))
        return ran

    return fill


def test_a_saved_run_is_not_repeated(fill):
    assert fill(FILO2, [10, 1]) == [10, 1]
    assert fill(FILO2, [60, 10, 1]) == [60]


def test_a_long_run_stands_for_shorter_ones_of_an_anytime_peer(fill):
    assert fill(HGS, [10, 1, 60]) == [10, 60]


def test_a_starved_run_is_never_kept(fill):
    assert fill(HGS, [1], shares=(0.9, 0.5, 0.94)) == [1, 1, 1]
    assert fill(HGS, [1], shares=(0.9, 0.96)) == [1, 1]
    assert fill(HGS, [1]) == []


@pytest.fixture
def results():
    """The second file has the longest limit, and no run of PyVRP."""
    cases = {
        "X-n115-k10": [
            run(HGS, 10, [(0.5, 104), (5, 101)]),
            run(HGS, 10, [(2, 106), (5, 101)], seed=2),
            run(FILO2, 1, [(1.01, 102)]),
            run(PYVRP, 10, [(0.5, 101)]),
            run(WAYFARE, 0.25, [(0.26, 103)]),
            run(WAYFARE, 2.5, [(2.5, 102)]),
        ],
        "X-n153-k22": [
            run(HGS, 60, [(0.5, 103), (5, 102), (50, 100)]),
            run(FILO2, 1, [(1.01, 104)]),
            run(WAYFARE, 0.25, [(0.25, 102)]),
            run(WAYFARE, 2.5, [(2.5, 102)]),
        ],
    }
    return Results("", "", [], X_SET.default, cases)


def test_a_mean_says_what_it_rests_on(results):
    rows = [line.strip("| ").split(" | ")[3:] for line in X_SET.tables(results).splitlines()[2:5]]
    assert rows[0] == [
        "2.500% (1 seed)",
        "3.000% (1 seed)",
        "4.000% (1 to 2 seeds)",
        "1.000% (1 seed, only 1 of 2 files)",
        "2.000% (1 seed)",
    ]
    assert rows[1][:3] == ["**2.000% (1 seed), a miss**", "-", "1.500% (1 to 2 seeds)"]
    assert rows[2] == ["-", "-", "0.000% (1 seed)", "-", "0.000% (1 seed)"]


def test_the_plot_copes_with_missing_runs(results):
    assert "2 X files" in "".join(ElementTree.fromstring(X_SET.plot(results)).itertext())


@pytest.mark.parametrize("name", [name for name, suite in SUITES.items() if suite.journalled])
def test_a_table_copes_with_no_runs_at_all(name, results):
    assert "| - |" in SUITES[name].tables(replace(results, cases={"X-n115-k10": []}))
