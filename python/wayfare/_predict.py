"""Convex hulls and Delaunay triangulations, as pointer networks predict them."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, Unpack

from . import _arrays, _core, _files
from ._model import Model, as_model
from ._options import ProblemOptions
from ._problem import Problem, as_problem
from ._stored import Stored

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.axes import Axes

Task: TypeAlias = Literal["hull", "delaunay"]
_TASKS: dict[Task, int] = {"hull": 1, "delaunay": 2}
_shipped = functools.cache(Model.shipped)


class Record(NamedTuple):
    task: int
    predicted: bytes
    exact: bytes
    correct: bool
    coverage: float
    seconds: float


class Prediction(Stored):
    """A network's figure beside the exact one.

    A hull is the indices of its corners, and a triangulation an array of shape (k, 3).
    """

    __slots__ = ("_record", "problem")

    def __init__(self, problem: Problem, record: Record) -> None:
        self.problem, self._record = problem, record

    def _state(self) -> dict[str, Any]:
        return {"problem": self.problem, "record": self._record._asdict()}

    def _restore(self, state: dict[str, Any]) -> None:
        self.problem, self._record = state["problem"], Record(**state["record"])

    def __repr__(self) -> str:
        verdict = "exact" if self.correct else "not exact"
        return f"<wayfare.Prediction, {self.task} of {len(self.problem)} points: {verdict}>"

    def _figure(self, data: bytes) -> _arrays.Indices:
        stops = _arrays.unpack_indices(data)
        return stops if self.task == "hull" else stops.reshape(-1, 3)

    @property
    def task(self) -> Task:
        return list(_TASKS)[self._record.task - 1]

    @property
    def predicted(self) -> _arrays.Indices:
        """What the network spelled, however wrong."""
        return self._figure(self._record.predicted)

    @property
    def exact(self) -> _arrays.Indices:
        return self._figure(self._record.exact)

    @property
    def correct(self) -> bool:
        """The same polygon, or the same set of triangles."""
        return self._record.correct

    @property
    def coverage(self) -> float | None:
        """Its share of the true area or triangles; None for a hull that is no simple polygon."""
        return None if math.isnan(self._record.coverage) else self._record.coverage

    @property
    def seconds(self) -> float:
        return self._record.seconds

    def write(self, path: _files.Path, format: str | None = None) -> None:
        """As json, svg or txt. The file appears whole or not at all."""
        _core.prediction_write(
            self.problem._handle, self._record, *_files.destination(path, format)
        )

    def to_text(self, format: str = "txt") -> str:
        """What `write` would write. The default is the command's report."""
        text = _core.prediction_write(self.problem._handle, self._record, format.encode(), None)
        return text.decode(errors="replace")

    def plot(self, axes: Sequence[Axes] | None = None) -> Sequence[Axes]:
        """Draws both figures with matplotlib, on a pair of axes."""
        from ._plot import plot_prediction

        return plot_prediction(self, axes)

    def _repr_svg_(self) -> str:
        return self.to_text("svg")


def predict(
    task: Task,
    points: Any = None,
    *,
    model: Model | _files.File | None = None,
    beam: int | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    **options: Unpack[ProblemOptions],
) -> Prediction:
    """The hull or the triangulation of points given as for `solve`, by a network and exactly.

    The default `model` is the shipped one for the task, and the default `beam` is 8.
    """
    if task not in _TASKS:
        raise ValueError(f"task cannot be {task!r}; it must be hull|delaunay")
    problem = as_problem(points, options)
    settings = {"model": as_model(model) or _shipped(task), "beam": beam, "device": device}
    return Prediction(problem, Record._make(_core.predict(problem._handle, _TASKS[task], settings)))
