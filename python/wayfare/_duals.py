"""Duals to start an assignment from."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _core, _files
from ._stored import Stored


class Duals(Stored):
    """A prediction, which goes by label where both it and the costs have labels.

    However wrong it is, the answer is optimal. NaN stands for a dual that is not known.
    """

    __slots__ = ("_handle",)

    def __init__(self, rows: ArrayLike, cols: ArrayLike, *, maximize: bool = False) -> None:
        sides = _arrays.floats(rows, "rows", np.nan), _arrays.floats(cols, "cols", np.nan)
        if any(side.ndim != 1 for side in sides):
            raise ValueError("duals are one number for each row, and one for each column")
        self._handle = _core.duals_from_values(*sides, maximize)

    def _state(self) -> dict[str, Any]:
        return {"json": _core.duals_write(self._handle, None)}

    def _restore(self, state: dict[str, Any]) -> None:
        self._handle = _core.duals_read((b"the pickle", state["json"], {}))

    def _member(self, name: str) -> Any:
        import json

        return json.loads(self._state()["json"])[name]

    def __repr__(self) -> str:
        return f"<wayfare.Duals, {len(self.rows)} x {len(self.cols)}>"

    @property
    def rows(self) -> _arrays.Floats:
        return np.array(self._member("row_duals"), np.float64)

    @property
    def cols(self) -> _arrays.Floats:
        return np.array(self._member("col_duals"), np.float64)

    def save(self, path: _files.Path) -> None:
        """As JSON, which `wayfare assign --duals` reads too."""
        _core.duals_write(self._handle, os.fsencode(path))

    @staticmethod
    def load(file: _files.File) -> Duals:
        """Reads saved duals, or those of a matching that was written as JSON."""
        return adopt(_core.duals_read(_files.file_source(file)))


def adopt(handle: object) -> Duals:
    duals = Duals.__new__(Duals)
    duals._handle = handle
    return duals


def as_duals(duals: Any) -> Duals:
    if isinstance(duals, Duals):
        return duals
    if _files.is_file(duals):
        return Duals.load(duals)
    raise TypeError("duals must be result.duals, a Duals(rows, cols), or a file of saved ones")
