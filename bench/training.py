"""Models that a suite trains for itself, each kept once it has finished."""

import csv
import hashlib
import json
import subprocess
from pathlib import Path
from typing import Any

from bench.data import Data
from bench.wayfare import WAYFARE

ROOT = Path(__file__).parent.parent
MODELS, EXAMPLES = ROOT / "models", ROOT / "examples"
SHIPPED = "shipped:"


def key_of(text: str, shipped: str) -> str:
    """Changes with the text, and with the shipped weights of that name, if one is given."""
    weights = (MODELS / f"{shipped}.safetensors").read_bytes() if shipped else b""
    return hashlib.sha256(text.encode() + weights).hexdigest()[:12]


def train(name: str, configuration: dict[str, Any], data: Data) -> Path:
    """The file of weights, in a folder of that name. An interrupted run resumes."""
    text = json.dumps(configuration)
    key = key_of(text, configuration.get("initial", "").removeprefix(SHIPPED))
    folder = data.results / "comparisons" / f"trained-{key}" / name
    if not (folder / "finished").exists():
        folder.mkdir(parents=True, exist_ok=True)
        command = [WAYFARE.program, "train", "-", "-o", str(folder), "--threads", "1", "--json"]
        lines = subprocess.check_output(command, input=text, text=True).splitlines()
        if json.loads(lines[-1])["status"] != "finished":
            raise RuntimeError(f"the training of {name} did not finish")
        (folder / "finished").touch()
    return folder / "model.safetensors"


def train_example(name: str, data: Data, scale: float) -> Path:
    """Of examples/train-NAME.json, with its steps multiplied by `scale`."""
    configuration = json.loads((EXAMPLES / f"train-{name}.json").read_text())
    for stage in configuration["stages"]:
        stage["steps"] = max(1, round(stage["steps"] * scale))
    return train(name, configuration, data)


def learning_curve(weights: Path) -> list[dict[str, float]]:
    with weights.with_name("curve.csv").open(newline="") as file:
        return [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(file)]
