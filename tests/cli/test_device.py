"""--device cuda and device="cuda", on the emulation that the C tests build."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILT = sorted((ROOT / "build").glob("**/emulation/libwayfare_cuda.so"), key=os.path.getmtime)
CUDA = ("--device", "cuda")


@pytest.fixture
def emulated(monkeypatch):
    if not BUILT:
        pytest.skip("the emulation of CUDA is not built; make test-c builds it")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BUILT[-1].parent))


def test_training_without_a_gpu_is_refused_before_it_makes_a_folder(wayfare, tiny):
    done = wayfare.run("train", "-", "-o", "run", *CUDA, input=json.dumps(tiny()), status=2)
    assert "cannot use CUDA" in done.stderr
    assert not (wayfare.folder / "run").exists()


def test_solve_and_eval(wayfare, models, emulated):
    policy = ("--model", models["tsp"], *CUDA)
    assert wayfare.answer("square.csv", "--method", "policy", *policy)["cost"] == 14
    methods = ("eval", "-n", 7, "--count", 3, "--methods", "exact,policy:greedy", "--json")
    found, wanted = (
        json.loads(wayfare.run(*methods, *rest).stdout)["methods"][1]["costs"]
        for rest in (policy, policy[:2])
    )
    assert len(found) == 3 and found == pytest.approx(wanted)


def test_python(wayfare, tiny, emulated):
    script = f"""
import wayfare
model = wayfare.train({tiny(stages=tiny()["stages"][:1])}, output="run", device="cuda")
square = [[0, 0], [3, 4], [3, 0], [0, 4]]
print(wayfare.solve(square, method="policy", model=model, attempts=20, device="cuda").cost)
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python")}
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=wayfare.folder, env=environment
    )
    assert float(output) == 14


@pytest.mark.skipif(not shutil.which("mpirun"), reason="MPI is not installed")
def test_two_ranks_learn_as_two_threads_do(wayfare, tiny, emulated):
    """The batch is just too large for one pass."""
    stage = {"loss": "pomo", "steps": 2, "batch": 258, "stops": 4, "starts": 2, "rate": 0.05}
    wayfare.write("tiny.json", json.dumps(tiny(stages=[stage])))
    losses = []
    for ranks in 1, 2:
        command = ["mpirun", "-n", ranks, wayfare.program, "train", "tiny.json", "-o", ranks]
        command += ["--json", "--threads", 3 - ranks, *CUDA]
        output = subprocess.check_output([*map(str, command)], cwd=wayfare.folder, timeout=60)
        losses.append([json.loads(line)["loss"] for line in output.splitlines()])
    assert losses[1] == pytest.approx(losses[0], 1e-6)
