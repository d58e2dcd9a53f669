"""wayfare train under mpirun, with real ranks on this machine."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(not shutil.which("mpirun"), reason="MPI is not installed")
TRAIN = ("train", "tiny.json", "-o", "run", "--json")


def start(wayfare, folders, *arguments):
    """Each rank works in a folder of its own, as it would on a machine of its own."""
    command = ["mpirun"]
    for folder in folders:
        (wayfare.folder / folder).mkdir(exist_ok=True)
        command += ["-n", "1", "-wdir", wayfare.folder / folder, wayfare.program, *TRAIN]
        command += [*arguments, ":"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command[:-1], text=True, **pipes)


def finish(run, status=0):
    try:
        output, message = run.communicate(timeout=60)
    finally:
        run.kill()
    assert run.returncode == status, message
    return [json.loads(line) for line in output.splitlines()], message


def alone(wayfare):
    output = wayfare.run("train", "tiny.json", "-o", "alone", "--json", "--threads", 1).stdout
    return [json.loads(line) for line in output.splitlines()]


def weights(folder):
    data = (folder / "model.safetensors").read_bytes()
    return np.frombuffer(data, np.float32, offset=8 + int.from_bytes(data[:8], "little"))


def assert_same_weights(wayfare):
    shared, single = (weights(wayfare.folder / name) for name in ("run", "alone"))
    np.testing.assert_allclose(shared, single, rtol=0, atol=2e-5)


def process_of(launcher, folder):
    """The rank, among the launcher's descendants, that works in the folder."""
    waiting = [launcher.pid]
    while True:
        process = Path("/proc", str(waiting.pop()))
        if (process / "exe").resolve().name == "wayfare" and (process / "cwd").samefile(folder):
            return int(process.name)
        waiting += (process / "task" / process.name / "children").read_text().split()


@pytest.mark.parametrize(("problem", "folders", "threads"), [("tsp", ".a", 2), ("cvrp", ".ab", 1)])
def test_ranks_give_the_weights_of_one_process(wayfare, tiny, problem, folders, threads):
    configuration = tiny(problem, model={"width": 32, "heads": 2, "layers": 2, "hidden": 32})
    # Passes that do not divide evenly, and with three ranks fewer passes than ranks.
    for stage, batch in zip(configuration["stages"], (9, 5, 2, 3), strict=True):
        stage |= {"batch": batch, "steps": 3}
    configuration["stages"][0]["labels"] = 70
    wayfare.write("tiny.json", json.dumps(configuration))
    rows, _ = finish(start(wayfare, folders, "--threads", str(threads)))
    for row, expected in zip(rows, alone(wayfare), strict=True):
        assert (row["loss"], row["gap"]) == pytest.approx((expected["loss"], expected["gap"]), 1e-4)
    assert_same_weights(wayfare)
    labels = list((wayfare.folder / "alone").glob("labels*"))
    assert len(labels) == 2 and not list((wayfare.folder / "a").iterdir())
    for path in labels:
        assert path.read_bytes() == (wayfare.folder / "run" / path.name).read_bytes()


@pytest.mark.parametrize(
    ("victim", "ending", "later"),
    [("a", signal.SIGTERM, ".ab"), (None, signal.SIGINT, ".a"), ("a", signal.SIGKILL, ".")],
)
def test_a_signal_ends_all_ranks_and_any_number_resume(wayfare, tiny, victim, ending, later):
    configuration = tiny(model={"width": 32, "heads": 2, "layers": 1, "hidden": 32})
    first = configuration["stages"][0]
    long = {"steps": 100, "batch": 6, "stops": 60, "measure_every": 1, "rate": 1e-4}
    configuration["stages"] = [first, first | long]
    wayfare.write("tiny.json", json.dumps(configuration))
    run = start(wayfare, ".a")
    while json.loads(run.stdout.readline())["step"] < 5:
        assert run.poll() is None
    os.kill(process_of(run, wayfare.folder / victim) if victim else run.pid, ending)
    _, message = run.communicate(timeout=60)
    assert run.returncode != 0 or not victim  # a launcher that gets the signal may report 0
    assert message.count("the same command resumes it") == (ending != signal.SIGKILL)
    rows, _ = finish(start(wayfare, later))
    assert rows[0]["stage"] == 2 and (rows[0]["step"] > 5 or ending == signal.SIGKILL)
    assert rows[-1]["loss"] == pytest.approx(alone(wayfare)[-1]["loss"], rel=1e-4)
    assert_same_weights(wayfare)


def test_one_ranks_failure_is_reported_once(wayfare, tiny):
    def complaint(status=2):
        message = finish(start(wayfare, ".a"), status)[1]
        assert message.count("wayfare:") == 1
        return message

    assert "tiny.json: cannot open" in complaint()
    stages = [{"loss": "pomo", "steps": 1, "batch": 2}]
    wayfare.write("tiny.json", json.dumps(tiny(instances="days", stages=stages)))
    for seed, (folder, words) in enumerate(
        [("days", "rank 1: ./days: cannot list it"), ("a/days", "rank 1: its instances differ")]
    ):
        (wayfare.folder / folder).mkdir()
        for day in range(2):
            wayfare.run(
                "generate", "tsp", "-n", 8 + day, "--seed", seed, "-o", f"{folder}/{day}.tsp"
            )
        assert words in complaint()
    assert not (wayfare.folder / "run").exists()
    wayfare.write("tiny.json", json.dumps(tiny()))
    (wayfare.folder / "run/curve.csv").mkdir(parents=True)
    assert "curve.csv" in complaint(status=1)


def test_another_mpis_launcher_is_refused(wayfare):
    launched = os.environ | {"OMPI_COMM_WORLD_SIZE": "2"}
    assert "started 2 ranks, and MPI sees 1" in wayfare.run(*TRAIN, status=2, env=launched).stderr


def test_a_command_without_mpi_says_so(wayfare, tiny):
    wayfare.write("tiny.json", json.dumps(tiny()))
    wayfare.program = shutil.copy(wayfare.program, wayfare.folder)
    assert "several ranks need MPI" in finish(start(wayfare, ".."), status=2)[1]
    assert not (wayfare.folder / "run").exists()
