"""Options, batches, signals and the other commands."""

import contextlib
import json
import math
import os
import pty
import signal
import subprocess

import pytest


def test_the_json_has_every_promised_member(wayfare):
    answer = wayfare.answer("square.csv")
    assert answer["cost"] == 14
    assert answer["status"] in ("optimal", "feasible")
    assert answer["unit"] is None
    assert {"bound", "gap", "seconds"} <= answer.keys()
    (route,) = answer["routes"]
    assert route["stops"] in (["Yard", "Hall", "Mill", "Dock"], ["Yard", "Dock", "Mill", "Hall"])
    assert (route["cost"], route["load"]) == (14, 0)


@pytest.mark.parametrize(
    ("options", "cost", "first"),
    [
        (["--start", "Mill"], 14, "Mill"),
        (["--open", "--start", "Dock"], 10, "Dock"),
        (["--start", "Yard", "--end", "Mill"], 11, "Yard"),
        (["--start", "Hall", "--end", "Hall"], 14, "Hall"),
    ],
)
def test_ends(wayfare, options, cost, first):
    answer = wayfare.answer("square.csv", *options)
    assert (answer["cost"], answer["routes"][0]["stops"][0]) == (cost, first)


@pytest.mark.parametrize(
    ("rule", "leg"), [("none", math.sqrt(2)), ("nearest", 1), ("truncate1", 1.4), ("up", 2)]
)
def test_rounding_overrides_the_format_and_is_reported(wayfare, rule, leg):
    text = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 1\n"
    assert wayfare.answer("-", "--rounding", rule, input=text)["cost"] == 2 * leg
    assert f"Rounding: {rule}" in wayfare.solve("-", "--rounding", rule, input=text).stdout


def test_a_matrix_replaces_the_distances(wayfare):
    wayfare.write(
        "roads.csv",
        ",Dock,Hall,Mill,Yard\nDock,0,9,9,4\nHall,3,0,9,9\nMill,9,2,0,9\nYard,9,9,1,0\n",
    )
    answer = wayfare.answer("square.csv", "--matrix", "roads.csv", "-o", "plan.geojson")
    assert (answer["cost"], answer["routes"][0]["stops"]) == (10, ["Yard", "Mill", "Hall", "Dock"])
    assert wayfare.check("square.csv", "plan.geojson", "--matrix", "roads.csv")["cost"] == 10


def test_the_sheet_of_a_matrix_needs_no_ids_to_come_back(wayfare):
    wayfare.write("sheet.csv", "who,street\nAl,High\nAl,Low\nBo,Mill\n")
    wayfare.write("roads.csv", "0,9,1\n3,0,9\n9,2,0\n")
    wayfare.solve("sheet.csv", "--matrix", "roads.csv", "-o", "plan.csv")
    assert wayfare.check("sheet.csv", "plan.csv", "--matrix", "roads.csv")["cost"] == 6


def test_a_search_from_yesterdays_plan_covers_todays_stops(wayfare):
    wayfare.solve("square.csv", "-o", "plan.csv")
    wayfare.write("today.csv", "name,x,y\nYard,0,0\nFarm,6,8\nMill,3,4\nDock,0,8\n")
    answer = wayfare.answer("today.csv", "--initial", "plan.csv", "-o", "plan.csv")
    assert answer["cost"] == 24
    assert wayfare.check("today.csv", "plan.csv")["cost"] == 24


def test_an_initial_plan_is_not_lost(wayfare):
    wayfare.run("generate", "tsp", "-n", 300, "-o", "many.csv")
    good = wayfare.answer("many.csv", "--iterations", 2000, "-o", "good.json")["cost"]
    resumed = wayfare.answer("many.csv", "--iterations", 1, "--initial", "good.json", "--seed", 9)
    assert resumed["cost"] <= good + 1e-9


def test_a_run_repeats(wayfare):
    wayfare.run("generate", "tsp", "-n", 300, "-o", "many.tsp")
    assert (
        wayfare.solve("many.tsp", "--format", "tour").stdout
        == wayfare.solve("many.tsp", "--format", "tour").stdout
    )


def test_even_the_shortest_time_gives_a_plan(wayfare, example):
    done = wayfare.run(
        "solve", example, "--threads", 1, "--time", "1e-6", "-o", "plan.tour", "--json"
    )
    assert wayfare.check(example, "plan.tour")["cost"] == json.loads(done.stdout)["cost"]


def test_a_bad_file_does_not_sink_a_batch(wayfare):
    wayfare.write("closed.csv", ",a,b\na,0,\nb,1,0\n")
    wayfare.write("pair.csv", "0,0\n3,4\n")
    names = ["square.csv", "missing.csv", "closed.csv", "pair.csv"]
    done = wayfare.solve("--json", *names, status=2)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["file"] for line in lines] == names
    assert [line["cost"] for line in lines] == [14, None, None, 10]
    assert [line["status"] for line in lines[1:3]] == ["error", "infeasible"]
    assert "missing.csv" in done.stderr


def test_ctrl_c_keeps_the_plan_and_the_terminal_shows_progress(wayfare):
    wayfare.run("generate", "tsp", "-n", 3000, "-o", "many.csv")
    terminal, child_end = pty.openpty()
    arguments = ["solve", "many.csv", "--threads", "1", "--time", "50", "--json", "-o", "plan.json"]
    with subprocess.Popen(
        [wayfare.program, *arguments], cwd=wayfare.folder, stdout=subprocess.PIPE, stderr=child_end
    ) as process:
        os.close(child_end)
        shown = b""
        with contextlib.suppress(OSError):
            while b"best" not in shown:
                shown += os.read(terminal, 1000)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=60)[0])
    os.close(terminal)
    assert (process.returncode, answer["stopped"]) == (0, "cancelled")
    assert wayfare.check("many.csv", "plan.json")["cost"] == answer["cost"]


