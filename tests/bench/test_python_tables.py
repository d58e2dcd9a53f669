"""The Python suite's tables, from runs whose verdicts are plain."""

from dataclasses import replace

from bench.package import names
from bench.solver import Run
from bench.suite import Results
from bench.suites import SUITES


def run(solver, seconds, cost=100, instance="case", size=10, **fields):
    return replace(Run.of_call(solver, instance, size, 1, seconds, cost), **fields)


def tables(case, *runs):
    suite = SUITES["python"]
    return suite.tables(Results("", "", [], suite.default, {case: list(runs)}))


def test_a_call_is_held_to_its_own_limit():
    text = tables(names.CALLS, run("Wayfare", 0.002), run("Wayfare", 0.002, instance=names.IMPORT))
    assert "| case | **2.00 ms, a miss** | 100 µs |" in text
    assert "| 2.00 ms | 30.0 ms |" in text


def test_a_batch_is_judged_by_its_second_core():
    text = tables(names.BATCHES, run("Wayfare", 3, threads=1), run("Wayfare", 2, threads=2))
    assert "| 3.00 s | 2.00 s | **1.50x, a miss** |" in text


def test_a_lead_is_over_the_faster_peer():
    seconds = {"SciPy": 8, "lap": 4, names.DROP_IN: 2, names.ASSIGN: 5}
    text = tables("uniform", *(run(*pair) for pair in seconds.items()))
    assert "| 2.00 s | 2.00x | 5.00 s | **0.800x, a miss** |" in text
    assert "| 2.00 s | SciPy's 8.00 s |" in text


def test_a_longer_tour_is_no_win_however_quick():
    text = tables(names.TOURS, run(names.ELKAI, 9), run("Wayfare", 1, cost=101, target=100))
    assert "| cut off | **0.00x, a miss** |" in text


def test_pyvrp_is_read_at_each_limit():
    peer = run("PyVRP", 2, trace=[(0.1, 110), (1.5, 101)])
    own = [run("Wayfare", limit, cost=105, limit=limit, optimum=100) for limit in (1, 2)]
    text = tables(names.VEHICLES[0], peer, *own)
    assert "| 1 s | 10.00% | 5.00% |" in text
    assert "| 2 s | 1.00% | **5.00%, a miss** |" in text
