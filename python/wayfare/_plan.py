"""The answer to a routing problem."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from . import _arrays, _core, _files
from ._arrays import Floats, Indices
from ._problem import Problem
from ._stored import Stored

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

# In the order of wf_stop.
_ENDINGS = ("finished", "optimal", "time", "iterations", "target", "cancelled")
# A larger picture would swell a notebook by megabytes.
_MOST_STOPS_SHOWN = 20_000


class Record(NamedTuple):
    """A plan as the extension gives and takes it."""

    stops: bytes
    sizes: bytes
    cost: float = math.nan
    bound: float = math.nan
    guarantee: float = 0
    seconds: float = 0
    iterations: int = 0
    ending: int = 0
    exact: int = 0
    rollouts: int = 0


class Schedule(NamedTuple):
    """One route's figures, then each of its stops'. Times are NaN where they are not known."""

    load: float
    cost: float
    departure: float
    duration: float
    arrivals: Floats
    starts: Floats
    loads: Floats


class Plan(Stored):
    """Routes that have passed the checker. `solve` and `check` make them."""

    __slots__ = ("_record", "_routes", "problem")

    def __init__(self, problem: Problem, record: tuple[Any, ...]) -> None:
        self.problem = problem
        self._record = Record._make(record)
        self._routes: list[Indices] | None = None

    def _state(self) -> dict[str, Any]:
        return {"problem": self.problem, "record": self._record._asdict()}

    def _restore(self, state: dict[str, Any]) -> None:
        self.problem, self._record, self._routes = state["problem"], Record(**state["record"]), None

    def __repr__(self) -> str:
        count = len(self.routes)
        return (
            f"<wayfare.Plan, {self.status}: cost {self.cost:.10g}, {len(self.problem)} stops in "
            f"{count} route{'s' * (count != 1)}>"
        )

    def _by_route(self, values: Any) -> list[Any]:
        ends = np.frombuffer(self._record.sizes, np.int32).cumsum().tolist()
        return [values[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    @property
    def routes(self) -> list[Indices]:
        """Indices from 0 in visiting order, from the depot or start, which is not repeated."""
        if self._routes is None:
            stops = _arrays.unpack_indices(self._record.stops)
            stops.flags.writeable = False
            self._routes = self._by_route(stops)
        return list(self._routes)

    @property
    def ids(self) -> list[list[str]]:
        """The routes, by the stops' ids."""
        ids = self.problem.ids
        return [[ids[stop] for stop in route.tolist()] for route in self.routes]

    @property
    def cost(self) -> float:
        return self._record.cost

    @property
    def bound(self) -> float | None:
        """No plan costs less."""
        return None if math.isnan(self._record.bound) else self._record.bound

    @property
    def gap(self) -> float | None:
        """cost / bound - 1, where the bound is positive or met."""
        cost, bound = self.cost, self._record.bound
        return 0.0 if cost == bound else (cost - bound) / bound if bound > 0 else None

    @property
    def status(self) -> Literal["optimal", "feasible"]:
        return "optimal" if self.stopped == "optimal" else "feasible"

    @property
    def stopped(self) -> str:
        """Why: finished, optimal, time, iterations, target or cancelled."""
        return _ENDINGS[self._record.ending]

    @property
    def guarantee(self) -> float | None:
        """The method proves the cost at most this times the least."""
        return self._record.guarantee or None

    @property
    def unit(self) -> str | None:
        return self.problem.unit

    @property
    def seconds(self) -> float:
        return self._record.seconds

    @property
    def iterations(self) -> int:
        return self._record.iterations

    @property
    def attempts(self) -> int:
        """That a policy made; 0 for other methods."""
        return self.iterations if self.rollouts else 0

    @property
    def rollouts(self) -> int:
        """The solutions that a policy built or replayed; 0 for other methods."""
        return self._record.rollouts

    def schedules(self) -> list[Schedule]:
        """Loads, costs and times, route by route."""
        routes, visits = _core.plan_schedule(self.problem._handle, self._record)
        totals = np.frombuffer(routes).reshape(-1, 4).tolist()
        tables = self._by_route(np.frombuffer(visits).reshape(-1, 3))
        return [
            Schedule._make([*whole, *table.T]) for whole, table in zip(totals, tables, strict=True)
        ]

    def _write(self, format: bytes, path: bytes | None) -> str:
        # A plan that was only checked has no search to report, which writers tell by its cost.
        record = self._record if self.seconds else self._record._replace(cost=math.nan)
        return _core.plan_write(self.problem._handle, record, format, path).decode(errors="replace")

    def write(self, path: _files.Path, format: str | None = None) -> None:
        """As csv, json, geojson, svg, tour, sol or txt. The file appears whole or not at all."""
        self._write(*_files.destination(path, format))

    def to_text(self, format: str = "txt") -> str:
        """What `write` would write. The default is the command's report."""
        return self._write(format.encode(), None)

    def to_frame(self) -> DataFrame:
        """The stops' own rows in visiting order, with the route, leg, load and times added."""
        from ._frames import plan_frame

        return plan_frame(self)

    def plot(self, ax: Axes | None = None, *, labels: bool | None = None) -> Axes:
        """Draws with matplotlib. Up to 40 stops are labelled unless `labels` says otherwise."""
        from ._plot import plot_plan

        return plot_plan(self, ax, labels)

    def _repr_svg_(self) -> str | None:
        return self.to_text("svg") if len(self.problem) <= _MOST_STOPS_SHOWN else None


def _record_of_indices(problem: Problem, plan: Any) -> Record:
    routes = list(plan)
    if not routes or np.ndim(routes[0]) == 0:
        routes = [routes]
    depot = problem.depot
    arrays = [_arrays.indices(route, "the plan", len(problem)) for route in routes]
    if any(route.ndim != 1 for route in arrays):
        raise ValueError("a plan is a list of stops' indices, or a list of such routes")
    if depot is not None:
        # Other solvers leave the depot out, or put it at both ends or between routes.
        parts = [
            part for route in arrays for part in np.split(route, np.flatnonzero(route == depot))
        ]
        orders = [part[part != depot] for part in parts]
        arrays = [np.insert(part, 0, depot) for part in orders if part.size]
    elif len(arrays[0]) > 1 and arrays[0][0] == arrays[0][-1] and not problem.open:
        arrays[0] = arrays[0][:-1]
    sizes = np.array([len(route) for route in arrays], np.int32)
    return Record(b"".join(route.tobytes() for route in arrays), sizes.tobytes())


def record_of(problem: Problem, plan: Any, *, strict: bool, encoding: str | None = None) -> Record:
    """Anybody's plan in terms of `problem`: a Plan, a file, or indices."""
    source: _files.Source
    if isinstance(plan, Plan):
        if plan.problem is problem:
            return Record(plan._record.stops, plan._record.sizes)
        source = b"the plan", plan.to_text("json").encode(), {}
    elif _files.is_file(plan):
        source = _files.file_source(plan, encoding=encoding)
    else:
        return _record_of_indices(problem, plan)
    return Record._make(_core.plan_read(problem._handle, source, strict))
