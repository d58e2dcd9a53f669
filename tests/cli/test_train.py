"""wayfare train, with tiny models."""

import csv
import json
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

TRAIN = ("train", "tiny.json", "--threads", "1")
FILES = ["model.safetensors", "checkpoint.safetensors", "curve.csv", "curve.svg"]


def test_measurements_reach_the_output_and_the_curve(wayfare, tiny):
    wayfare.write("tiny.json", json.dumps(tiny(output="run")))
    *rows, end = map(json.loads, wayfare.run(*TRAIN, "--json").stdout.splitlines())
    steps = [(stage, step) for stage in (1, 2, 3, 4) for step in (1, 2)]
    assert [(row["stage"], row["step"]) for row in rows] == steps
    curve = csv.DictReader(wayfare.read("run/curve.csv").splitlines())
    assert [row["gap"] for row in rows] == pytest.approx([float(r["gap"]) for r in curve], rel=1e-5)
    assert (end["status"], end["files"]) == ("finished", [f"./run/{name}" for name in FILES])
    assert "Stage 3: memento" in ElementTree.fromstring(wayfare.read("run/curve.svg")).itertext()
    report = wayfare.run(*TRAIN, "-o", "other").stdout
    assert f"{100 * rows[-1]['gap']:.3f}%" in report and "Wrote other/model.safetensors" in report


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_ended_resumes_to_the_same_weights(wayfare, tiny, ending):
    configuration = tiny()
    # More lines than the pipe holds, so that the run cannot finish before the signal.
    configuration["stages"][1] |= {"steps": 200, "measure_every": 1}
    wayfare.write("tiny.json", json.dumps(configuration))
    wayfare.run(*TRAIN, "-o", "whole")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "pipesize": 4096}
    command = [wayfare.program, *TRAIN, "-o", "parts", "--json"]
    with subprocess.Popen(command, cwd=wayfare.folder, bufsize=0, **pipes) as run:
        while json.loads(run.stdout.readline())["step"] < 5:
            assert run.poll() is None
        run.send_signal(ending)
        output, message = run.communicate(timeout=60)
    if ending != signal.SIGKILL:
        assert run.returncode == 1 and b"the same command resumes it" in message
        assert json.loads(output.splitlines()[-1])["status"] == "interrupted"
    first = json.loads(wayfare.run(*TRAIN, "-o", "parts", "--json").stdout.splitlines()[0])
    assert first["stage"] == 2 and (first["step"] > 5 or ending == signal.SIGKILL)
    whole, parts = (wayfare.folder / name / FILES[0] for name in ("whole", "parts"))
    assert whole.read_bytes() == parts.read_bytes()


def test_training_on_the_users_own_files(wayfare, tiny):
    (wayfare.folder / "days").mkdir()
    for day in range(6):
        wayfare.run("generate", "tsp", "-n", 8 + day, "--seed", day, "-o", f"days/{day}.tsp")
    stages = [{"loss": loss, "steps": 3, "batch": 2} for loss in ("imitation", "pomo")]
    wayfare.write("tiny.json", json.dumps(tiny(instances="days", stages=stages)))
    wayfare.run(*TRAIN, "-o", "run")
    model = ("--method", "policy", "--model", "run/model.safetensors")
    assert wayfare.answer("square.csv", *model)["cost"] == 14
    wayfare.write("days/roads.csv", "0,1,2\n1,0,3\n2,3,0\n")
    assert "roads.csv" in wayfare.run(*TRAIN, "-o", "again", status=2).stderr


def test_a_run_on_sheets_resumes_only_with_the_same_sheets(wayfare, tiny):
    (wayfare.folder / "days").mkdir()
    for day in range(3):
        orders = "".join(f"{stop},{stop * (stop + day) % 7},{stop / 2}\n" for stop in range(6))
        wayfare.write(f"days/{day}.csv", f"x,y,demand\n{orders}")

    def train(folder, status, stages=1, **changes):
        stage = {"loss": "pomo", "steps": 2, "batch": 2}
        settings = tiny("cvrp", instances="days", stages=[stage] * stages, **changes)
        wayfare.write("tiny.json", json.dumps(settings))
        return wayfare.run(*TRAIN, "-o", folder, status=status).stderr

    assert "set capacity in the configuration" in train("run", 2)
    assert "apart from its instances" in train("days/.", 2, capacity=4.5)
    train("run", 0, capacity=4.5)
    assert '"count"' in train("run", 2, capacity=4.5, held_out={"count": 1})
    sheet = wayfare.read("days/1.csv")
    wayfare.write("days/1.csv", f"{sheet}9,9,1\n")
    assert "instances has changed" in train("run", 2, stages=2, capacity=4.5)
    wayfare.write("days/1.csv", sheet)
    train("run", 0, stages=2, capacity=4.5)


