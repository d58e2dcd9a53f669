"""An assignment problem as every solver is given it, and the cost of an answer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Problem:
    """Infinity forbids a pair. With a threshold, matching is optional."""

    costs: Array
    maximize: bool = False
    threshold: float | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.costs.shape[0], self.costs.shape[1]

    def costs_at(self, rows: Array, columns: Array) -> Array:
        return np.asarray(self.costs[rows, columns], dtype=np.float64)


@dataclass(frozen=True, kw_only=True)
class SparseProblem(Problem):
    """Square, with as many pairs in every row: `costs[i, k]` is for column `columns[i, k]`."""

    columns: Array  # Ascending in each row.

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.costs), len(self.costs)

    def costs_at(self, rows: Array, columns: Array) -> Array:
        listed = np.where(self.columns[rows] == columns[:, None], self.costs[rows], np.inf)
        return np.asarray(listed.min(axis=1))
