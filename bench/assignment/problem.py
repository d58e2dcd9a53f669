"""An assignment problem as every solver is given it, and the cost of an answer."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
UNMATCHED = -1
FORBIDDING = 1e15  # What people write for infinity.
# Of the chosen costs' sizes together. Totals of whole numbers up to 1e11 must agree exactly.
TOLERANCE = 1e-11


class WrongAnswerError(Exception):
    pass


@dataclass(frozen=True)
class Problem:
    """Infinity forbids a pair. With a threshold, which needs minimising, matching is optional."""

    costs: Array
    maximize: bool = False
    threshold: float | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.costs.shape[0], self.costs.shape[1]

    def costs_at(self, rows: Array, columns: Array) -> Array:
        return np.asarray(self.costs[rows, columns], dtype=np.float64)

    def chosen_costs(self, column_of: Array) -> Array:
        """Of a valid matching. A row that a threshold leaves out costs the threshold."""
        rows = np.flatnonzero(column_of != UNMATCHED)
        columns = column_of[rows]
        if len(set(columns.tolist())) < len(columns) or (columns < 0).any():
            raise WrongAnswerError("a column is matched twice, or does not exist")
        costs = self.costs_at(rows, columns)
        if not np.isfinite(costs).all():
            raise WrongAnswerError("a forbidden pair is matched")
        if self.threshold is not None:
            return np.append(costs, np.full(len(column_of) - len(rows), self.threshold))
        if len(rows) < min(self.shape):
            raise WrongAnswerError(f"only {len(rows)} pairs are matched")
        return costs

    def verify(self, column_of: Array, reference: Array) -> None:
        """`reference` holds the chosen costs of an optimal matching."""
        cost, optimum = math.fsum(self.chosen_costs(column_of)), math.fsum(reference)
        if abs(cost - optimum) > TOLERANCE * np.abs(reference).sum():
            raise WrongAnswerError(f"the cost is {cost!r}, and the reference's is {optimum!r}")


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
