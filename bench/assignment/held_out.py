"""Families that the solver is not tuned on. Whoever tunes it should leave this file unread."""

import numpy as np
from numpy.random import Generator

from bench.assignment.families import Family, distances, numbers
from bench.assignment.problem import Problem


def great_circle(random: Generator, size: int) -> Problem:
    """Whole kilometres between places on a globe."""
    cosines = 1 - distances(*random.normal(size=(2, size, 3)), metric="cosine")
    return Problem(np.round(6371 * np.arccos(np.clip(cosines, -1, 1))))


def hamming(random: Generator, size: int) -> Problem:
    return Problem(distances(*random.integers(0, 2, (2, size, 32)), metric="cityblock"))


def preferences(random: Generator, size: int) -> Problem:
    """Each row ranks the columns, and the rows half agree."""
    opinions = random.normal(size=size) + random.normal(size=(size, size))
    return Problem(opinions.argsort(axis=1).argsort(axis=1) + 1.0)


def lateness(random: Generator, size: int) -> Problem:
    """Weighted jobs in time slots, which cost nothing until they are due."""
    weights, due = random.integers(1, 11, (size, 1)), random.uniform(0, 0.8 * size, (size, 1))
    return Problem(weights * np.maximum(numbers(size) - due, 0))


def rush_hour(random: Generator, size: int) -> Problem:
    """Drivers everywhere, and twice as many riders, who crowd the centre."""
    drivers, riders = random.random((size // 2, 2)), random.normal(0.5, 0.15, (size, 2))
    return Problem(distances(drivers, riders) * random.lognormal(0, 0.1, (size // 2, size)))


def contingency(random: Generator, size: int) -> Problem:
    """The counts that two clusterings share, with clusters of very different sizes."""
    expected = np.outer(*random.pareto(2, (2, size))) / 5
    expected[np.arange(size), random.permutation(size)] += random.exponential(5, size)
    return Problem(random.poisson(expected).astype(np.float64), maximize=True)


HELD_OUT: dict[str, Family] = {
    "great-circle": great_circle,
    "hamming": hamming,
    "preferences": preferences,
    "lateness": lateness,
    "rush-hour": rush_hour,
    "contingency": contingency,
}
