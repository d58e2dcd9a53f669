"""The costs of an assignment problem."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core, _files
from ._errors import reword
from ._stored import Stored

Labels = tuple[str, ...] | None

_FLOAT64 = np.dtype(np.float64)


def _holds_long_integers(cost: Any, values: NDArray[Any]) -> bool:
    if isinstance(cost, list | tuple) and values.dtype.kind == "f":
        # NumPy makes floats of integers that fit no one type.
        return bool(np.abs(values).max(initial=0) >= 2**63) and all(
            isinstance(cell, int) for row in cost for cell in row
        )
    dtypes = cost.dtypes if _arrays.is_frame(cost) else [getattr(cost, "dtype", values.dtype)]
    return any(
        getattr(dtype, "kind", "f") in "iuO" and getattr(dtype, "itemsize", 0) > 4
        for dtype in dtypes
    )


def _labels(given: Iterable[object] | None, name: str, count: int) -> Labels:
    labels = None if given is None else tuple(map(str, given))
    if labels is not None and len(labels) != count:
        raise ValueError(f"there are {len(labels)} {name}, but the costs need {count}")
    return labels


class Costs(Stored):
    """A dense or sparse matrix, with any labels, which duals and files go by.

    inf, masked cells and entries that a sparse matrix lacks are forbidden pairs. A data frame gives
    its own labels. An array of float64, float32, int64 or int32 is borrowed, not copied.
    """

    __slots__ = (
        "_from_integers",
        "_handle",
        "_keys",
        "_origin",
        "_values",
        "col_ids",
        "row_ids",
        "shape",
    )
    _handle: object
    _from_integers: bool  # of a type that may hold more digits than a double
    _keys: tuple[Any, Any] | None  # the labels as they were given, which need not be text
    _values: NDArray[Any]
    _origin: tuple[Any, ...] | None  # the file's name, and how it writes CSV
    shape: tuple[int, int]
    row_ids: Labels
    col_ids: Labels

    def __init__(
        self,
        cost: Any,
        *,
        row_ids: Iterable[object] | None = None,
        col_ids: Iterable[object] | None = None,
    ) -> None:
        if _arrays.is_frame(cost):
            row_ids = cost.index if row_ids is None and _files.has_labels(cost.index) else row_ids
            if col_ids is None and _files.has_labels(cost.columns):
                col_ids = cost.columns
        self._keys = None
        if row_ids is not None or col_ids is not None:
            row_ids, col_ids = (None if ids is None else tuple(ids) for ids in (row_ids, col_ids))
            self._keys = row_ids, col_ids
        if _arrays.is_sparse(cost):
            self._values, self.shape = _arrays.sparse_pairs(cost, "cost"), cost.shape
        else:
            self._values = _arrays.numbers(cost, "cost", np.inf)
            if self._values.ndim != 2:
                raise ValueError(f"cost must be a matrix, not of shape {self._values.shape}")
            self.shape = self._values.shape
        self.row_ids = _labels(row_ids, "row_ids", self.shape[0])
        self.col_ids = _labels(col_ids, "col_ids", self.shape[1])
        self._from_integers = (
            cost.dtype.kind in "iuO" and cost.itemsize > 4
            if type(cost) is np.ndarray
            else _holds_long_integers(cost, self._values)
        )
        self._origin = None
        self._connect()

    def _connect(self) -> None:
        if self.sparse:
            self._handle = _core.costs_from_pairs(self._values, *self.shape)
        else:
            self._handle = _core.costs_from_array(self._values)
        if self.row_ids:
            _core.costs_set_labels(self._handle, 0, self.row_ids)
        if self.col_ids:
            _core.costs_set_labels(self._handle, 1, self.col_ids)
        if self._origin:
            _core.costs_set_origin(self._handle, self._origin)

    def _state(self) -> dict[str, Any]:
        ids = self.row_ids, self.col_ids
        state = {"values": self._values, "shape": self.shape, "ids": ids, "origin": self._origin}
        return state | {"from_integers": self._from_integers, "keys": self._keys}

    def _restore(self, state: dict[str, Any]) -> None:
        values = state["values"]
        self._values = _arrays.numbers(values, "cost") if values.ndim == 2 else values
        self.shape, self._origin = state["shape"], state["origin"]
        self.row_ids, self.col_ids = state["ids"]
        self._from_integers = state.get("from_integers", False)
        self._keys = state.get("keys")
        self._connect()

    def _chosen(self, rows: _arrays.Indices, cols: _arrays.Indices) -> NDArray[Any]:
        """The costs of a matching's pairs, by rising row."""
        if not self.sparse:
            return self._values[rows, cols]
        column_of = np.full(self.shape[0], -1)
        column_of[rows] = cols
        return np.extract(
            column_of[self._values["row"]] == self._values["col"], self._values["cost"]
        )

    def __repr__(self) -> str:
        return f"<wayfare.Costs, {self.shape[0]} x {self.shape[1]}{', sparse' * self.sparse}>"

    @property
    def sparse(self) -> bool:
        return self._values.ndim == 1

    @property
    def values(self) -> NDArray[Any]:
        """The matrix; where it is sparse, records with the fields row, col and cost."""
        return self._values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        dense = self._values
        if self.sparse:
            dense = np.full(self.shape, np.inf)
            dense[self._values["row"], self._values["col"]] = self._values["cost"]
        return dense.astype(dtype or dense.dtype, copy=bool(copy))

    def write(self, path: _files.Path) -> None:
        """As CSV: a matrix, or a list of pairs where the costs are sparse."""
        _core.costs_write(self._handle, os.fsencode(path))


