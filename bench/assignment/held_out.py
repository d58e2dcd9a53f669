"""Families that the solver is not tuned on. Whoever tunes it should leave this file unread."""

import numpy as np
from numpy.random import Generator

from bench.assignment.families import Family, distances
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


def rush_hour(random: Generator, size: int) -> Problem:
    """Drivers everywhere, and twice as many riders, who crowd the centre."""
    drivers, riders = random.random((size // 2, 2)), random.normal(0.5, 0.15, (size, 2))
    return Problem(distances(drivers, riders) * random.lognormal(0, 0.1, (size // 2, size)))


HELD_OUT: dict[str, Family] = {
    "great-circle": great_circle,
    "hamming": hamming,
    "preferences": preferences,
    "rush-hour": rush_hour,
}
