"""Series and labelled matrices, put in the order of the stops that their labels name."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ._files import has_headings, has_labels


def _texts(labels: Iterable[object]) -> list[str]:
    return [str(label) for label in labels]


def index_keys(frame: Any) -> list[Any]:
    index = frame.index
    return [index, *map(index.get_level_values, range(index.nlevels if index.nlevels > 1 else 0))]


def _columns(frame: Any, heading: str) -> list[Any]:
    return [
        cells for name, cells in frame.items() if re.fullmatch(heading, str(name).lower().strip())
    ]


def _keys(frame: Any, labels: list[str]) -> Iterator[Any]:
    """What may name the stops, likeliest first. Any column might count by chance."""
    for heading in ("id", "name", r".*[ _](id|name)"):
        yield from _columns(frame, heading)
    yield from index_keys(frame)
    if not any(set(labels) == set(_texts(range(first, first + len(labels)))) for first in (0, 1)):
        yield from _columns(frame, ".*")


def _positions(axis: Any, keys: Iterable[Any], name: str) -> list[int] | None:
    """Where each stop is on the axis, by the first key that has just its labels."""
    labels = _texts(axis)
    places = {label: place for place, label in enumerate(labels)}
    for key in map(_texts, keys):
        if key == labels:
            return list(range(len(key)))
        if len(key) == len(labels) == len(places) and set(key) == places.keys():
            if not has_labels(axis):
                raise ValueError(
                    f"{name} is labelled 0, 1, 2 and so on, and the stops have those labels in "
                    f"another order; give {name}.to_numpy() to go by position, after reordering "
                    "it with .loc to go by label"
                )
            return [places[label] for label in key]
    return None


def align_series(series: Any, keys: Iterable[Any], name: str) -> Any:
    positions = _positions(series.index, keys, name)
    return series if positions is None else series.iloc[positions]


def label_both_sides(matrix: Any, name: str) -> Any:
    """A square that is labelled on one side has the other side in the same order."""
    rows, columns = matrix.index, matrix.columns
    if len(rows) != len(columns) or set(rows) == set(columns):
        return matrix
    if not has_labels(rows):
        if _texts(rows) != _texts(columns) and set(_texts(rows)) == set(_texts(columns)):
            raise ValueError(
                f"the columns of {name} are its row numbers as text, in another order; give it "
                f"columns.astype(int) to go by label, or set_axis({name}.columns) if the rows are "
                "in the columns' order"
            )
        return matrix.set_axis(columns)
    if not has_labels(columns) and all(isinstance(label, str) for label in rows):
        return matrix.set_axis(rows, axis=1)
    return matrix


def align_matrix(matrix: Any, stops: Any, name: str) -> Any:
    """The reader knows only the stops' ids and names, where a frame may be keyed by anything."""
    labels = _texts(matrix.index)
    if matrix.shape[1] != len(labels) or set(labels) != set(_texts(matrix.columns)):
        return matrix
    if any(map(has_labels, matrix.axes)):
        matrix = matrix.rename(index=str, columns=str)
    rows, columns = (_positions(axis, _keys(stops, labels), name) for axis in matrix.axes)
    if rows is None or columns is None:
        return matrix
    matrix = matrix.iloc[rows, columns]
    known = any(_texts(cells) == _texts(matrix.index) for cells in _columns(stops, "id|name"))
    # The reader would try any other labels as the stops' numbers.
    return matrix if known or not has_headings(stops) else matrix.to_numpy()