def test_no_progress_goes_to_a_pipe(wayfare):
    wayfare.run("generate", "tsp", "-n", 3000, "-o", "many.csv")
    assert wayfare.run("solve", "many.csv", "--threads", 1, "--time", 0.3).stderr == ""


def test_check_recomputes_the_cost(wayfare):
    plan = '{"cost": 1, "routes": [{"stops": ["Yard", "Mill", "Hall", "Dock"]}]}'
    answer = wayfare.check("square.csv", "-", input=plan)
    assert (answer["status"], answer["cost"]) == ("feasible", 18)
    assert wayfare.check("square.csv", "-", "--open", input=plan)["cost"] == 14


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ("Yard Mill Hall", "misses 'Dock'"),
        ("Yard Mill Mill Hall Dock", "'Mill' twice"),
        ("Yard Barn", "'Barn'"),
    ],
)
def test_check_names_what_is_wrong(wayfare, plan, words):
    answer = wayfare.check("square.csv", "-", input=plan, status=3)
    assert answer["status"] == "infeasible"
    assert words in answer["error"]


def test_a_plan_is_utf8_whatever_the_problem_was(wayfare):
    (wayfare.folder / "old.csv").write_bytes("Name;X;Y\nMühle;0;0\nCafé;1,5;0\n".encode("cp1252"))
    wayfare.solve("old.csv", "--encoding", "windows-1252", "-o", "plan.csv")
    assert wayfare.read("plan.csv").startswith("\ufeffName;X;Y;")
    assert wayfare.check("old.csv", "plan.csv", "--encoding", "windows-1252")["cost"] == 3
    (wayfare.folder / "list").write_bytes("Café\nMühle\n".encode("cp1252"))
    arguments = ["check", "old.csv", "list", "--encoding", "windows-1252"]
    assert "--plan-encoding" in wayfare.run(*arguments, status=2).stderr
    wayfare.run(*arguments, "--plan-encoding", "windows-1252")


def test_generate_is_seeded_and_both_forms_hold_the_same_points(wayfare):
    text = wayfare.run("generate", "tsp", "-n", 50, "--seed", 4).stdout
    assert text == wayfare.run("generate", "tsp", "-n", 50, "--seed", 4).stdout
    assert text != wayfare.run("generate", "tsp", "-n", 50, "--seed", 5).stdout
    assert text != wayfare.run("generate", "tsp", "-n", 50, "--seed", 4, "--clustered").stdout
    assert wayfare.run("generate", "tsp", "-n", 50, "--seed", 4, "-o", "a.tsp").stdout == ""
    points = [[round(1e6 * float(cell)) for cell in row.split(",")] for row in text.split()[1:]]
    nodes = [line.split() for line in wayfare.read("a.tsp").splitlines() if line[0].isdigit()]
    assert len(points) == 50
    assert points == [[int(x), int(y)] for _, x, y in nodes]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "give a command"),
        ("juggle square.csv", "'juggle' is not a command"),
        ("solve", "needs a file"),
        ("solve nowhere.csv", "nowhere.csv: cannot open"),
        ("solve .", "cannot read"),
        ("solve - --matrix -", "only once"),
        ("solve square.csv --fast", "--fast is not an option"),
        ("solve square.csv --time", "--time needs a value"),
        ("solve square.csv --time 0", "above 0"),
        ("solve square.csv --time 5s", "--time cannot be '5s'"),
        ("solve square.csv --threads -1", "--threads cannot be '-1'"),
        ("solve square.csv --iterations 1.5", "whole number"),
        ("solve square.csv --seed 99999999999999999999", "--seed"),
        ("solve square.csv --method magic", "'magic'; it must be auto|greedy"),
        ("solve square.csv --exact --method greedy", "exact goes with the auto method only"),
        ("solve square.csv --capacity 5", "square.csv: the vehicles have a capacity, but"),
        ("solve square.csv --end Barn", "square.csv: --end: no stop has the id or name 'Barn'"),
        ("solve square.csv square.csv -o plan.csv", "-o holds one plan"),
        ("solve square.csv --json --format csv", "standard output"),
        ("check square.csv", "FILE PLAN"),
        ("check square.csv square.csv --time 1", "check does not take --time"),
        ("generate maze", "maze is not supported"),
        ("generate tsp -n 1e12", "beyond the limit"),
        ("generate tsp -o a.svg", ".csv, .tsp or .vrp"),
    ],
)
def test_bad_usage(wayfare, arguments, words):
    done = wayfare.run(*arguments.split(), status=2, input="")
    assert words in done.stderr
    assert done.stdout == ""


def test_an_oversized_file_is_refused_unread(wayfare):
    os.truncate(wayfare.write("huge.csv", "x,y\n"), 3 * 10**9)
    assert "limit of 2 GB" in wayfare.solve("huge.csv", status=2).stderr


def test_help_and_version(wayfare):
    assert wayfare.run("--version").stdout.startswith("wayfare 0.")
    assert all(word in wayfare.run("--help").stdout for word in ("--initial", "--clustered"))
    assert "--initial" not in wayfare.run("generate", "--help").stdout
