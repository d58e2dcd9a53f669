"""Simulated annealing, step by step."""

from __future__ import annotations

import threading
from typing import Any, NamedTuple, Unpack

from . import _arrays, _core
from ._options import AnnealingOptions
from ._plan import record_of
from ._problem import as_problem

# Ctrl-C is noticed after this many.
_MOVES_AT_A_TIME = 2_000_000


class AnnealerState(NamedTuple):
    """`accepted` is the share of the latest moves; the rest after `moves` are the settings."""

    stops: int
    cost: float
    best_cost: float
    accepted: float
    generations: int
    moves: int
    temperature: float
    cooling: float
    flips: int
    mutation: str
    hold: bool


class Annealer:
    """A tour that anneals on request, and whose stops may change. No stops is an empty plane."""

    def __init__(
        self,
        points: Any = None,
        *,
        seed: int = 1,
        initial: Any = None,
        **settings: Unpack[AnnealingOptions],
    ) -> None:
        _refuse_others(settings)
        problem = None if points is None else as_problem(points, {})
        record = None
        if initial is not None:
            if problem is None:
                raise ValueError("initial= needs stops")
            record = record_of(problem, initial, strict=False)
        handle = None if problem is None else problem._handle
        self._handle = _core.annealer_create(handle, {"seed": seed, **settings}, record)
        self._lock = threading.RLock()

    def _call(self, function: Any, *arguments: object) -> Any:
        with self._lock:
            return function(self._handle, *arguments)

    @property
    def state(self) -> AnnealerState:
        return AnnealerState._make(self._call(_core.annealer_read))

    @property
    def tour(self) -> _arrays.Indices:
        return _arrays.unpack_indices(self._call(_core.annealer_tour, False))

    @property
    def best_tour(self) -> _arrays.Indices:
        return _arrays.unpack_indices(self._call(_core.annealer_tour, True))

    def step(self, generations: int = 1) -> AnnealerState:
        most = 1 + _MOVES_AT_A_TIME // max(1, self.state.flips)
        for done in range(0, generations, most):
            self._call(_core.annealer_step, min(most, generations - done))
        return self.state

    def set(self, **settings: Unpack[AnnealingOptions]) -> None:
        _refuse_others(settings)
        self._call(_core.annealer_set, settings, False)

    def reheat(self) -> None:
        """Takes the temperature from the scale of the costs again."""
        self._call(_core.annealer_set, {}, True)

    def shuffle(self) -> None:
        self._call(_core.annealer_edit, "shuffle")

    def add_stop(self, position: tuple[float, float]) -> None:
        """It gets the next index."""
        self._call(_core.annealer_edit, "add", 0, tuple(position))

    def move_stop(self, stop: int, position: tuple[float, float]) -> None:
        self._call(_core.annealer_edit, "move", stop, tuple(position))

    def remove_stop(self, stop: int) -> None:
        """The stops after it count down by one."""
        self._call(_core.annealer_edit, "remove", stop)


def _refuse_others(settings: AnnealingOptions) -> None:
    for name in settings.keys() - AnnealingOptions.__optional_keys__:
        raise TypeError(f"got an unexpected keyword argument {name!r}")
