"""Checks that a folder of src/ includes only itself and the folders before it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = (
    "base",
    "model",
    "graph",
    "assign",
    "tour",
    "exact",
    "fleet",
    "nn",
    "policy",
    "solve",
    "io",
    "train",
    "eval",
)
# Readers and writers come late, yet must never see an engine.
ONLY = {"io": ("base", "model", "io")}
INCLUDE = re.compile(r'\s*#\s*include\s*"([^"/]+)/')


def faults(source: Path) -> Iterator[str]:
    for path in sorted(source.rglob("*.[ch]")):
        layer = path.relative_to(source).parts[0]
        if layer not in LAYERS:
            yield f"{path}: add {layer} to LAYERS in {Path(__file__).name}"
            continue
        allowed = ONLY.get(layer, LAYERS[: LAYERS.index(layer) + 1])
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if (match := INCLUDE.match(line)) and match[1] not in allowed:
                yield f"{path}:{number}: {layer}/ may not include {match[1]}/"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
