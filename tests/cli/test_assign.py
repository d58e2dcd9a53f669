"""assign and learn, and what check and generate do for them."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

SHIFTS = Path(__file__).parents[2] / "examples/shifts.csv"
# The six matchings cost 5, 6, 6, 7, 9 and 11.
SQUARE = "4,1,3\n2,0,5\n3,2,2\n"


@pytest.fixture(autouse=True)
def _square(wayfare):
    wayfare.write("costs.csv", SQUARE)


def assign(wayfare, *arguments, status=0, **options):
    done = wayfare.run("assign", "--json", *arguments, status=status, **options)
    return [json.loads(line) for line in done.stdout.splitlines()]


def generate(wayfare, *arguments):
    return wayfare.run("generate", "assignment", *arguments).stdout


def test_report_names_the_pairs_and_what_is_left(wayfare):
    report = wayfare.run("assign", SHIFTS).stdout
    assert "4 pairs from 4 rows and 5 columns of shifts.csv\nTotal: 49\nProven optimal" in report
    assert "12  Ailsa -> Harbour\n" in report
    assert report.endswith("Unmatched column: Airport\n")


def test_json_line_begins_with_the_fixed_members(wayfare):
    (answer,) = assign(wayfare, "-", input=SQUARE)
    fixed = "status cost pairs unmatched_rows unmatched_cols row_duals col_duals seconds"
    assert list(answer)[:8] == fixed.split()
    assert answer["pairs"] == [["1", "2"], ["2", "1"], ["3", "3"]]
    assert sum(answer["row_duals"] + answer["col_duals"]) == pytest.approx(5)


@pytest.mark.parametrize(
    ("objective", "cost"),
    [
        ([], 5),
        (["--maximize"], 11),
        (["--threshold", 1.5], 0),
        (["--threshold", -1], 0),
        (["--maximize", "--threshold", 3.5], 9),
    ],
)
@pytest.mark.parametrize("method", ["auto", "hungarian"])
def test_every_output_passes_check(wayfare, objective, cost, method):
    outputs = ["-o", "a.json", "-o", "a.csv", "--method", method]
    (answer,) = assign(wayfare, "costs.csv", *objective, *outputs)
    assert answer["cost"] == cost
    proofs = [
        wayfare.check("costs.csv", "a.json"),
        wayfare.check("costs.csv", "-", input=json.dumps(answer)),
    ]
    assert [(proof["status"], proof["cost"]) for proof in proofs] == [("optimal", cost)] * 2
    unproven = wayfare.check("costs.csv", "a.csv", *objective)
    assert (unproven["status"], unproven["pairs"]) == ("feasible", answer["pairs"])


def test_check_tells_a_matching_from_a_tour(wayfare):
    def check(plan, problem="costs.csv"):
        return wayfare.check(problem, "-", input=plan)

    assert "routes" in check("1 2 3\n")
    assert check("1 1\n2 2\n3 3\n")["cost"] == 6
    assert check("[[1, 3], [2, 2], [3, 1]]")["pairs"][0] == ["1", "3"]
    assert "routes" in check("Yard,Mill\nHall,Dock\n", "square.csv")
    wayfare.write("names.csv", ",A a,B b,C c\nA a,0,1,2\nB b,1,0,2\nC c,1,2,0\n")
    assert "routes" in check("A a\nB b\nC c\n", "names.csv")
    assert "pairs" in check("A a,B b\nB b,C c\nC c,A a\n", "names.csv")
    wayfare.write("pairs.txt", "1 1\n2 2\n3 3\n")
    assert "not proven optimal" in wayfare.run("check", "-", "pairs.txt", input=SQUARE).stdout


def test_check_turns_down_false_claims(wayfare):
    (answer,) = assign(wayfare, "costs.csv")
    dearer = {"pairs": [["1", "1"], ["2", "2"], ["3", "3"]], "cost": 6}
    for change, words in [({"cost": 4}, "said to cost 4"), (dearer, "do not prove")]:
        wayfare.write("a.json", json.dumps(answer | change))
        done = wayfare.run("check", "costs.csv", "a.json", "--json", status=3)
        assert "a.json" in done.stderr
        assert words in done.stderr
        assert json.loads(done.stdout)["status"] == "infeasible"
    wayfare.write("a.json", json.dumps(answer))
    done = wayfare.run("check", "costs.csv", "a.json", "--maximize", status=2)
    assert "another objective" in done.stderr


@pytest.mark.parametrize("text", [",A,B\nx,3,-inf\n", "row,col,cost\nx,A,3\nx,B,-inf\n"])
def test_minus_infinity_is_forbidden_only_when_maximising(wayfare, text):
    assert assign(wayfare, "-", "--maximize", input=text)[0]["cost"] == 3
    done = wayfare.run("assign", "-", input=text, status=2)
    assert "row 'x' and column 'B' is -inf" in done.stderr


@pytest.mark.parametrize(
    ("text", "cost", "note", "other", "other_cost"),
    [
        ("0,1,2\n" + SQUARE, 2, "row was read as costs", "columns", 5),
        ("0,4,1\n1,2,1\n2,3,5\n", 4, "column was read as costs", "rows", 3),
        ("0,1\n4.0,1.5\n2.0,3.0\n", 3.5, "row was read as labels", "none", 1.5),
        ("Early,Late\n1,7\n2,5\n3,9\n", 5, "column was read as labels", "columns", 6),
    ],
)
def test_a_guess_at_labels_comes_with_its_remedy(wayfare, text, cost, note, other, other_cost):
    guessed = wayfare.run("assign", "-", "--json", input=text)
    assert json.loads(guessed.stdout)["cost"] == cost
    assert note in guessed.stderr
    assert guessed.stderr.endswith(f"give --labels {other}\n")
    told = wayfare.run("assign", "-", "--json", "--labels", other, input=text)
    assert (json.loads(told.stdout)["cost"], told.stderr) == (other_cost, "")


def test_the_widest_generated_matrix_can_be_read(wayfare):
    text = generate(wayfare, "-n", 1, "--columns", 65536)
    assert len(assign(wayfare, "-", input=text)[0]["col_duals"]) == 65536


def test_encoding_and_dialect_carry_over_to_the_csv(wayfare):
    (wayfare.folder / "old.csv").write_bytes(";Café;=Bar\nZoë;1,5;2\n".encode("cp1252"))
    assert "--encoding" in wayfare.run("assign", "old.csv", status=2).stderr
    wayfare.run("assign", "old.csv", "--encoding", "cp1252", "-o", "a.csv")
    assert wayfare.read("a.csv") == "\ufeffrow;col;cost\nZoë;Café;1,5\n;'=Bar;\n"
    assert wayfare.check("old.csv", "a.csv", "--encoding", "cp1252")["cost"] == 1.5


def test_a_batch_goes_on_past_bad_files(wayfare):
    wayfare.write("clash.csv", "1,inf\n2,inf\n")
    files = ["costs.csv", "clash.csv", "missing.csv", "costs.csv"]
    answers = assign(wayfare, *files, "--stream", status=2)
    assert [answer["status"] for answer in answers] == ["optimal", "infeasible", "error", "optimal"]
    assert [answer["file"] for answer in answers] == files


def test_learned_and_streamed_duals_save_iterations(wayfare):
    days = [f"day{day}.csv" for day in range(6)]
    for day, name in enumerate(days):
        generate(
            wayfare,
            "-n",
            60,
            "--family",
            "euclidean",
            "--noise",
            0.002,
            "--noise-seed",
            day,
            "-o",
            name,
        )
    assert "from 5 files" in wayfare.run("learn", *days[:5], "-o", "model").stdout
    assert json.loads(wayfare.read("model"))["instances"] == 5
    last = ["--method", "hungarian", days[5]]
    (cold,) = assign(wayfare, *last, "-o", "last.json")
    for warm in [
        assign(wayfare, *last, "--duals", "model")[0],
        assign(wayfare, *last, "--duals", "model", "--repair", "peel")[0],
        assign(wayfare, *last, "--duals", "last.json")[0],
        assign(wayfare, days[4], *last, "--stream")[1],
    ]:
        assert warm["warm_start"]
        assert warm["cost"] == pytest.approx(cold["cost"], rel=1e-12)
        assert warm["iterations"] < cold["iterations"]


def test_generated_costs_follow_their_options(wayfare):
    assert generate(wayfare, "-n", 3) == generate(wayfare, "--rows", 3, "--seed", 1)
    assert generate(wayfare, "-n", 3) != generate(wayfare, "-n", 3, "--seed", 2)
    assert generate(wayfare, "-n", 2, "--columns", 3, "--family", "product") == "1.0,2,3\n2,4,6\n"
    text = generate(wayfare, "-n", 500, "--sparse", 3)
    assert text.count("\n") == 1501
    assert len(assign(wayfare, "-", input=text)[0]["pairs"]) == 500


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("assign", "needs a file"),
        ("assign costs.csv -o a.svg", "written as .csv, .json"),
        ("assign costs.csv -o costs.csv", "overwrite an input"),
        ("assign costs.csv costs.csv -o a.csv", "holds one matching"),
        ("assign costs.csv --duals costs.csv", "not stored duals"),
        ("assign costs.csv --duals newer", "format version 2"),
        ("assign - --duals -", "only once"),
        ("assign costs.csv --method greedy", "auto|hungarian"),
        ("solve costs.csv --maximize", "does not take --maximize"),
        ("learn costs.csv", "name for the model"),
        ("learn costs.csv -o ./costs.csv", "overwrite an input"),
        ("learn costs.csv missing.csv -o model", "missing.csv"),
        ("generate assignment --clustered", "does not take --clustered"),
        ("generate assignment -n 1e6", "beyond the limit"),
        ("generate assignment -n 1 --columns 65537 -o wide.csv", "limit of 65536"),
        ("generate assignment -n 3 --sparse 4", "there are 3 columns"),
        ("generate tsp --family product", "goes with generate assignment"),
    ],
)
def test_bad_usage_writes_nothing(wayfare, arguments, words):
    wayfare.write("newer", '{"format_version": 2}')
    assert words in wayfare.run(*arguments.split(), status=2).stderr
    assert sorted(path.name for path in wayfare.folder.iterdir()) == [
        "costs.csv",
        "newer",
        "square.csv",
    ]
    assert wayfare.read("costs.csv") == SQUARE


def test_ctrl_c_ends_a_batch_and_keeps_the_answers_so_far(wayfare):
    with subprocess.Popen(
        [wayfare.program, "assign", "costs.csv", "-", "--json"],
        cwd=wayfare.folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout
        assert json.loads(process.stdout.readline())["cost"] == 5
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == -signal.SIGINT
