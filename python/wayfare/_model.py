"""The weights of a learned policy."""

from __future__ import annotations

import os
from typing import Any, Literal, NamedTuple

from . import _core, _files
from ._stored import Stored


class ModelFacts(NamedTuple):
    """As a training configuration names them. `stops` is the only size of a seq2seq model, or 0."""

    problem: Literal["tsp", "cvrp", "hull", "delaunay"]
    variant: str
    width: int
    heads: int
    layers: int
    hidden: int
    stops: int
    memento: bool
    compass: bool
    parameters: int


class Model(Stored):
    """A trained network, for `solve(..., method="policy", model=model)`. It never changes."""

    __slots__ = ("_handle",)
    _handle: object

    def __init__(self) -> None:
        raise TypeError("a Model comes from Model.load, Model.shipped, train or import_pomo")

    def _state(self) -> dict[str, Any]:
        return {"safetensors": _core.model_write(self._handle, None)}

    def _restore(self, state: dict[str, Any]) -> None:
        self._handle = _core.model_read((b"the pickle", state["safetensors"], {}))

    def __repr__(self) -> str:
        facts = self.facts
        parts = ", memento" * facts.memento + ", compass" * facts.compass
        return f"<wayfare.Model for {facts.problem}: {facts.parameters:,} parameters{parts}>"

    @property
    def facts(self) -> ModelFacts:
        return ModelFacts._make(_core.model_describe(self._handle))

    def save(self, path: _files.Path) -> None:
        """As safetensors, which `wayfare solve --model` reads too."""
        _core.model_write(self._handle, os.fsencode(path))

    @staticmethod
    def load(file: _files.File) -> Model:
        return adopt(_core.model_read(_files.file_source(file)))

    @staticmethod
    def shipped(name: str = "tsp") -> Model:
        """One of the package's own: tsp, cvrp, tsp500, cvrp500, hull, delaunay or actor."""
        return Model.load(f"shipped:{name}")


def adopt(handle: object) -> Model:
    model = Model.__new__(Model)
    model._handle = handle
    return model


def as_model(model: Any) -> Model | None:
    if model is None or isinstance(model, Model):
        return model
    if _files.is_file(model):
        return Model.load(model)
    raise TypeError("model must be a Model, or a file of its weights")
