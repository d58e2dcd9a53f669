"""Methods compared on a test set."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias, Unpack

import numpy as np

from . import _core
from ._arrays import Floats
from ._errors import Infeasible
from ._options import SearchOptions
from ._plan import record_of
from ._problem import Problem, adopt, as_problem, recipe
from ._progress import Callback, Watcher

Method: TypeAlias = str | SearchOptions | Callable[[Problem], Any]

# The layout of wf_eval_outcome.
_OUTCOME = np.dtype([("cost", float), ("seconds", float), ("optimal", bool)], align=True)


class Estimate(NamedTuple):
    """A mean and its standard error."""

    mean: float
    error: float


class Score(NamedTuple):
    """One method's results. `outcomes` has each instance's cost (or NaN), seconds and optimal."""

    outcomes: np.ndarray[Any, np.dtype[np.void]]
    solved: int
    optimal: int
    cost: Estimate
    gap: Estimate
    seconds: Estimate


class Evaluation(NamedTuple):
    """Gaps are to `references`, each instance's least cost; `proven` of those are optimal."""

    scores: dict[str, Score]
    references: Floats
    proven: int
    report: str
    json: str
    svg: str

    def __repr__(self) -> str:
        return self.report

    def _repr_svg_(self) -> str:
        return self.svg


def _own_method(function: Callable[[Problem], Any], raised: list[BaseException]) -> Any:
    def run(state: dict[str, Any]) -> object:
        problem = adopt(_core.problem_restore(state))
        try:
            return record_of(problem, function(problem), strict=True)
        except Infeasible:
            return None
        except BaseException as error:
            raised.append(error)
            return False

    return run


def _entrant(
    name: str, method: Method, shared: SearchOptions, raised: list[BaseException]
) -> tuple[Any, ...]:
    if callable(method):
        return name, {}, _own_method(method, raised)
    if isinstance(method, str):
        return (
            name,
            {**shared, **({"exact": True} if method == "exact" else {"method": method})},
            None,
        )
    return name, {**shared, **method}, None


def _score(record: tuple[Any, ...]) -> Score:
    outcomes, solved, optimal, *figures = record
    estimates = map(Estimate, figures[::2], figures[1::2])
    return Score(np.frombuffer(outcomes, _OUTCOME), solved, optimal, *estimates)


def evaluate(
    methods: Iterable[str] | Mapping[str, Method],
    problems: Literal["tsp", "cvrp"] | Iterable[Any] = "tsp",
    *,
    count: int = 1000,
    stops: int = 100,
    clustered: bool = False,
    capacity: float | None = None,
    progress: Callback = None,
    **options: Unpack[SearchOptions],
) -> Evaluation:
    """The mean cost, gap and time of methods, on seeded instances or on a list of problems.

    A method is a name of `solve`'s or "exact". In a dictionary by name, it may also be keywords for
    `solve`, or a function from a Problem to anything that `check` takes. `options` hold for every
    method, but `threads` is the number of instances solved at a time.
    """
    instances = []
    if not isinstance(problems, str):
        instances = [as_problem(each, {"capacity": capacity}) for each in problems]
    if not instances and not (isinstance(problems, str) and problems in ("tsp", "cvrp")):
        raise ValueError('problems must be "tsp", "cvrp" or a list with a problem in it')
    vehicles, threads = not instances and problems == "cvrp", options.pop("threads", None)
    test_set = recipe(stops, vehicles, clustered, capacity, options.get("seed")) | {"count": count}
    names = [methods] if isinstance(methods, str) else list(methods)
    raised: list[BaseException] = []
    entrants = [
        _entrant(name, methods[name] if isinstance(methods, Mapping) else name, options, raised)
        for name in names
    ]
    handles = [each._handle for each in instances]
    try:
        with Watcher(progress, len(instances) or count) as report:
            references, proven, scores, texts = _core.evaluate(
                handles, test_set, threads, entrants, report
            )
    except ValueError:
        if raised:
            raise raised[0] from None
        raise
    by_name = dict(zip(names, map(_score, scores), strict=True))
    decoded = [text.decode(errors="replace") for text in texts]
    return Evaluation(by_name, np.frombuffer(references), proven, *decoded)
