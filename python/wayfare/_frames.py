"""Plans and matchings as pandas data frames."""

from __future__ import annotations

import csv
import io
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import _core

if TYPE_CHECKING:
    from ._assign import Assignment
    from ._plan import Plan
    from ._problem import Problem

_TIMES = ("fleet.speed", "fleet.service", "fleet.durations")


def _typed(cells: pd.Series[str], decimal_comma: bool) -> pd.Series[Any]:
    """Numbers where every cell is one, but a postcode or a phone number stays text."""
    if str(cells.name).lower() in ("id", "name") or cells.str.match(r"0\d|\+|\d{16}").any():
        return cells
    try:
        return pd.to_numeric(cells.str.replace(",", ".") if decimal_comma else cells)
    except ValueError:
        return cells


def _sheet_rows(problem: Problem) -> pd.DataFrame:
    """The reader has found the rows, and noted where each begins."""
    text, separator = problem._field("sheet.text"), chr(problem._field("sheet.separator"))
    starts = [problem._field("sheet.header"), *np.frombuffer(problem._field("sheet.rows"), "u4")]
    width, rows = problem._field("sheet.columns"), []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        lines = io.StringIO(text[start:end].decode(), newline="")
        cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        rows.append(([cell.strip() for cell in cells] + [""] * width)[:width])
    sheet = pd.DataFrame(rows[1:], columns=rows[0])
    comma = problem._field("sheet.decimal_comma")
    return pd.concat([_typed(cells, comma) for _, cells in sheet.items()], axis=1)


def _own_rows(problem: Problem) -> pd.DataFrame:
    frame: pd.DataFrame | None = problem._frame
    if frame is not None:
        return frame
    if problem._field("sheet.rows") is not None:
        return _sheet_rows(problem)
    columns: dict[str, Any] = {"id": problem.ids} if problem.source else {}
    if problem.coordinates is not None:
        axes = ("lat", "lon") if problem.latlon else "xyz"
        columns |= zip(axes, problem.coordinates.T, strict=False)
    return pd.DataFrame(columns, index=range(len(problem)))


def plan_frame(plan: Plan) -> pd.DataFrame:
    problem = plan.problem
    added: dict[str, list[Any]] = {}
    for number, (route, times) in enumerate(zip(plan.routes, plan.schedules(), strict=True)):
        stops = route.tolist()
        onward = [*stops[1:], stops[-1] if problem.open else stops[0]]
        legs = [
            _core.problem_leg(problem._handle, *leg)[0] for leg in zip(stops, onward, strict=True)
        ]
        figures: dict[str, Any] = {"stop": stops, "route": [number] * len(stops)}
        figures |= {"position": range(len(stops)), "leg_to_next": legs}
        figures["running_total"] = np.cumsum(legs)
        if problem.depot is not None:
            figures["load"] = times.loads
        if problem.depot is not None or any(map(problem._field, _TIMES)):
            figures["arrival"] = times.arrivals
        if problem._field("fleet.earliest"):
            figures["start_of_service"] = times.starts
        for name, values in figures.items():
            added.setdefault(name, []).extend(values)
    frame = _own_rows(problem).iloc[added.get("stop", [])].copy()
    for name, values in added.items():
        heading = name
        while heading in frame.columns:
            heading = f"wayfare_{heading}"
        frame[heading] = values
    return frame


def assignment_frame(result: Assignment) -> pd.DataFrame:
    costs, rows, cols = result.costs, result.rows, result.cols
    row_keys, col_keys = costs._keys or (costs.row_ids, costs.col_ids)
    return pd.DataFrame(
        {
            "row": [row_keys[row] for row in rows] if row_keys else rows,
            "col": [col_keys[col] for col in cols] if col_keys else cols,
            "cost": costs._chosen(rows, cols),
        }
    )