def _adopt(record: tuple[Any, ...]) -> Costs:
    data, sparse, shape, labels, origin, doubt = record
    if doubt:
        warnings.warn(f"{os.fsdecode(origin[0])}: {reword(doubt.decode())}", stacklevel=3)
    values = np.frombuffer(data, _arrays.PAIR) if sparse else np.frombuffer(data).reshape(shape)
    ids = [tuple(side.decode().split("\0")[:-1]) or None for side in labels]
    costs = Costs.__new__(Costs)
    costs._restore({"values": values, "shape": shape, "ids": ids, "origin": origin[0] and origin})
    return costs


def as_costs(cost: Any) -> Costs:
    if isinstance(cost, Costs):
        return cost
    if type(cost) is not np.ndarray:
        return read_costs(cost) if _files.is_file(cost) else Costs(cost)
    if cost.ndim != 2 or cost.dtype is not _FLOAT64 or not cost.flags.aligned:
        return Costs(cost)
    # On a small matrix, asking what else it might be takes as long as solving it.
    costs = Costs.__new__(Costs)
    costs._keys = costs._origin = costs.row_ids = costs.col_ids = None
    costs._values, costs.shape, costs._from_integers = cost, cost.shape, False
    costs._handle = _core.costs_from_array(cost)
    return costs


def read_costs(
    file: _files.File,
    *,
    labels: Literal["auto", "none", "rows", "columns", "both"] = "auto",
    encoding: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
) -> Costs:
    """Reads a CSV matrix of any shape, or a list under the headings row,col,cost."""
    source = _files.file_source(file, labels=labels, encoding=encoding, decimal=decimal)
    return _adopt(_core.costs_read(source))


def generate_assignment(
    rows: int = 100,
    columns: int | None = None,
    *,
    family: Literal["uniform", "integers", "euclidean", "product"] = "uniform",
    seed: int = 1,
    sparse: int | None = None,
    noise: float = 0,
    noise_seed: int = 1,
) -> Costs:
    """Seeded costs, the same as `wayfare generate assignment` gives. `sparse` is pairs a row."""
    size = {"rows": rows, "columns": rows if columns is None else columns, "sparse": sparse}
    recipe = {"family": family, "seed": seed, "noise": noise, "noise_seed": noise_seed}
    return _adopt(_core.costs_generate(size | recipe))
