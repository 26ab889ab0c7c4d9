"""Following a gradient downhill."""

from collections.abc import Callable

import numpy as np

from mlnotes.arrays import Matrix, Vector


def step(theta: Vector, slope: Vector, rate: float) -> Vector:
    """The parameters after one step against the slope."""
    return theta - rate * slope


def gradient_descent(gradient: Callable, theta: Vector, rate: float, steps: int) -> Matrix:
    """Every theta that descent visits, one to a row, starting with the given one."""
    path = [theta]
    for _ in range(steps):
        theta = step(theta, gradient(theta), rate)
        path.append(theta)
    return np.array(path)  # (steps + 1, parameters)


def steps_to_settle(costs: Vector, tolerance: float) -> int:
    """The first step that changes the cost by less than the tolerance, or -1 if none does."""
    for t in range(1, len(costs)):
        if abs(costs[t] - costs[t - 1]) < tolerance:
            return t
    return -1
