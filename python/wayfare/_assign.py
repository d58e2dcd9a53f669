"""Cheapest matchings of rows to columns."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from . import _arrays, _core, _duals, _files
from ._arrays import Floats, Indices
from ._costs import Costs, as_costs
from ._duals import Duals
from ._errors import Infeasible
from ._progress import Callback, Watcher
from ._stored import Stored

if TYPE_CHECKING:
    from pandas import DataFrame

_UNMATCHED = -1
_LAST_EXACT_INTEGER = 2**53


class _Record(NamedTuple):
    """A matching as the extension gives and takes it."""

    column_of: bytes
    row_of: bytes
    row_duals: bytes | None
    col_duals: bytes | None
    maximize: int
    threshold: float
    cost: float = math.nan
    seconds: float = 0
    iterations: int = 0
    warm: int = 0


class Assignment(Stored):
    """A matching: `cost[result.rows, result.cols]` are the pairs chosen, by rising row."""

    __slots__ = ("_record", "costs")

    def __init__(self, costs: Costs, record: tuple[Any, ...]) -> None:
        self.costs = costs
        self._record = _Record._make(record)

    def _state(self) -> dict[str, Any]:
        return {"costs": self.costs, "record": self._record._asdict()}

    def _restore(self, state: dict[str, Any]) -> None:
        self.costs, self._record = state["costs"], _Record(**state["record"])

    def __repr__(self) -> str:
        return f"<wayfare.Assignment, {self.status}: cost {self.cost:.10g}, {len(self.rows)} pairs>"

    @property
    def rows(self) -> Indices:
        return _core.matched(self._record.column_of, False)

    @property
    def cols(self) -> Indices:
        return _core.matched(self._record.column_of, True)

    @property
    def unmatched_rows(self) -> Indices:
        return np.flatnonzero(np.frombuffer(self._record.column_of, np.int32) == _UNMATCHED)

    @property
    def unmatched_cols(self) -> Indices:
        return np.flatnonzero(np.frombuffer(self._record.row_of, np.int32) == _UNMATCHED)

    @property
    def cost(self) -> float:
        return self._record.cost

    @property
    def status(self) -> Literal["optimal", "feasible"]:
        """Only a matching that was checked without duals is merely feasible."""
        return "feasible" if self._record.row_duals is None else "optimal"

    @property
    def row_duals(self) -> Floats | None:
        return None if self._record.row_duals is None else np.frombuffer(self._record.row_duals)

    @property
    def col_duals(self) -> Floats | None:
        return None if self._record.col_duals is None else np.frombuffer(self._record.col_duals)

    @property
    def duals(self) -> Duals:
        """To start the next instance from."""
        return _duals.adopt(_core.duals_from_matching(self.costs._handle, self._record))

    @property
    def warm(self) -> bool:
        """Whether the solve began from the duals that it was given."""
        return bool(self._record.warm)

    @property
    def seconds(self) -> float:
        return self._record.seconds

    @property
    def iterations(self) -> int:
        return self._record.iterations

    def write(self, path: _files.Path, format: str | None = None) -> None:
        """Checks the matching against its costs, and writes it as csv, json or txt."""
        _core.matching_write(self.costs._handle, self._record, *_files.destination(path, format))

    def to_text(self, format: str = "txt") -> str:
        text = _core.matching_write(self.costs._handle, self._record, format.encode(), None)
        return text.decode(errors="replace")

    def to_frame(self) -> DataFrame:
        """The row, col and cost of each pair, by label where there are labels."""
        from ._frames import assignment_frame

        return assignment_frame(self)


def _refuse_rounded_integers(result: Assignment) -> None:
    """A huge integer that only forbids a pair does no harm, so just the chosen ones are judged."""
    # A chosen cost is the sum of two duals, which are quicker to look through.
    duals = np.frombuffer((result._record.row_duals or b"") + (result._record.col_duals or b""))
    if np.abs(duals).max(initial=0) < _LAST_EXACT_INTEGER / 4:
        return
    chosen = result.costs._chosen(result.rows, result.cols)
    if chosen.size and max(int(chosen.max()), -int(chosen.min())) >= _LAST_EXACT_INTEGER:
        raise ValueError(
            "integer costs from 2**53 up lose their last digits; subtract what they share, or "
            "cast them to float to accept that"
        )


def assign(
    cost: Any,
    *,
    duals: Duals | _files.File | None = None,
    maximize: bool = False,
    threshold: float | None = None,
    method: Literal["auto", "hungarian"] | None = None,
    repair: Literal["reduce", "peel"] | None = None,
    progress: Callback = None,
) -> Assignment:
    """An optimal matching of the shorter side, with the duals that prove it.

    `cost` is a matrix, dense or scipy.sparse, a data frame, a file or Costs. With a `threshold`,
    matching is optional and a pair counts by how far it beats that. `duals` from a like instance
    make the solve faster. Raises Infeasible where the allowed pairs leave no full matching.
    """
    costs = as_costs(cost)
    options: dict[str, Any] = {}
    if maximize is not False or threshold is not None:
        options = {"maximize": maximize, "threshold": threshold}
    if method is not None or repair is not None:
        options |= {"method": method, "repair": repair}
    if duals is not None:
        options["duals"] = _duals.as_duals(duals)
    if progress:
        with Watcher(progress) as report:
            record = _core.assign(costs._handle, options, report)
    else:
        record = _core.assign(costs._handle, options, None)
    result = Assignment(costs, record)
    if costs._from_integers:
        _refuse_rounded_integers(result)
    return result


def learn_duals(
    past_costs: Iterable[Any], *, maximize: bool = False, threshold: float | None = None
) -> Duals:
    """The duals that best fit past instances, or Assignments, which are taken one at a time."""
    learner = _core.learner_create()
    for past in past_costs:
        if not isinstance(past, Assignment):
            past = assign(past, maximize=maximize, threshold=threshold)
        _core.learner_add(learner, past.costs._handle, past._record)
    return _duals.adopt(_core.learner_duals(learner))


def _record_of_pairs(costs: Costs, pairs: Any, maximize: bool, threshold: float | None) -> _Record:
    if len(pairs) != 2 or np.ndim(pairs[0]) != 1 or np.shape(pairs[0]) != np.shape(pairs[1]):
        raise ValueError("a matching is (rows, cols), two lists of indices of the same length")
    sides, partners = [], []
    for side, name, count in zip(pairs, ("rows", "cols"), costs.shape, strict=True):
        sides.append(_arrays.indices(side, name, count))
        partners.append(np.full(count, _UNMATCHED, np.int32))
        repeats = np.flatnonzero(np.bincount(sides[-1]) > 1)
        if repeats.size:
            raise Infeasible(f"{name} holds the index {repeats[0]} more than once")
    partners[0][sides[0]], partners[1][sides[1]] = sides[1], sides[0]
    limit = math.nan if threshold is None else threshold
    return _Record(partners[0].tobytes(), partners[1].tobytes(), None, None, maximize, limit)


def _is_labelled_otherwise(first: Costs, second: Costs) -> bool:
    sides = (first.row_ids, second.row_ids), (first.col_ids, second.col_ids)
    return any(one and other and one != other for one, other in sides)


def check_assignment(
    cost: Any,
    matching: Any,
    *,
    maximize: bool = False,
    threshold: float | None = None,
    plan_encoding: str | None = None,
) -> Assignment:
    """Recomputes feasibility and cost, and verifies any duals, or raises Infeasible.

    `matching` is (rows, cols), a file or an Assignment. An objective that it stores comes first.
    """
    costs = as_costs(cost)
    if isinstance(matching, Assignment) and _is_labelled_otherwise(matching.costs, costs):
        matching = io.StringIO(matching.to_text("json"))
    if isinstance(matching, Assignment):
        record = matching._record
    elif _files.is_file(matching):
        source = _files.file_source(matching, encoding=plan_encoding)
        objective = {"maximize": maximize, "threshold": threshold}
        record = _Record._make(_core.matching_read(costs._handle, source, objective))
    else:
        record = _record_of_pairs(costs, matching, maximize, threshold)
    return Assignment(costs, record._replace(cost=_core.matching_check(costs._handle, record)))
