"""Runs the command, which the WAYFARE variable names, in a folder of each test's own."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).parents[2]


class Command:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.program = str(Path(os.environ.get("WAYFARE", ROOT / "build/wayfare")).resolve())

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def run(
        self, *arguments: object, status: int = 0, **options: Any
    ) -> subprocess.CompletedProcess:
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            encoding="utf-8",
            timeout=60,
            **options,
        )
        assert done.returncode == status, done.stderr
        return done

    def solve(self, *arguments: object, **options: Any) -> subprocess.CompletedProcess:
        """A short search on one thread."""
        return self.run("solve", "--threads", 1, "--iterations", 50, *arguments, **options)

    def answer(self, *arguments: object, **options: Any) -> dict:
        return json.loads(self.solve("--json", *arguments, **options).stdout)

    def check(self, *arguments: object, **options: Any) -> dict:
        return json.loads(self.run("check", "--json", *arguments, **options).stdout)


@pytest.fixture
def wayfare(tmp_path: Path) -> Command:
    """The folder starts with square.csv, whose best loop costs 14 and whose rows cost 18."""
    command = Command(tmp_path)
    command.write("square.csv", "name,x,y\nYard,0,0\nMill,3,4\nHall,3,0\nDock,0,4\n")
    return command


@pytest.fixture
def example() -> Path:
    return ROOT / "examples/stops.csv"


@pytest.fixture(scope="session")
def models(tiny, tmp_path_factory) -> dict[str, Path]:
    """Weights with every part, for tsp and cvrp, and wider ones for tsp with no extra parts."""
    command = Command(tmp_path_factory.mktemp("models"))
    plain = tiny(stages=tiny()["stages"][:1])
    plain["model"]["width"] = 32
    configurations = {"tsp": tiny(), "cvrp": tiny("cvrp"), "plain": plain}
    for name, configuration in configurations.items():
        command.run("train", "-", "-o", name, "--threads", 1, input=json.dumps(configuration))
    return {name: command.folder / name / "model.safetensors" for name in configurations}
