"""Several files at once. A named pipe is a file that stays slow for as long as a test wants."""

import contextlib
import json
import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import pytest

PAIR = "0,0\n3,4\n"


def untimed(text):
    return [{**json.loads(line), "seconds": None} for line in text.splitlines()]


def generate(wayfare, kind, sizes):
    names = [f"{kind}{seed}.csv" for seed in range(len(sizes))]
    for seed, size in enumerate(sizes):
        wayfare.run("generate", kind, "-n", size, "--seed", seed, "-o", names[seed])
    return names


@contextlib.contextmanager
def running(wayfare, *arguments, stderr=subprocess.DEVNULL):
    with subprocess.Popen(
        [wayfare.program, *arguments, "--json", "--threads", "2"],
        cwd=wayfare.folder,
        stdout=subprocess.PIPE,
        stderr=stderr,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def make_pipes(wayfare, *names):
    for name in names:
        os.mkfifo(wayfare.folder / name)


def feed(wayfare, pipe, text=PAIR):
    """Waits for the pipe's reader, but not for ever."""
    subprocess.run(
        ["tee", pipe],
        cwd=wayfare.folder,
        input=text.encode(),
        stdout=subprocess.DEVNULL,
        timeout=60,
        check=True,
    )


def test_each_file_gets_the_plan_that_it_gets_alone(wayfare):
    """Seven files on three threads leave the last one all three."""
    names = generate(wayfare, "tsp", [900, 5, 300, 12, 8, 200, 400])
    limit = ["solve", "--json", "--iterations", 200, "--seed", 3, "--threads"]
    alone = [wayfare.run(*limit, 3 if name == names[-1] else 1, name).stdout for name in names]
    assert untimed(wayfare.run(*limit, 3, *names).stdout) == untimed("".join(alone))


@pytest.mark.parametrize(("command", "kind"), [("solve", "tsp"), ("assign", "assignment")])
@pytest.mark.parametrize("form", [[], ["--json"], ["--format", "csv"]])
def test_threads_change_neither_answers_nor_messages(wayfare, command, kind, form):
    slow, *quick = generate(wayfare, kind, [150, 4, 7])
    wayfare.write("closed.csv", ",a,b\na,0,\nb,1,\n")
    wayfare.write("doubtful.csv", "0,1\n4.0,1.5\n2.0,3.0\n")
    names = [slow, "closed.csv", *quick, "missing.csv", "doubtful.csv", "closed.csv"] * 4
    arguments = [command, *form, *names, *(["--iterations", 50] if command == "solve" else [])]
    one, four = (
        wayfare.run(*arguments, "--threads", threads, status=2, stderr=subprocess.STDOUT).stdout
        for threads in (1, 4)
    )
    times = re.compile(r'"seconds": [^,}]+|[\d.e-]+ m?s\b')
    assert times.sub("", four) == times.sub("", one)
    assert four.count("wayfare: ") == 16


@pytest.mark.parametrize(("command", "cost"), [("solve", 10), ("assign", 3)])
def test_files_overlap_and_each_is_printed_in_its_turn(wayfare, command, cost):
    """Writing to a pipe waits for its reader, so `second` is read while `first` is unsolved."""
    make_pipes(wayfare, "first", "second", "third")
    with running(wayfare, command, "first", "second", "third") as process:
        feed(wayfare, "second")
        feed(wayfare, "first")
        answers = [json.loads(process.stdout.readline()) for _ in range(2)]
        feed(wayfare, "third")
        answers += untimed(process.stdout.read())
        assert process.wait(timeout=60) == 0
    assert [answer["file"] for answer in answers] == ["first", "second", "third"]
    assert [answer["cost"] for answer in answers] == [cost] * 3


def test_only_so_many_answers_wait_behind_a_slow_file(wayfare):
    """`late.csv` appears only after all that may wait have begun, and is still found."""
    make_pipes(wayfare, "slow", "last")
    names = ["slow", *["square.csv"] * 1022, "last", "late.csv", *["square.csv"] * 1500]
    with running(wayfare, "solve", *names) as process:
        feed(wayfare, "last")
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(timeout=0.1)
        wayfare.write("late.csv", PAIR)
        feed(wayfare, "slow")
        answers = untimed(process.stdout.read())
        assert process.wait(timeout=60) == 0
    assert [answer["file"] for answer in answers] == names


def test_every_file_is_answered_under_one_time_limit(wayfare):
    """With the limit for each file, this would outlast the fixture's minute."""
    names = generate(wayfare, "tsp", [1500]) * 401
    answers = untimed(wayfare.run("solve", *names, "--json", "--threads", 2, "--time", 0.4).stdout)
    assert [len(answer["routes"][0]["stops"]) for answer in answers] == [1500] * 401


def test_ctrl_c_keeps_the_plans_in_hand(wayfare):
    (many,) = generate(wayfare, "tsp", [3000])
    make_pipes(wayfare, "piped")
    terminal, child_end = pty.openpty()
    arguments = ["solve", many, "piped", "square.csv", "square.csv", "--time", "100"]
    with running(wayfare, *arguments, stderr=child_end) as process:
        os.close(child_end)
        feed(wayfare, "piped", wayfare.read(many))
        shown = b""
        while b"best" not in shown:
            shown += os.read(terminal, 1000)
        process.send_signal(signal.SIGINT)
        answers = untimed(process.stdout.read())
        assert process.wait(timeout=60) == 1
    os.close(terminal)
    for answer in answers[:2]:
        assert answer["stopped"] == "cancelled"
        assert wayfare.check(many, "-", input=json.dumps(answer))["cost"] == answer["cost"]
    assert ["before its turn" in answer["error"] for answer in answers[2:]] == [True, True]


def test_a_full_disk_fails_every_file(wayfare):
    names = generate(wayfare, "assignment", [200, 3, 3, 3])
    with Path("/dev/full").open("w") as full:
        done = wayfare.run("assign", *names, "--threads", 4, stdout=full, status=1)
    assert done.stderr.count("standard output: cannot write it") == 4
