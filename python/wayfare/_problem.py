"""Stops, the costs between them, and the rules that a plan must keep."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np

from . import _build, _core, _files
from ._arrays import Floats
from ._options import ProblemOptions
from ._stored import Stored


class Problem(Stored):
    """A problem that never changes, so threads may share it.

    `stops` is an (n, 2) array, a data frame, a file, or a Problem to copy with other settings.
    Or leave it out, and give `latlon` or `matrix`.
    """

    __slots__ = ("_frame", "_handle")
    _handle: object
    _frame: Any

    def __init__(self, stops: Any = None, **options: Unpack[ProblemOptions]) -> None:
        if not options and type(stops) is np.ndarray:
            self._handle, self._frame = _build.create_from_points(stops), None
            return
        given = {name: value for name, value in options.items() if value is not None}
        rows = given.get("latlon") if stops is None else stops
        if isinstance(stops, Problem):
            self._restore(stops._state())
            rows = self._frame
        else:
            self._handle, self._frame = _build.create(stops, given)
        if given:
            _build.align_series(self._handle, rows, given)
            _build.set_up(self._handle, given)

    def _state(self) -> dict[str, Any]:
        return {"fields": _core.problem_state(self._handle), "frame": self._frame}

    def _restore(self, state: dict[str, Any]) -> None:
        self._handle, self._frame = _core.problem_restore(state["fields"]), state["frame"]

    def _field(self, name: str) -> Any:
        return _core.problem_field(self._handle, name)

    def _array(self, name: str, *shape: int) -> Floats | None:
        data = self._field(name)
        return None if data is None else np.frombuffer(data).reshape(len(self), *shape)

    def __len__(self) -> int:
        return int(self._field("count"))

    def __repr__(self) -> str:
        source = f" from {self.source}" if self.source else ""
        return f"<wayfare.Problem of {len(self)} stops{source}>"

    @property
    def ids(self) -> list[str]:
        """Each stop's id cell, else its name or label, else its number from 1."""
        return _core.problem_ids(self._handle)

    @property
    def names(self) -> list[str] | None:
        return self._field("names").decode().split("\0")[:-1] or None

    @property
    def source(self) -> str | None:
        return os.fsdecode(self._field("source") or b"") or None

    @property
    def unit(self) -> str | None:
        """Of the costs: "m" for latitudes and longitudes."""
        return _core.problem_unit(self._handle)

    @property
    def coordinates(self) -> Floats | None:
        """A row for each stop; latitude first where `latlon` is true."""
        return self._array("coordinates", -1)

    @property
    def latlon(self) -> bool:
        return bool(self._field("latlon"))

    @property
    def matrix(self) -> Floats | None:
        """The costs before rounding, where they were given as a matrix."""
        return self._array("matrix", -1)

    @property
    def demands(self) -> Floats | None:
        return self._array("fleet.demands")

    @property
    def earliest(self) -> Floats | None:
        return self._array("fleet.earliest")

    @property
    def latest(self) -> Floats | None:
        return self._array("fleet.latest")

    @property
    def service(self) -> Floats | None:
        return self._array("fleet.service")

    @property
    def capacity(self) -> float | None:
        capacity = float(self._field("fleet.capacity"))
        return capacity if capacity < math.inf else None

    @property
    def vehicles(self) -> int | None:
        return int(self._field("fleet.vehicles")) or None

    @property
    def open(self) -> bool:
        return bool(self._field("open"))

    @property
    def depot(self) -> int | None:
        """None where the answer is one tour or path, and not vehicle routes."""
        return max(0, int(self._field("start"))) if self._field("has_vehicles") else None

    def index(self, stop: int | str) -> int:
        """The index of the one stop with this id or, failing that, this name."""
        return _build.find_stop(self._handle, stop, "the stop")

    def cost(self, start: int | str, end: int | str) -> float:
        """Of one leg, after rounding; inf where it is forbidden."""
        return _core.problem_leg(self._handle, self.index(start), self.index(end))[0]

    def duration(self, start: int | str, end: int | str) -> float:
        return _core.problem_leg(self._handle, self.index(start), self.index(end))[1]

    def write(self, path: _files.Path, format: str | None = None, *, scale: float = 1) -> None:
        """Points and demands as .csv, .tsp or .vrp. The last two round distances: give a scale."""
        _core.problem_write(self._handle, scale, *_files.destination(path, format))


def as_problem(stops: Any, options: Mapping[str, Any]) -> Problem:
    if isinstance(stops, Problem) and (
        not options or all(value is None for value in options.values())
    ):
        return stops
    return Problem(stops, **options)


def adopt(handle: object) -> Problem:
    problem = Problem.__new__(Problem)
    problem._handle, problem._frame = handle, None
    return problem


def read(file: _files.File, **options: Unpack[ProblemOptions]) -> Problem:
    """Reads TSPLIB, VRPLIB, a Solomon file, a CSV of stops or a CSV matrix."""
    if not _files.is_file(file):
        raise TypeError(f"read takes a path or an open file, not {type(file).__name__}")
    return Problem(file, **options)


def recipe(
    stops: int, vehicles: bool, clustered: bool, capacity: float | None, seed: int | None
) -> dict[str, object]:
    """The keywords of a generated test set."""
    layout = "clustered" if clustered else "uniform"
    return {
        "stops": stops,
        "vehicles": vehicles,
        "layout": layout,
        "capacity": capacity,
        "seed": seed,
    }


def generate_tsp(stops: int = 100, *, seed: int = 1, clustered: bool = False) -> Problem:
    """Seeded points in the unit square, the same as `wayfare generate tsp` gives."""
    return adopt(_core.problem_generate(recipe(stops, False, clustered, None, seed)))


def generate_cvrp(
    stops: int = 100, *, seed: int = 1, clustered: bool = False, capacity: float | None = None
) -> Problem:
    """A depot and `stops` customers, with whole demands from 1 to 9."""
    return adopt(_core.problem_generate(recipe(stops, True, clustered, capacity, seed)))
