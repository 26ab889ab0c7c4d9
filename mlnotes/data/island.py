"""A made-up island: a coast for curved boundaries, and villages for clusters."""

import numpy as np
from numpy.random import Generator

from mlnotes.arrays import Matrix, Vector

REACH = 2.0  # the map runs this many kilometers from its center, each way


def survey(m: int, rng: Generator) -> tuple[Matrix, Vector]:
    """m reports of land (1) or water (0), each placed east and north by a shaky navigator."""
    X = rng.uniform(-0.95 * REACH, 0.95 * REACH, size=(m, 2))
    east, north = (X + rng.normal(scale=0.16, size=X.shape)).T  # where they really were
    inside_coast = np.hypot(east, north) < 1.5 + 0.15 * np.sin(3 * np.arctan2(north, east))
    in_bay = np.hypot(east - 0.9, north - 0.35) < 0.75
    return X, (inside_coast & ~in_bay).astype(int)


def homes(rng: Generator) -> Matrix:
    """180 homes in six villages, placed east and north."""
    villages = [[-1.1, 0.6], [-0.3, 1.2], [-0.2, 0.1], [-1.0, -0.8], [0.2, -1.1], [1.1, -0.8]]
    return np.repeat(villages, 30, axis=0) + rng.normal(scale=0.14, size=(180, 2))
