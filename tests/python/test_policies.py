"""Learned policies, with tiny models."""

import io
import json
import os
import pickle
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import wayfare


@pytest.fixture(scope="module")
def model(tiny, tmp_path_factory):
    return wayfare.train(tiny(), output=tmp_path_factory.mktemp("run"), threads=1)


@pytest.fixture
def policy(model):
    problem = wayfare.generate_tsp(15)
    return lambda **options: wayfare.solve(
        problem, **{"method": "policy", "model": model} | options
    )


def test_keywords_reach_the_search(policy):
    greedy = policy()
    assert wayfare.check(greedy.problem, greedy.routes).cost == greedy.cost
    assert (greedy.attempts, greedy.rollouts, policy(augment=True).rollouts) == (1, 15, 120)
    plan = policy(search="memento+compass", attempts=32, starts=3, memory_from=0.25, device="cpu")
    assert pickle.loads(pickle.dumps(plan)).rollouts == 96
    assert json.loads(plan.to_text("json"))["rollouts"] == 96
    assert policy(search="sgbs", beam=1, expansion=1).cost == pytest.approx(greedy.cost)
    cold, hot = (policy(search="sample", attempts=1, temperature=t).cost for t in (0.001, 1000))
    assert cold < hot
    assert wayfare.solve(greedy.problem).attempts == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"device": "cuda"}, "cannot use CUDA"),
        ({"search": "beam"}, "not for the distance variant"),
        ({"search": "best"}, "sample.sgbs.eas"),
        ({"temperature": 0}, "above 0"),
        ({"attempts": 0}, "whole number from 1"),
        ({"method": "auto"}, "policy method only"),
        ({"demands": [0] + [1] * 14, "capacity": 5}, "trained for tours"),
        ({"model": "absent"}, "absent: cannot open"),
        ({"model": io.BytesIO(b"no weights")}, "the stream: "),
    ],
)
def test_refusals(policy, options, words):
    with pytest.raises(ValueError, match=words):
        policy(**options)


def test_a_model_is_the_same_from_a_file_and_in_other_processes(model, tmp_path):
    model.save(tmp_path / "weights")
    assert wayfare.Model.load(tmp_path / "weights").facts == model.facts
    assert model.facts[:9] == ("tsp", "distance", 16, 2, 1, 16, 0, True, True)
    problems = [wayfare.generate_tsp(20, seed=seed) for seed in range(3)]
    search = {"method": "policy", "search": "memento", "attempts": 4}
    costs = [wayfare.solve(problem, model=model, **search).cost for problem in problems]
    with (tmp_path / "weights").open("rb") as file:
        assert [plan.cost for plan in wayfare.solve_many(problems, model=file, **search)] == costs
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        plans = wayfare.solve_many(problems, executor=pool, model=model, **search)
    assert [plan.cost for plan in plans] == costs


def test_training_stops_and_resumes_to_the_same_weights(model, tiny, tmp_path):
    def interrupt(now):
        if now.activity == "pomo":
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(RuntimeError, match="before its first step"):
        wayfare.train(tiny(), output=tmp_path, threads=1, progress=lambda now: True)
    early = wayfare.train(tiny(), output=tmp_path, threads=1, progress=lambda now: now.measured)
    assert not early.facts.memento
    with pytest.raises(KeyboardInterrupt):
        wayfare.train(tiny(output=tmp_path), threads=1, progress=interrupt)
    (tmp_path / "tiny.json").write_text(json.dumps(tiny(output=".")))
    seen = []
    resumed = wayfare.train(tmp_path / "tiny.json", threads=1, progress=seen.append)
    assert {now.stage for now in seen if now.measured} >= {3, 4} and seen[0].stage > 1
    assert pickle.dumps(resumed) == pickle.dumps(model)


def test_training_draws_a_bar_and_refuses_bad_configurations(tiny, tmp_path, capsys):
    model = wayfare.train(tiny("cvrp", seed=np.int64(2)), output=tmp_path, progress=True)
    assert model.facts.problem == "cvrp" and "stage 4 of 4" in capsys.readouterr().err
    with pytest.raises(ValueError, match="give output="):
        wayfare.train(tiny())
    with pytest.raises(ValueError, match=r"the configuration: .*epochs"):
        wayfare.train(tiny(epochs=2), output=tmp_path)


