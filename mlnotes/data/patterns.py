"""Two classes of points in the plane, most of which no straight line can separate."""

import numpy as np
from numpy.random import Generator

from mlnotes.arrays import Matrix, Vector

NAMES = ("blobs", "circles", "XOR", "spiral")
REACH = 3.0  # without noise, every coordinate is within this of 0


def pattern(name: str, m: int, noise: float, rng: Generator) -> tuple[Matrix, Vector]:
    """m points, (m, 2), and their labels. `noise` is the typical shift of each coordinate."""
    y = np.arange(m) % 2
    along, turn = rng.random(m), np.exp(2j * np.pi * rng.random(m))
    match name:  # as complex numbers, in which a product turns a point around the origin
        case "blobs":
            points = (2 * y - 1) * (1.2 + 1.2j) + 1.3 * along**0.5 * turn
        case "circles":
            points = np.where(y, 1.2 * along**0.5, 1.9 + 0.8 * along) * turn
        case "XOR":
            quadrant = 2 * rng.integers(2, size=m) + y
            points = (0.2 + 0.2j + 2.4 * (along + 1j * rng.random(m))) * 1j**quadrant
        case "spiral":
            along = along**0.7
            points = (2 * y - 1) * (0.3 + 2.5 * along) * np.exp(3.2j * np.pi * along)
        case _:
            raise ValueError(f"No pattern is named {name!r}. Choose from {NAMES}.")
    return np.column_stack([points.real, points.imag]) + rng.normal(0, noise, (m, 2)), y
