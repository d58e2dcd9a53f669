"""Plans and figures, drawn with matplotlib."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from ._plan import Plan
    from ._predict import Prediction
    from ._problem import Problem

_MOST_LABELLED, _MOST_MARKED = 40, 2000
# matplotlib would copy these into an SVG, which could then not be opened.
_NOT_IN_XML = re.compile(r"[\x00-\x09\x0b-\x1f\ufffe\uffff]")


def _map(problem: Problem, ax: Axes) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Gives the axes the proportions of the map, and returns each stop's place on it."""
    places = np.asarray(problem.coordinates)
    x, y = places[:, 0], places[:, 1]
    ax.set_aspect(1)
    if problem.latlon:
        # Longitudes run on past the date line, so that no leg crosses the whole map.
        x, y = y[0] + (y - y[0] + 180) % 360 - 180, x
        ax.set(xlabel="longitude", ylabel="latitude")
        ax.set_aspect(1 / max(np.cos(np.radians(y.mean())), 0.1))
    return x, y


def plot_prediction(prediction: Prediction, axes: Sequence[Axes] | None) -> Sequence[Axes]:
    if axes is None:
        from matplotlib import pyplot

        axes = list(pyplot.subplots(1, 2, figsize=(10, 5), layout="constrained")[1])
    figures = {"predicted": prediction.predicted, "exact": prediction.exact}
    for ax, (name, figure) in zip(axes, figures.items(), strict=True):
        x, y = _map(prediction.problem, ax)
        for shape in np.atleast_2d(figure):
            ax.fill(x[shape], y[shape], facecolor="#1c7ed61a", edgecolor="#1c7ed6")
        ax.scatter(x, y, s=9, color="black", zorder=3)
        ax.set_title(name)
    return axes


def plot_plan(plan: Plan, ax: Axes | None, labels: bool | None) -> Axes:
    problem = plan.problem
    if problem.coordinates is None:
        raise ValueError("a matrix has no places to plot; give points or latlon= beside matrix=")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(9, 6), layout="constrained")[1]
    x, y = _map(problem, ax)
    marker = "o" if len(problem) <= _MOST_MARKED else ""
    for number, route in enumerate(plan.routes):
        line = route if problem.open else np.append(route, route[0])
        ax.plot(x[line], y[line], marker=marker, markersize=3, lw=1, label=f"route {number}")
    starts = [route[0] for route in plan.routes[:1]]
    ax.scatter(x[starts], y[starts], marker="s", color="black", zorder=3)
    if len(problem) <= _MOST_LABELLED if labels is None else labels:
        names = problem.ids if problem.source else range(len(problem))
        for name, east, north in zip(names, x, y, strict=True):
            ax.annotate(
                _NOT_IN_XML.sub(" ", str(name)),
                (east, north),
                (3, 3),
                textcoords="offset points",
                size=7,
                parse_math=False,
                usetex=False,
            )
    ax.set_title(f"cost {plan.cost:,.7g}{f' {plan.unit}' if plan.unit else ''}, {plan.status}")
    return ax
