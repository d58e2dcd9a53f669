"""The policy's speed tables, from runs whose rates are known."""

from dataclasses import replace

from bench.policy import names
from bench.solver import Run
from bench.suite import Results, Settings
from bench.suites.policy_speed import PolicyGpu, PolicySpeed


def run(solver, task, work, threads=1):
    call = Run.of_call(solver, task, 100, 1, 2.0, 0)
    return replace(call, threads=threads, details={"work": 2 * work, "batch": 4})


def tables(cases):
    return PolicySpeed().tables(Results("", "", [], Settings(seeds=1, cap=1), cases))


def test_leads_costs_and_misses():
    text = tables(
        {
            "TSP100-published": [
                run(names.PYTORCH, names.SAMPLE, 1000),
                run(names.WIDEST, names.SAMPLE, 20000),
                run(names.AVX2, names.SAMPLE, 9000),
                run(names.WIDEST, names.SAMPLE, 38000, threads=2),
                run(names.WIDEST, names.MEMENTO, 8000),
                run(names.WIDEST, names.EAS, 5000),
                run(names.WIDEST, names.TRAIN, 50),
            ]
        }
    )
    assert "| 1,000 (4) | 20,000 | 20.0x | 9,000 | **9.00x, a miss** | 10x |" in text
    assert "| training, instances | - | 50.0 | - | - | - | - |" in text
    assert "| 5.00 ms | **2.50x, a miss** | 4.00x | 1.90x | - |" in text


def test_a_slower_product_is_a_miss():
    runs = [
        run(solver, names.label("64 to 192", product), work * 1e9)
        for product, own in [(names.FORWARD, 150), (names.INPUTS, 100), (names.WEIGHTS, 80)]
        for solver, work in [(names.WIDEST, own), (names.BLAS, 100)]
    ]
    row = "| 150 and 100, 1.50x | 100 and 100, 1.00x | 80 and 100, **0.800x, a miss** |"
    assert row in tables({names.PRODUCTS: runs})


def test_the_gpu_has_its_own_goal():
    runs = [run(names.PYTORCH, names.SAMPLE, 1000), run(names.WIDEST, names.SAMPLE, 6000)]
    runs += [run(names.WIDEST, names.MEMENTO, 500), run(names.WIDEST, names.EAS, 250)]
    results = Results("", "", [], Settings(seeds=1, cap=1), {"TSP100-published": runs})
    text = PolicyGpu().tables(results)
    assert "| 1,000 (4) | 6,000 | 6.00x | 5x |" in text
    assert "| TSP100 | 16.7 ms | 200 ms | 400 ms |" in text
