"""From a problem's keywords to the library's problem."""

import operator
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core, _files, _labels
from ._options import PROBLEM_KEYWORDS

NO_STOP = -1
_LIMITS = ("capacity", "vehicles", "max_duration", "speed", "clock", "rounding")


def _from_array(kind: str, value: Any) -> object:
    array = _arrays.square(value, kind) if kind == "matrix" else _arrays.floats(value, kind)
    if kind != "matrix" and array.size and (array.ndim != 2 or array.shape[1] != 2):
        advice = "; costs between stops go in matrix=" if array.ndim == 2 else ""
        raise ValueError(f"{kind} must have shape (n, 2), not {array.shape}{advice}")
    return _core.problem_from_array(kind, array, len(array) if array.size else 0)


def _from_arrays(points: Any, latlon: Any, matrix: Any) -> object:
    if points is None and latlon is None:
        if matrix is None:
            raise TypeError("give the stops: points, latlon= or matrix=")
        return _from_array("matrix", matrix)
    places = _from_array("points", points) if latlon is None else _from_array("latlon", latlon)
    return places if matrix is None else _with_coordinates(_from_array("matrix", matrix), places)


def _with_coordinates(costs: object, places: object) -> object:
    state, placed = _core.problem_state(costs), _core.problem_state(places)
    if state["count"] != placed["count"]:
        raise ValueError(f"there are {placed['count']} stops, but the matrix has {state['count']}")
    return _core.problem_restore(state | {name: placed[name] for name in ("coordinates", "latlon")})


def _table_source(value: Any, name: str, reading: dict[str, Any]) -> _files.Source | None:
    """None for a matrix without labels, which needs no reader."""
    if _arrays.is_frame(value) and _files.has_labels(value.columns):
        return _files.matrix_source(value, name)
    return _files.file_source(value, **reading) if _files.is_file(value) else None


def _read(
    stops: _files.Source, matrix: Any, given: dict[str, Any], reading: dict[str, Any]
) -> object:
    table = _table_source(matrix, "matrix", reading)
    durations = _table_source(given.get("durations"), "durations", reading)
    if durations:
        del given["durations"]
    if table or matrix is None:
        return _core.problem_read(stops, table, durations, None, 0)
    costs = _arrays.square(matrix, "matrix")
    return _core.problem_read(stops, None, durations, costs, len(costs))


def _read_frame(frame: Any, matrix: Any, given: dict[str, Any], reading: dict[str, Any]) -> object:
    source = _files.stops_source(frame)
    try:
        handle = _read(source, matrix, given, reading)
    except ValueError as error:
        _files.point_to_rows(error, source, len(frame))
        raise
    count = _core.problem_field(handle, "count")
    if count != len(frame):
        raise ValueError(
            f"the data frame has {len(frame)} rows but {count} stops; drop the rows that are "
            "empty, hold units or totals, or repeat the depot"
        )
    return handle


def _align_tables(stops: Any, given: dict[str, Any]) -> None:
    for name in ("matrix", "durations"):
        if _arrays.is_frame(given.get(name)):
            given[name] = _labels.label_both_sides(given[name], name)
            if _arrays.is_frame(stops):
                given[name] = _labels.align_matrix(given[name], _with_index(stops), name)


