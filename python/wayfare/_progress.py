"""Progress callbacks and the progress bar."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np


class Progress(NamedTuple):
    """In a batch or an evaluation, `iterations` counts the problems that are finished."""

    seconds: float
    cost: float
    iterations: int


Callback: TypeAlias = Callable[[Progress], object] | bool | None
Report: TypeAlias = Callable[[float, float, int], bool]


def cancels(answer: object) -> bool:
    """Only True does, and not whatever a write or a logger happens to return."""
    return answer is True or answer is np.True_


class Watcher:
    """Gives what the extension calls for a `progress` argument, and closes any bar after it."""

    __slots__ = ("_bar", "_callback", "_timed")

    def __init__(
        self, progress: Callback, iterations: int | None = None, time: float | None = None
    ) -> None:
        self._bar: Any = None
        self._timed = time is not None
        self._callback = progress if callable(progress) else None
        if progress and not self._callback:
            from tqdm.auto import tqdm

            shape = "{l_bar}{bar}| {n:.1f}/{total:.1f} s{postfix}" if self._timed else None
            self._bar = tqdm(total=time or iterations, bar_format=shape, miniters=0, leave=False)
            self._callback = self._draw

    def _draw(self, progress: Progress) -> None:
        if math.isfinite(progress.cost):
            self._bar.set_postfix_str(f"cost {progress.cost:.8g}", refresh=False)
        done = progress.seconds if self._timed else progress.iterations
        self._bar.update(min(done, self._bar.total or done) - self._bar.n)

    def _report(self, seconds: float, cost: float, iterations: int) -> bool:
        return cancels(self._callback and self._callback(Progress(seconds, cost, iterations)))

    def __enter__(self) -> Report | None:
        return self._report if self._callback else None

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()
