"""The assignment race with scripted contenders, and the tables that are made of its runs."""

import math
import signal
from xml.etree import ElementTree

import numpy as np
import pytest

from bench.assignment import race
from bench.assignment.contender import Contender
from bench.assignment.names import AVX2, HUNGARIAN, LAP, SCIPY, WIDEST, name
from bench.assignment.peak import weigh
from bench.assignment.problem import Problem
from bench.assignment.race import Heat
from bench.assignment.times import lap_is_hopeless
from bench.suite import Results
from bench.suites import SUITES

HEAT = Heat("tiny", 1, [Problem(np.array([[1.0, 2], [2, 1]]))])


class Scripted(Contender):
    def __init__(self, name, answer=(0, 1), work=lambda: None):
        self.name, self.answer, self.work, self.inputs = name, answer, work, []
        self.is_peer = self.may_hang = name in (SCIPY, LAP)

    def solve(self):
        self.work()

    def take_answers(self):
        return np.array([self.answer])


@pytest.fixture
def impatient(monkeypatch):
    for limit in "LEAST_PATIENCE", "REFERENCE_PATIENCE", "FATAL_SECONDS":
        monkeypatch.setattr(race, limit, 0.3)


def test_a_wrong_answer_fails_the_race(capfd):
    with pytest.raises(RuntimeError):
        race.race(HEAT, [Scripted(SCIPY), Scripted(WIDEST, answer=(1, 0))])
    assert "Wayfare on tiny (2, 2), seed 1, problem 0: the cost is 4.0" in capfd.readouterr().err


def test_a_peer_that_hangs_is_cut_off(impatient):
    runs = race.race(HEAT, [Scripted(SCIPY), Scripted(LAP, work=signal.pause), Scripted(WIDEST)])
    assert {run.solver: run.verified for run in runs} == {SCIPY: True, WIDEST: True, LAP: False}
    assert runs[-1].seconds == math.inf


@pytest.mark.parametrize("hanging", [SCIPY, WIDEST])
def test_the_race_fails_without_wayfare_or_without_any_peer(hanging, impatient):
    contenders = {solver: Scripted(solver) for solver in (SCIPY, WIDEST)}
    contenders[hanging].work = signal.pause
    with pytest.raises(TimeoutError, match=f"{hanging} hangs"):
        race.race(HEAT, list(contenders.values()))


def test_memory_that_was_freed_again_is_counted():
    runs = weigh(HEAT, [Scripted(SCIPY), Scripted(WIDEST, work=lambda: np.ones(5_000_000))])
    assert [run.details["megabytes"] for run in runs] == pytest.approx([0, 40], abs=4)


def runs(size, seconds, instance="", iterations=None, **details):
    heat = Heat(instance, 1, [Problem(np.empty((1, size)))])
    counts = iterations or {}
    return [heat.record(key, time, time, details, counts.get(key)) for key, time in seconds.items()]


def results(cases):
    return Results("", "", [], SUITES["assignment-dense"].default, cases)


@pytest.mark.parametrize(
    ("size", "scipy", "lap", "hopeless"),
    [(500, 1, 3, True), (500, 1, 1.5, False), (100, 1, math.inf, False), (500, 1e-3, 1e-2, False)],
)
def test_lap_is_skipped_only_when_far_behind(size, scipy, lap, hopeless):
    assert lap_is_hopeless(runs(size, {SCIPY: scipy, LAP: lap})) == hopeless


def test_each_build_is_judged_against_the_faster_peer():
    own = {name(WIDEST): 1, name(AVX2): 2}
    measured = runs(100, {SCIPY: 5, LAP: math.inf} | own) + runs(500, {SCIPY: 90, LAP: 20} | own)
    text = SUITES["assignment-dense"].tables(results({"uniform": measured}))
    assert "| 100 | 1 | 5.00 s | cut off | 1.00 s | 2x | 5.00x | 2.50x |" in text
    assert "| 15x | 20.0x | **10.0x, a miss** |" in text
    assert "Wayfare: 2 of 2 goals met. AVX2 only: **1 of 2 goals met, a miss**." in text


def test_learned_duals_are_judged_and_plotted():
    counts = {
        name(HUNGARIAN): 190,
        name(HUNGARIAN, "learned"): 100,
        name(HUNGARIAN, "peeled"): 125,
    }
    own = {name(WIDEST, start): 1 for start in ("learned", "peeled", "streamed")}
    seconds = {SCIPY: 7, LAP: 30, name(WIDEST): 3} | own | counts
    measured = results({"skin": runs(500, seconds, "integers", counts)})
    text = SUITES["assignment-learned"].tables(measured)
    assert "| 1.8x | 1.90x | **1.52x, a miss** |" in text
    assert "| 8x | **7.00x, a miss** | 3.00x |" in text
    picture = ElementTree.fromstring(SUITES["assignment-learned"].plot(measured))
    assert {"190", "7.00 s"} <= set(picture.itertext())


def test_useless_predictions_are_judged_by_the_worst():
    times = {"cold": 2, "random": 2.2, "negated": 3, "random, peeled": 2.4, "negated, peeled": 2}
    seconds = {SCIPY: 9} | {name(WIDEST, start): time for start, time in times.items()}
    text = SUITES["assignment-useless"].tables(results({"uniform": runs(100, seconds)}))
    assert "The worst is **1.50x, a miss**; peeled, it is 1.20x." in text


@pytest.mark.parametrize(("power", "verdicts"), [(1, "4.0x | 25.0%"), (2, "miss** | **100.0%")])
def test_memory_is_judged_by_growth_and_by_share(power, verdicts):
    measured = [
        run
        for scale in (1, 4)
        for run in runs(scale, {SCIPY: 1, name(WIDEST): 1}, megabytes=scale**power, matrix=scale**2)
    ]
    assert verdicts in SUITES["assignment-memory"].tables(results({"wide": measured}))