def _with_index(frame: Any) -> Any:
    """Each named level of the index counts as a column."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def create(stops: Any, given: dict[str, Any]) -> tuple[object, Any]:
    """A new handle, and the frame that it came from. Takes the keywords it uses out of `given`."""
    _align_tables(given.get("latlon") if stops is None else stops, given)
    latlon, matrix = given.pop("latlon", None), given.pop("matrix", None)
    reading: dict[str, Any] = {
        name: given.pop(name) for name in ("encoding", "decimal") if name in given
    }
    if stops is not None and latlon is not None:
        raise ValueError("give points or latlon=, not both")
    if _arrays.is_frame(latlon) and _files.has_headings(latlon):
        handle, frame = create(latlon, given | {"matrix": matrix, "durations": None})
        if not _core.problem_field(handle, "latlon"):
            raise ValueError("the data frame in latlon= needs columns named lat and lon")
        return handle, frame
    if _arrays.is_frame(stops) and _files.has_headings(stops):
        return _read_frame(_with_index(stops), matrix, given, reading), stops.copy()
    if _files.is_file(stops):
        return _read(_files.file_source(stops, **reading), matrix, given, reading), None
    table = None if matrix is None else _table_source(matrix, "matrix", reading)
    if table is None:
        return _from_arrays(stops, latlon, matrix), None
    handle = _read(table, None, given, reading)
    if _core.problem_field(handle, "matrix") is None:
        raise ValueError("matrix= holds coordinates, not the costs between stops")
    if stops is None and latlon is None:
        return handle, None
    return _with_coordinates(handle, _from_arrays(stops, latlon, None)), None


def create_from_points(points: Any) -> object:
    return _from_array("points", points)


def find_stop(handle: object, stop: Any, name: str) -> int:
    """An integer is an index, and a string is an id or a name."""
    if isinstance(stop, str):
        return _core.problem_find(handle, stop)
    count = _core.problem_field(handle, "count")
    if not 0 <= operator.index(stop) < count:
        raise ValueError(
            f"{name} is {stop}, but indices run from 0 to {count - 1}; give an id as a string"
        )
    return operator.index(stop)


def _set_limits(handle: object, given: dict[str, Any]) -> None:
    limits = {name: given[name] for name in _LIMITS if name in given}
    if isinstance(duration := limits.get("max_duration"), str):
        clock = re.fullmatch(r"(\d+):([0-5]\d)", duration)
        if not clock:
            raise ValueError(f"max_duration cannot be {duration!r}; it must be a number or 'HH:MM'")
        limits |= {"max_duration": 60 * int(clock[1]) + int(clock[2]), "clock": True}
    _core.problem_set_limits(handle, limits)


def _set_durations(handle: object, durations: Any) -> None:
    if _files.is_file(durations):
        raise ValueError("a file of durations goes with a file or a data frame of stops")
    if _arrays.is_frame(durations):
        durations = _labels.label_both_sides(durations, "durations")
    if _arrays.is_frame(durations) and _files.has_labels(durations.columns):
        ids = _core.problem_ids(handle)
        durations = durations.rename(index=str, columns=str)
        if not set(ids) <= set(durations.index) & set(durations.columns):
            raise ValueError("the labels of durations are not the stops' ids; give a plain array")
        durations = durations.loc[ids, ids]
    array, count = _arrays.square(durations, "durations"), _core.problem_field(handle, "count")
    if len(array) != count:
        raise ValueError(f"there are {count} stops, but durations has {len(array)}")
    _core.problem_set_array(handle, "durations", array)


def _set_arrays(handle: object, given: dict[str, Any]) -> None:
    count = _core.problem_field(handle, "count")
    for name in ("demands", "service"):
        if name in given:
            _core.problem_set_array(handle, name, _arrays.per_stop(given[name], name, count))
    if "earliest" in given or "latest" in given:
        sides = []
        for name, default in (("earliest", 0.0), ("latest", np.inf)):
            own = _core.problem_field(handle, f"fleet.{name}")
            value = given.get(name, np.frombuffer(own) if own else default)
            sides.append(_arrays.per_stop(value, name, count, default))
        _core.problem_set_array(handle, "windows", np.stack(sides))
    if "durations" in given:
        _set_durations(handle, given["durations"])
    if "fixed" in given:
        _fix_legs(handle, _arrays.indices(given["fixed"], "fixed", count))


def _fix_legs(handle: object, legs: NDArray[np.int32]) -> None:
    if legs.size and legs.shape[1:] != (2,):
        raise ValueError(f"fixed must be pairs of stops, not of shape {legs.shape}")
    for start, end in legs.reshape(-1, 2).tolist():
        _core.problem_fix_leg(handle, start, end)


def _set_ends(handle: object, given: dict[str, Any]) -> None:
    start, end = (
        find_stop(handle, given[name], name) if name in given else _core.problem_field(handle, name)
        for name in ("start", "end")
    )
    is_open = given.get("open", "end" in given or _core.problem_field(handle, "open"))
    if "end" in given and _core.problem_field(handle, "has_vehicles"):
        start = NO_STOP  # so that an end at the depot is refused too, not taken for a loop
    _core.problem_set_ends(handle, is_open, start, end if is_open or "end" in given else NO_STOP)


def align_series(handle: object, frame: Any, given: dict[str, Any]) -> None:
    for name in ("demands", "service", "earliest", "latest"):
        if _arrays.is_a(given.get(name), "pandas", "Series"):
            series = given[name]
            keys = _labels.index_keys(frame) if _arrays.is_frame(frame) else []
            if _files.has_labels(series.index) and _core.problem_field(handle, "source"):
                names = _core.problem_field(handle, "names").decode().split("\0")[:-1]
                keys += [_core.problem_ids(handle), names]
            given[name] = _labels.align_series(series, keys, name)


def set_up(handle: object, given: dict[str, Any]) -> None:
    """A keyword takes the place of what the problem says."""
    for name in given:
        if name not in PROBLEM_KEYWORDS:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        if name in ("matrix", "latlon", "encoding", "decimal"):
            raise ValueError(f"{name}= does not go with a Problem, which has its stops already")
    _set_limits(handle, given)
    _set_arrays(handle, given)
    if not given.keys().isdisjoint(("open", "start", "end")):
        _set_ends(handle, given)