def test_policies_are_evaluated_over_sizes_and_limits(model):
    methods = {
        "x8": "policy:greedy:x8",
        "sample": "policy:sample",
        "hot": {"method": "policy", "search": "eas", "temperature": 3},
    }
    design = {"stops": [12, 18], "attempts": [2, 5], "reference": "greedy", "baseline": "sample"}
    result = wayfare.evaluate(methods, count=3, model=model, iterations=1, **design)
    assert list(result.sizes) == [12, 18] and "Gap against attempts, n = 18" in result.svg
    traced = wayfare.evaluate(
        "policy:sample", count=2, stops=8, model=model, attempts=3, trace=True
    )
    assert "Best gap within a run" in traced.svg and "within a run" not in result.svg
    larger = result.sizes[18]
    assert [score.outcomes["attempts"][0] for score in larger.scores.values()] == [8, 2, 5, 2, 5, 0]
    problems = [wayfare.generate_tsp(18, seed=seed) for seed in (1, 2, 3)]

    def costs(**options):
        return np.array([wayfare.solve(problem, **options).cost for problem in problems])

    assert larger.references == pytest.approx(costs(method="greedy"))
    hot = costs(**methods["hot"], model=model, attempts=2)
    sampled = costs(method="policy", search="sample", model=model, attempts=2)
    difference = larger.scores["hot:attempts=2"].difference.mean
    assert difference == pytest.approx(((hot - sampled) / larger.references).mean())


def pomo_state(random, width=16, hidden=32):
    """The tensors of POMO's network for tours, with one layer."""
    layer = "encoder.layers.0"
    biased = {
        "encoder.embedding": (width, 2),
        f"{layer}.multi_head_combine": (width, width),
        f"{layer}.addAndNormalization1.norm": (width,),
        f"{layer}.addAndNormalization2.norm": (width,),
        f"{layer}.feedForward.W1": (hidden, width),
        f"{layer}.feedForward.W2": (width, hidden),
        "decoder.multi_head_combine": (width, width),
    }
    square = [f"{layer}.W{part}" for part in "qkv"]
    square += [f"decoder.W{part}" for part in ("q_first", "q_last", "k", "v")]
    shapes = {f"{name}.bias": shape[:1] for name, shape in biased.items()}
    for name, shape in (biased | dict.fromkeys(square, (width, width))).items():
        shapes[f"{name}.weight"] = shape
    return {name: random.normal(0, 0.3, shape) for name, shape in shapes.items()}


def test_pomo_arrays_of_any_layout_give_one_model(random, policy):
    state = pomo_state(random)
    model = wayfare.import_pomo(state, heads=2)
    assert model.facts == (
        "tsp",
        "published",
        16,
        2,
        1,
        32,
        0,
        False,
        False,
        sum(map(np.size, state.values())),
    )
    assert policy(model=model).rollouts == 15
    other = {name: np.asfortranarray(array, ">f4") for name, array in state.items()}
    checkpoint = {"epoch": 3, "model_state_dict": other, "result_log": ({"loss"}, {})}
    assert pickle.dumps(wayfare.import_pomo(checkpoint, 2)) == pickle.dumps(model)


def test_pomo_refusals(random, monkeypatch):
    state = pomo_state(random)
    for name, value in [
        ("decoder.Wq_graph.weight", [1]),
        ("decoder.Wk.weight", np.ones((2, 2, 2))),
    ]:
        with pytest.raises(ValueError, match=name):
            wayfare.import_pomo(state | {name: value}, heads=2)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ImportError, match="needs PyTorch"):
        wayfare.import_pomo("checkpoint.pt")


@pytest.mark.parametrize(("kind", "most"), [("tsp", 1.02), ("cvrp", 1.08)])
def test_the_shipped_model_is_the_default_and_is_good(kind, most):
    problem = getattr(wayfare, f"generate_{kind}")(50, seed=1)
    model = wayfare.Model.shipped(kind)
    assert model.facts.problem == kind and model.facts.memento and model.facts.compass
    cost = wayfare.solve(problem, method="policy").cost
    assert cost == wayfare.solve(problem, method="policy", model=model).cost
    assert cost < most * wayfare.solve(problem, iterations=1000, threads=1).cost
