"""Methods compared on a test set."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias, Unpack

import numpy as np

from . import _core
from ._arrays import Floats
from ._errors import Infeasible
from ._model import as_model
from ._options import PolicyOptions, SearchOptions, SharedOptions
from ._plan import record_of
from ._problem import Problem, adopt, as_problem, recipe
from ._progress import Callback, Watcher

Method: TypeAlias = str | SearchOptions | Callable[[Problem], Any]

# The layout of wf_eval_outcome.
_OUTCOME = np.dtype(
    [
        ("cost", float),
        ("seconds", float),
        ("optimal", bool),
        ("attempts", "i8"),
        ("rollouts", "i8"),
    ],
    align=True,
)


class Estimate(NamedTuple):
    """A mean and its standard error."""

    mean: float
    error: float


class Score(NamedTuple):
    """One method's results. `difference` is its gap less the baseline's, instance by instance.

    `outcomes` has each instance's cost (or NaN), seconds, optimal, attempts and rollouts.
    """

    outcomes: np.ndarray[Any, np.dtype[np.void]]
    solved: int
    optimal: int
    cost: Estimate
    gap: Estimate
    seconds: Estimate
    difference: Estimate
    attempts: Estimate
    rollouts: Estimate
    attempt_seconds: Estimate


class Evaluation(NamedTuple):
    """Gaps are to `references`, one for each instance; `proven` of those are optimal.

    `sizes` has an Evaluation for each number of stops. The figures here are the first one's, and
    the texts cover them all.
    """

    scores: dict[str, Score]
    references: Floats
    proven: int
    report: str
    json: str
    svg: str
    sizes: dict[int, Evaluation]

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


def _keywords(method: str) -> dict[str, Any]:
    if method == "exact":
        return {"exact": True}
    if not method.startswith("policy:"):
        return {"method": method}
    search = method.removesuffix(":x8").partition(":")[2]
    return {"method": "policy", "search": search or None, "augment": method.endswith(":x8")}


def _entrant(
    name: str, method: Method, shared: Mapping[str, Any], raised: list[BaseException]
) -> tuple[Any, ...]:
    if callable(method):
        return name, {}, _own_method(method, raised)
    own = _keywords(method) if isinstance(method, str) else dict(method)
    learned = own.get("method", shared.get("method")) == "policy"
    unsuited = {"iterations"} if learned else PolicyOptions.__optional_keys__
    suited = {key: value for key, value in shared.items() if key not in unsuited}
    keywords = suited | own
    return name, keywords | {"model": as_model(keywords.get("model"))}, None


def _score(outcomes: bytes, solved: int, optimal: int, figures: bytes) -> Score:
    estimates = map(Estimate._make, np.frombuffer(figures).reshape(-1, 2).tolist())
    return Score(np.frombuffer(outcomes, _OUTCOME), solved, optimal, *estimates)


def _evaluation(record: tuple[Any, ...], sizes: dict[int, Evaluation]) -> Evaluation:
    _, references, proven, scores, texts = record
    by_name = {name: _score(*figures) for name, *figures in scores}
    report, json, svg = (text.decode(errors="replace") for text in texts)
    return Evaluation(by_name, np.frombuffer(references), proven, report, json, svg, sizes)


def _listed(numbers: int | Iterable[int]) -> list[int]:
    return list(numbers) if isinstance(numbers, Iterable) else [numbers]


def evaluate(
    methods: Iterable[str] | Mapping[str, Method],
    problems: Literal["tsp", "cvrp"] | Iterable[Any] = "tsp",
    *,
    count: int = 1000,
    stops: int | Iterable[int] = 100,
    clustered: bool = False,
    capacity: float | None = None,
    attempts: int | Iterable[int] | None = None,
    reference: str | None = None,
    baseline: str | None = None,
    trace: bool = False,
    progress: Callback = None,
    **options: Unpack[SharedOptions],
) -> Evaluation:
    """The mean cost, gap and time of methods, on seeded instances or on a list of problems.

    A method is a name of `solve`'s, "exact", or a policy with its search, as in "policy:greedy:x8".
    In a dictionary by name, it may also be keywords for `solve`, or a function from a Problem to
    anything that `check` takes. `options` hold for every method that they suit, `iterations` not
    for policies. `threads` is the number of instances solved at a time.

    There is a set for each number in `stops`, and policies run once for each in `attempts`.
    Gaps are to the method named by `reference`, and differences from the one named by `baseline`.
    `trace` adds each policy's best gap within a run to the JSON and the SVG.
    """
    instances = []
    if not isinstance(problems, str):
        instances = [as_problem(each, {"capacity": capacity}) for each in problems]
    if not instances and not (isinstance(problems, str) and problems in ("tsp", "cvrp")):
        raise ValueError('problems must be "tsp", "cvrp" or a list with a problem in it')
    vehicles, threads = not instances and problems == "cvrp", options.pop("threads", None)
    sizes = [] if instances else _listed(stops)
    if not instances and not sizes:
        raise ValueError("stops must have a number in it")
    test_set = recipe(1, vehicles, clustered, capacity, options.get("seed")) | {"count": count}
    names = [methods] if isinstance(methods, str) else list(methods)
    chosen = dict(methods) if isinstance(methods, Mapping) else {name: name for name in names}
    raised: list[BaseException] = []
    shared = {**options, "model": as_model(options.get("model"))}
    entrants = [_entrant(name, method, shared, raised) for name, method in chosen.items()]
    if reference is not None and reference not in chosen:
        entrants.append(_entrant(reference, reference, shared | {"time": None}, raised))
    design = sizes, [] if attempts is None else _listed(attempts), reference, baseline, trace
    handles = [each._handle for each in instances]
    try:
        with Watcher(progress, len(instances) or count * len(sizes)) as report:
            whole, *parts = _core.evaluate(handles, test_set, threads, entrants, design, report)
    except ValueError:
        if raised:
            raise raised[0] from None
        raise
    return _evaluation(whole, {part[0]: _evaluation(part, {}) for part in parts})
