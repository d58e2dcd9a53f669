"""Small, awkward inputs with their right answers."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(wayfare, case):
    path = FOLDER / case["file"]
    threads = ["--threads", 1] if case["args"][0] == "solve" else []
    done = wayfare.run(*case["args"], *threads, path, status=case["exit"])
    if case["exit"] == 0:
        assert json.loads(done.stdout)["cost"] == pytest.approx(case["cost"], rel=1e-9), case["why"]
    else:
        assert str(path) in done.stderr
        message = done.stderr.replace(str(path), "").lower()
        assert any(word in message for word in case["mentions"]), case["why"]
