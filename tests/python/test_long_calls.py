"""Progress, Ctrl-C, threads, forks and batches. A search that is not stopped takes a minute."""

import contextlib
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from distributed import Client, LocalCluster

import wayfare

LONG = wayfare.generate_cvrp(200)
SLOW_COSTS = np.outer(np.arange(1500.0), np.arange(1500.0))


@contextlib.contextmanager
def ctrl_c():
    """The timer can only fire while the call has released the GIL."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            timer.start()
            yield caught
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


def test_ctrl_c_keeps_the_best_plan():
    with ctrl_c() as caught:
        wayfare.solve(LONG, time=60)
    assert caught.value.plan.stopped == "cancelled"


def test_ctrl_c_ends_a_batch_and_its_threads():
    with ctrl_c() as caught:
        wayfare.solve_many([LONG] * 5, time=60, threads=2)
    assert [plan.stopped for plan in caught.value.plans[:2]] == ["cancelled"] * 2
    assert isinstance(caught.value.plans[-1], wayfare.NoPlan)
    assert "wayfare" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize(
    "call",
    [
        lambda: wayfare.assign(SLOW_COSTS, method="hungarian"),
        lambda: wayfare.linear_sum_assignment(np.broadcast_to(SLOW_COSTS, (2000, 1500, 1500))),
        lambda: wayfare.linear_sum_assignment(
            np.broadcast_to(SLOW_COSTS[:60, :60], (200_000, 60, 60))
        ),
        lambda: wayfare.evaluate(["auto"], "cvrp", count=50, time=1),
        lambda: wayfare.Annealer(wayfare.generate_tsp(100)).step(10**7),
    ],
)
def test_ctrl_c_ends_other_calls(call):
    with ctrl_c():
        call()


def test_only_true_cancels():
    seen = []

    def progress(report):
        seen.append(report)
        return True if len(seen) == 4 else len(seen)

    plan = wayfare.solve(LONG, time=60, progress=progress)
    assert plan.stopped == "cancelled" and len(seen) == 4
    assert seen[0].seconds < seen[-1].seconds


@pytest.mark.parametrize(
    "call",
    [
        lambda progress: wayfare.solve(LONG, time=60, progress=progress),
        lambda progress: wayfare.solve_many([LONG] * 3, time=60, progress=progress),
        lambda progress: wayfare.assign(SLOW_COSTS, method="hungarian", progress=progress),
        lambda progress: wayfare.evaluate(["auto"], [LONG], time=60, progress=progress),
    ],
)
def test_a_callbacks_exception_propagates(call):
    with pytest.raises(ZeroDivisionError):
        call(lambda _: 1 / 0)


def test_the_bar_is_opt_in(capfd):
    wayfare.solve(LONG, time=0.05)
    assert capfd.readouterr() == ("", "")
    wayfare.solve(LONG, time=0.05, progress=True)
    wayfare.solve(LONG, iterations=20, progress=True)
    out, err = capfd.readouterr()
    assert not out and "%|" in err


def cost_on_two_threads(problem):
    return wayfare.solve(problem, iterations=20, threads=2).cost


def test_threads_and_forked_workers_repeat_a_run():
    problem = wayfare.generate_tsp(300)
    expected = [cost_on_two_threads(problem)] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cost_on_two_threads, [problem] * 4)) == expected
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        assert list(pool.map(cost_on_two_threads, [problem] * 4)) == expected


def test_a_batch_keeps_its_order_and_its_failures(random):
    problems = [random.random((size, 2)) for size in random.integers(1, 9, 1500)]
    expected = [wayfare.solve(problem).cost for problem in problems]
    problems[700:700] = [[[np.nan, 0]], wayfare.Problem(matrix=np.full((3, 3), np.inf))]
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        for executor in None, pool:
            plans = wayfare.solve_many(iter(problems), executor=executor)
            assert [type(plans.pop(700)), type(plans.pop(700))] == [ValueError, wayfare.Infeasible]
            assert [plan.cost for plan in plans] == expected
    with pytest.raises(ValueError, match=r"problems\[700\]"):
        wayfare.solve_many(problems, errors="raise")
    with pytest.raises(TypeError, match="tiem"):
        wayfare.solve_many(problems, tiem=1)
    assert wayfare.solve_many([]) == []


def test_dask_survives_a_killed_worker_and_a_bad_instance(tmp_path):
    problems = [wayfare.generate_cvrp(30, seed=seed) for seed in range(14)]
    problems[5] = wayfare.Problem(problems[5], capacity=1)
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
    )
    with cluster, Client(cluster) as client:
        workers, finished_at_kill = client.run(os.getpid), []

        def kill_a_busy_worker(progress):
            if progress.iterations >= 2 and not finished_at_kill:
                busy = next(worker for worker, tasks in client.processing().items() if tasks)
                os.kill(workers[busy], signal.SIGKILL)
                finished_at_kill.append(progress.iterations)

        plans = wayfare.solve_many(problems, executor=client, time=0.1, progress=kill_a_busy_worker)
    assert finished_at_kill[0] < len(problems)
    assert isinstance(plans.pop(5), wayfare.Infeasible)
    for problem, plan in zip(problems[:5] + problems[6:], plans, strict=True):
        assert plan.problem is problem and wayfare.check(problem, plan).cost == plan.cost
