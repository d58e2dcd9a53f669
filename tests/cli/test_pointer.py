"""Training, predict, solve and eval with tiny recurrent networks."""

import json
import xml.dom.minidom

import pytest

KITE = "name,x,y\nEast,5,0\n<b>&,2,1\nSouth,2,-1\nWest,-1,0\n"


def configuration(problem, variant, loss="supervised", stops=4, **model):
    return {
        "problem": problem,
        "model": {"variant": variant, "width": 16, **model},
        "held_out": {"count": 4, "stops": 4},
        "stages": [{"loss": loss, "steps": 4, "batch": 8, "stops": stops}],
    }


def train(wayfare, settings, folder="run", status=0):
    arguments = ("train", "-", "-o", folder, "--threads", 1)
    done = wayfare.run(*arguments, input=json.dumps(settings), status=status)
    return done.stderr if status else f"{folder}/model.safetensors"


def fixed(problem, variant):
    settings = configuration(problem, variant)
    settings["model"]["stops"] = 4
    return settings


@pytest.mark.parametrize(
    ("task", "exact"),
    [
        ("hull", ["East", "<b>&", "West", "South"]),
        ("delaunay", [["<b>&", "South", "West"], ["East", "<b>&", "South"]]),
    ],
)
def test_the_shipped_model_is_drawn_beside_the_exact_figure(wayfare, task, exact):
    wayfare.write("kite.csv", KITE)
    answer = json.loads(wayfare.run("predict", task, "kite.csv", "--json", "-o", "a.svg").stdout)
    assert answer["exact"] == answer["predicted"] == exact
    assert answer["correct"] and answer["coverage"] == 1
    picture = xml.dom.minidom.parseString(wayfare.read("a.svg"))
    texts = [text.firstChild.data for text in picture.getElementsByTagName("text")]
    assert texts.count("<b>&") == 2 and "wrong" not in wayfare.read("a.svg")
    assert "exactly right" in wayfare.run("predict", task, "-", input=KITE).stdout


def test_an_untrained_model_is_shown_to_be_wrong(wayfare, example):
    model = train(wayfare, configuration("delaunay", "pointer", stops={"from": 3, "to": 6}))
    arguments = ("predict", "delaunay", example, "--model", model, "--beam", 2)
    answer = json.loads(wayfare.run(*arguments, "--json").stdout)
    assert not answer["correct"] and answer["coverage"] < 0.5 and len(answer["exact"]) > 40
    assert "Exact, " in wayfare.run(*arguments).stdout


@pytest.mark.parametrize("variant", ["seq2seq", "seq2seq+attention"])
def test_fixed_outputs_refuse_another_size_by_name(wayfare, example, variant):
    hull, tour = (train(wayfare, fixed(task, variant), task) for task in ("hull", "tsp"))
    solve = ("solve", "--method", "policy", "--model", tour)
    assert json.loads(wayfare.run(*solve, "square.csv", "--json").stdout)["cost"] == 14
    for arguments in solve, ("predict", "hull", "--model", hull):
        message = wayfare.run(*arguments, example, status=2).stderr
        assert f"{variant} model" in message and "4 stops, and cannot take 30" in message
    done = wayfare.run("eval", "hull", "--model", hull, "-n", "4,5", "--count", 3, "--json")
    assert [row["count"] for row in json.loads(done.stdout)["results"]] == [3, 0]


def test_eval_counts_what_predict_gives(wayfare):
    arguments = ("eval", "delaunay", "-n", 12, "--count", 3, "--seed", 5, "-o", "a.svg")
    (row,) = json.loads(wayfare.run(*arguments, "--json").stdout)["results"]
    answers = []
    for seed in 5, 6, 7:
        wayfare.run("generate", "tsp", "-n", 12, "--seed", seed, "-o", "points.csv")
        answers.append(
            json.loads(wayfare.run("predict", "delaunay", "points.csv", "--json").stdout)
        )
    assert row["exact"] == pytest.approx(sum(answer["correct"] for answer in answers) / 3)
    assert row["coverage"] == pytest.approx(sum(answer["coverage"] for answer in answers) / 3)
    assert "shipped:delaunay" in wayfare.run(*arguments).stdout
    xml.dom.minidom.parseString(wayfare.read("a.svg"))


def test_the_critic_alone_teaches_the_actor(wayfare):
    settings = configuration("tsp", "actor", "critic", 10, width=32)
    settings["held_out"] = {"count": 50, "stops": 10}
    settings["stages"][0] |= {"steps": 300, "batch": 32, "rate": 0.01, "measure_every": 1}
    train(wayfare, settings)
    gaps = [float(line.split(",")[-1]) for line in wayfare.read("run/curve.csv").splitlines()[1:]]
    assert gaps[-1] < gaps[0] / 4


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (configuration("hull", "distance"), "needs the pointer variant"),
        (configuration("hull", "actor"), "cannot learn hull"),
        (configuration("cvrp", "pointer"), "cannot learn cvrp"),
        (configuration("hull", "seq2seq"), "needs its number of stops"),
        (configuration("hull", "pointer", layers=2), "no heads, layers"),
        (configuration("hull", "pointer", shortcut=True), "only the actor"),
        (configuration("hull", "pointer", "pomo"), "pomo loss cannot train"),
        (configuration("tsp", "actor", "compass"), "compass loss cannot train"),
        (configuration("tsp", "distance", "supervised"), "supervised loss cannot train"),
        (configuration("hull", "pointer", stops={"from": 9, "to": 5}), "a range of stops"),
        (configuration("tsp", "actor", "imitation", {"from": 5, "to": 9}), "list them"),
        (fixed("tsp", "seq2seq") | {"held_out": {"stops": 5}}, "cannot take 5"),
    ],
)
def test_training_refusals(wayfare, settings, words):
    assert words in train(wayfare, settings, status=2)
    assert not (wayfare.folder / "run").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("predict square.csv", "hull or delaunay"),
        ("predict hull line.csv", "one line"),
        ("predict delaunay pair.csv", "from 3 to"),
        ("predict hull matrix.csv", "two coordinates"),
        ("predict hull square.csv --model shipped:delaunay", "trained for delaunay"),
        ("predict hull square.csv --model shipped:best", "these are: actor"),
        ("predict hull square.csv --beam 2000", "beam must be"),
        ("predict hull square.csv -o a.csv", ".json, .svg or .txt"),
        ("predict hull square.csv -o square.csv", "overwrite an input"),
        ("solve square.csv --method policy --model shipped:hull", "use it with predict"),
        ("solve square.csv --method policy --model shipped:actor --search compass", "no compass"),
        ("eval hull --methods greedy", "compares models"),
        ("eval hull -n 2", "from 3 to"),
        ("eval tsp --beam 3", "goes with eval hull"),
    ],
)
def test_refusals(wayfare, arguments, words):
    wayfare.write("line.csv", "x,y\n0,0\n1,2\n2,4\n3,6\n")
    wayfare.write("pair.csv", "x,y\n0,0\n1,2\n")
    wayfare.write("matrix.csv", "0,1,2\n1,0,3\n2,3,0\n")
    assert words in wayfare.run(*arguments.split(), status=2).stderr