def test_a_resumed_run_names_what_changed_and_minds_no_spelling_of_numbers(wayfare, tiny):
    def train(status, **stage):
        settings = tiny(stages=[{"loss": "pomo", "batch": 2, **stage}])
        wayfare.write("tiny.json", json.dumps(settings))
        return wayfare.run(*TRAIN, "-o", "run", status=status).stderr

    train(0, steps=2, stops=[10])
    train(0, steps=2.0, stops=[10.0])
    assert 'differs in "steps"' in train(2, steps=4, stops=[10])
    assert 'differs in "stops"' in train(2, steps=2)
    assert 'differs in "stops"' in train(2, steps=2, stops=[10, 12])
    assert 'differs in "rate"' in train(2, steps=2, stops=[10], rate=0.1)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"problem": "knapsack"}, "problem"),
        ({"epochs": 3}, "epochs"),
        ({"stages": []}, "stages must be a list"),
        ({"stages": [{"loss": "pomo"}]}, "stage 1: it needs a number of steps"),
        ({"stages": [{"temperature": 1, "loss": "POMO", "steps": 1}]}, "needs a loss, one of"),
        ({"stages": [{"loss": "pomo", "steps": 1, "stops": 10.5}]}, "stops must be a whole"),
        ({"capacity": 30}, "capacity goes with"),
        ({"model": {"width": 16, "heads": 3}}, "heads"),
        ({"instances": "nowhere", "stages": [{"loss": "pomo", "steps": 1}]}, "nowhere"),
    ],
)
def test_bad_configurations(wayfare, tiny, changes, words):
    wayfare.write("tiny.json", json.dumps(tiny(**changes)))
    assert words in wayfare.run(*TRAIN, "-o", "run", status=2).stderr
    assert not (wayfare.folder / "run").exists()


def test_bad_usage_and_other_runs_folders(wayfare, tiny):
    assert "one configuration" in wayfare.run("train", status=2).stderr
    assert "tiny.json: cannot open" in wayfare.run(*TRAIN, status=2).stderr
    wayfare.write("tiny.json", "problem: tsp")
    assert "tiny.json: line 1: this is not JSON" in wayfare.run(*TRAIN, status=2).stderr
    wayfare.write("tiny.json", json.dumps(tiny()))
    assert "needs a folder" in wayfare.run(*TRAIN, status=2).stderr
    wayfare.run(*TRAIN, "-o", "run")
    wayfare.write("tiny.json", json.dumps(tiny(seed=2)))
    assert "another configuration" in wayfare.run(*TRAIN, "-o", "run", status=2).stderr
    wayfare.write("run/checkpoint.safetensors", "damaged")
    assert "run/checkpoint.safetensors: " in wayfare.run(*TRAIN, "-o", "run", status=2).stderr


def test_every_loss_at_500_stops_needs_far_less_than_4_gigabytes(wayfare, tiny):
    """Memory does not grow with the steps, the batch or the attempts, so those are few."""
    stages = tiny()["stages"]
    for stage in stages:
        stage |= {"steps": 1, "batch": 1, "stops": 500, "starts": 200}
    stages[0]["labels"] = 1
    held_out = {"count": 1, "stops": 10, "iterations": 20}
    configuration = tiny("cvrp", model={"decoder_hidden": 64}, stages=stages, held_out=held_out)
    wayfare.write("tiny.json", json.dumps(configuration))
    # A child's peak begins at its parent's size, so a small parent comes between.
    report = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True)\n"
    report += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    command = [sys.executable, "-c", report, wayfare.program, *TRAIN, "-o", "run"]
    kilobytes = int(subprocess.check_output(command, cwd=wayfare.folder).split()[-1])
    assert kilobytes < 1_000_000
