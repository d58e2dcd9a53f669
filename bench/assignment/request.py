"""What a suite asks of the process that has NumPy. The suites read this, so it imports none."""

import time
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Request:
    case: str
    sizes: list[int]
    seeds: int
    cap: float
    folder: str  # Of the data sets.

    def affordable_seeds(self) -> Iterator[int]:
        """No further seed is begun once the cap has passed."""
        start = time.perf_counter()
        for seed in range(1, self.seeds + 1):
            yield seed
            if time.perf_counter() - start > self.cap:
                return
