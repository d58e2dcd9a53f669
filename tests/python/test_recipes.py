"""The manual's first page runs as it is printed."""

import re
from pathlib import Path

import pytest

import wayfare

DOCS = Path(__file__).parents[2] / "docs"
RECIPES = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)
OUTPUTS = [
    r"optimal \d+ m",
    r"\[0 3 2 1\] 30.0",
    r"\['D', .* load \d+",
    r"\d+ matched",
    "missing.vrp",
]


@pytest.mark.parametrize(("recipe", "output"), [*zip(RECIPES, OUTPUTS, strict=True)], ids=range(5))
def test_recipe(recipe, output, root, tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(root / "examples")
    monkeypatch.chdir(tmp_path)
    exec(recipe, {})
    assert re.search(output, capsys.readouterr().out)


def test_the_reference_names_every_function():
    reference = (DOCS / "python-reference.md").read_text()
    assert [
        name for name in wayfare.__all__ if name[0].islower() and f"`{name}(" not in reference
    ] == []
