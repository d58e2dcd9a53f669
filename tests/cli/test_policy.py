"""solve --method policy, with tiny models."""

import json

import pytest

SAMPLING = ["sample", "eas", "memento", "compass", "memento+compass", "active"]


@pytest.fixture
def policy(wayfare, models):
    """Solves tsp.csv or cvrp.vrp, each with 12 stops to start from."""
    files = {"tsp": "tsp.csv", "cvrp": "cvrp.vrp"}
    for kind, name in files.items():
        wayfare.run("generate", kind, "-n", 12, "-o", name)

    def solve(*arguments, kind="tsp"):
        options = ("--method", "policy", "--model", models[kind], "--threads", 1)
        return wayfare.run("solve", files[kind], *options, *arguments).stdout

    return solve


@pytest.mark.parametrize(("kind", "name"), [("tsp", "tsp.csv"), ("cvrp", "cvrp.vrp")])
@pytest.mark.parametrize("search", ["greedy", "sgbs", *SAMPLING])
def test_every_search_gives_a_plan_that_checks(wayfare, policy, kind, name, search):
    policy("--search", search, "--attempts", 32, "--device", "cpu", "-o", "plan.json", kind=kind)
    plan = json.loads(wayfare.read("plan.json"))
    assert wayfare.check(name, "plan.json")["cost"] == plan["cost"]
    assert 1 <= plan["attempts"] <= 32 and plan["rollouts"] >= 12 * plan["attempts"]


@pytest.mark.parametrize(
    ("arguments", "attempts", "rollouts"),
    [
        ("", 1, 12),
        ("--augment", 8, 96),
        ("--search sample --attempts 5 --starts 3", 5, 15),
        ("--search memento+compass --attempts 32 --memory-from 0.2", 32, 384),
    ],
)
def test_attempts_and_rollouts_are_reported(policy, arguments, attempts, rollouts):
    answer = json.loads(policy("--json", *arguments.split()))
    assert (answer["attempts"], answer["rollouts"]) == (attempts, rollouts)
    report = policy(*arguments.split())
    assert f"made {attempts} attempt" in report and f"{rollouts} rollouts" in report


def test_temperature_and_beam_reach_the_search(policy):
    def cost(arguments):
        return json.loads(policy("--json", *arguments.split()))["cost"]

    assert cost("--search sgbs --beam 1 --expansion 1") == pytest.approx(cost(""))
    sample = "--search sample --attempts 1 --temperature"
    assert cost(f"{sample} 1000") > cost(f"{sample} 0.001")


def test_a_batch_reads_its_model_once(wayfare, models):
    with models["tsp"].open("rb") as weights:
        arguments = ("square.csv", "square.csv", "--method", "policy", "--model", "-", "--json")
        lines = wayfare.solve(*arguments, stdin=weights).stdout.splitlines()
    assert [json.loads(line)["cost"] for line in lines] == [14, 14]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("square.csv --device cuda", "cannot use CUDA"),
        ("square.csv --search beam", "not for the distance variant"),
        ("square.csv --rate 0.1", "eas and active"),
        ("square.csv --search best", "greedy|sample|sgbs|eas|memento|compass|memento+compass"),
        ("square.csv --temperature 0", "above 0"),
        ("square.csv --search greedy --temperature 1", "searches that sample"),
        ("square.csv --beam 4", "sgbs"),
        ("square.csv --method auto", "--model goes with the policy method"),
        ("square.csv --cooling 0.9", "--cooling goes with the anneal method"),
        ("square.csv --model absent", "absent: cannot open"),
        ("square.csv --model square.csv", "square.csv: "),
        ("square.csv --model short", "short: "),
        ("square.csv --model flipped", "flipped: "),
        ("square.csv --model cvrp", "trained for vehicle routes"),
        ("square.csv --model plain --search memento", "no memento part"),
        ("square.csv -o tsp --format csv", "overwrite an input"),
        ("matrix.csv", "a policy cannot handle"),
        ("windows.csv", "a policy cannot handle"),
    ],
)
def test_refusals(wayfare, models, arguments, words):
    weights = {name: path.read_bytes() for name, path in models.items()}
    flipped = bytearray(weights["tsp"])
    flipped[-200] ^= 1
    for name, content in {**weights, "short": weights["tsp"][:-9], "flipped": flipped}.items():
        (wayfare.folder / name).write_bytes(content)
    wayfare.write("matrix.csv", "0,1,2\n1,0,3\n2,3,0\n")
    wayfare.write("windows.csv", "x,y,latest\n0,0,99\n1,1,50\n2,0,50\n")
    done = wayfare.solve("--method", "policy", "--model", "tsp", *arguments.split(), status=2)
    assert words in done.stderr
