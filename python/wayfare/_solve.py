"""Solving one problem, and checking anybody's answer."""

from __future__ import annotations

from typing import Any, Unpack, overload

from . import _core
from ._assign import Assignment, check_assignment
from ._costs import Costs
from ._options import ProblemOptions, SolveOptions, split
from ._plan import Plan, record_of
from ._problem import as_problem
from ._progress import Callback, Watcher


def solve(
    points: Any = None,
    *,
    initial: Any = None,
    plan_encoding: str | None = None,
    progress: Callback = None,
    **options: Unpack[SolveOptions],
) -> Plan:
    """The shortest tour, path or set of vehicle routes.

    The stops: `points` is an (n, 2) array, a data frame, a file or a Problem; or give `latlon` or
    `matrix`. `open`, `start`, `end`, `fixed` and `rounding` shape the tour.

    Vehicles: `demands`, `capacity`, `vehicles`, `earliest`, `latest`, `service`, `durations`,
    `speed`, `max_duration` and `clock`.

    The search ends by itself unless `time`, `iterations`, `target` or `exact` is given. It also
    takes `seed`, `threads`, `method` with that method's settings, and `initial`: a Plan, a file or
    indices.

    method="policy" solves with a trained network, and takes `model`, `search`, `attempts`,
    `temperature`, `starts`, `augment`, `beam`, `expansion`, `rate`, `memory_from` and `device`.

    `progress` is True for a bar, or a function that gets a Progress about every 20 ms and returns
    True to stop. Ctrl-C raises KeyboardInterrupt, whose `plan` is the best so far, or None.

    Raises ValueError for bad input, and Infeasible where there is no plan.
    """
    settings, search = split(options)
    problem = as_problem(points, settings)
    if initial is not None:
        initial = record_of(problem, initial, strict=False, encoding=plan_encoding)
    limit = search.get("attempts") or search.get("iterations")
    with Watcher(progress, limit, search.get("time")) as report:
        (answer,), raised = _core.solve([(problem._handle, initial)], search, report)
    if isinstance(raised, KeyboardInterrupt):
        vars(raised)["plan"] = None if isinstance(answer, Exception) else Plan(problem, answer)
    if raised is not None:
        raise raised
    if isinstance(answer, Exception):
        raise answer
    return Plan(problem, answer)


@overload
def check(problem: Any, plan: Assignment, **options: Any) -> Assignment: ...
@overload
def check(problem: Costs, plan: Any, **options: Any) -> Assignment: ...
@overload
def check(
    problem: Any, plan: Any, *, plan_encoding: str | None = None, **options: Unpack[ProblemOptions]
) -> Plan: ...
def check(problem: Any, plan: Any, **options: Any) -> Plan | Assignment:
    """Recomputes feasibility and cost without solver code, or raises Infeasible.

    `plan` is a Plan, a file, a list of indices or a list of routes. The problem and its keywords
    are as for `solve`. Costs or an Assignment go on to `check_assignment`.
    """
    if isinstance(problem, Costs) or isinstance(plan, Assignment):
        return check_assignment(problem, plan, **options)
    encoding = options.pop("plan_encoding", None)
    problem = as_problem(problem, options)
    record = record_of(problem, plan, strict=True, encoding=encoding)
    return Plan(problem, record._replace(cost=_core.plan_check(problem._handle, record)))
