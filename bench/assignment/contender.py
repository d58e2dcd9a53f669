"""A solver that has been handed a batch of problems of one shape."""

from abc import ABC, abstractmethod

from bench.assignment.problem import Array


class Contender(ABC):
    name: str
    inputs: list[Array]  # What it reads, which is brought into the caches before it is timed.
    overhead = 0.0  # Seconds for each problem that are not held against it.
    is_peer = False
    may_hang = False

    @abstractmethod
    def solve(self) -> None:
        """All that is timed."""

    @abstractmethod
    def take_answers(self) -> Array:
        """For each problem, the column of each row. Taking them leaves none behind."""

    def iterations(self) -> int | None:
        """In all, where it counts them."""
        return None
