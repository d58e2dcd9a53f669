"""The keywords that several functions share. None stands for a default."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

from ._files import File
from ._model import Model, as_model


class ProblemOptions(TypedDict, total=False):
    matrix: Any
    latlon: ArrayLike | None
    durations: Any
    demands: ArrayLike | None
    earliest: ArrayLike | None
    latest: ArrayLike | None
    service: ArrayLike | None
    capacity: float | None
    vehicles: int | None
    max_duration: float | str | None
    speed: float | None
    clock: bool | None
    open: bool | None
    start: int | str | None
    end: int | str | None
    fixed: ArrayLike | None
    rounding: Literal["none", "nearest", "truncate1", "up"] | None
    encoding: str | None
    decimal: Literal["point", "comma"] | None


class AnnealingOptions(TypedDict, total=False):
    temperature: float | None
    cooling: float | None
    flips: int | None
    mutation: Literal["both", "move", "reverse"] | None
    hold: bool | None


class PolicyOptions(TypedDict, total=False):
    """A policy also takes `temperature` and `attempts`."""

    model: Model | File | None
    search: (
        Literal[
            "auto",
            "greedy",
            "sample",
            "sgbs",
            "eas",
            "memento",
            "compass",
            "memento+compass",
            "active",
            "beam",
        ]
        | None
    )
    starts: int | None
    augment: bool | None
    beam: int | None
    expansion: int | None
    rate: float | None
    memory_from: float | None
    device: Literal["cpu", "cuda"] | None


class SharedOptions(AnnealingOptions, PolicyOptions, total=False):
    time: float | None
    iterations: int | None
    target: float | None
    seed: int | None
    threads: int | None
    method: Literal["auto", "greedy", "double-tree", "christofides", "anneal", "policy"] | None
    exact: bool | None


# Each has its field in OPTIONS, in extension/solve.c.
class SearchOptions(SharedOptions, total=False):
    attempts: int | None


class SolveOptions(ProblemOptions, SearchOptions, total=False):
    pass


PROBLEM_KEYWORDS = ProblemOptions.__optional_keys__


def split(options: SolveOptions) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of the problem, and those of the search, with any model read."""
    search: dict[str, Any] = dict(options)
    if "model" in search:
        search["model"] = as_model(search["model"])
    return {name: search.pop(name) for name in PROBLEM_KEYWORDS.intersection(options)}, search
