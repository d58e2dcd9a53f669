"""What the scripts that write reference values share. tests/reference.h is their other half."""

import json
import math
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from bench.policy.pomo import Weights

WEIGHTS, DIRECTION = 1, 2

Json = dict[str, Any]


def noise(seed: int, *shape: int) -> Tensor:
    """From -1 to 1, by a congruential generator that the C test repeats."""
    values = []
    for _ in range(math.prod(shape)):
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        values.append((seed >> 40) / 2**23 - 1)
    return torch.tensor(values).reshape(shape)


def rounded(values: Tensor) -> list[float]:
    return [float(f"{value:.7g}") for value in values.flatten().tolist()]


def draw_weights(tensors: list[Json], shapes: dict[str, tuple[int, ...]]) -> Weights:
    """A tensor's weights are `centre` + `spread` times its noise."""
    return {
        name: each["centre"] + each["spread"] * noise(WEIGHTS + 2 * i, *shape)
        for i, (each, (name, shape)) in enumerate(zip(tensors, shapes.items(), strict=True))
    }


def describe_tensor(name: str, shape: tuple[int, ...], centre: int, spread: float) -> Json:
    rows, columns = (1, *shape)[-2:]
    return {"name": name, "rows": rows, "columns": columns, "centre": centre, "spread": spread}


def add_slopes(tensors: list[Json], gradients: list[Tensor]) -> None:
    """A slope is the gradient's product with a direction, and its size the norm of those terms."""
    for i, (each, gradient) in enumerate(zip(tensors, gradients, strict=True)):
        terms = gradient * noise(DIRECTION + 2 * i, *gradient.shape)
        each["slope"], each["size"] = rounded(torch.stack([terms.sum(), terms.norm()]))


def begin() -> None:
    torch.set_default_dtype(torch.float64)
    torch.manual_seed(1)


def write(path: Path, values: Json) -> None:
    text = json.dumps(values, separators=(",", ":"))
    path.write_text(text.replace("{", "\n{").lstrip() + "\n")
