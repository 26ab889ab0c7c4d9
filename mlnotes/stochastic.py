"""Descent that looks at a few examples for each step. X carries the bias column."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from mlnotes.arrays import Matrix, Vector


def epoch(theta: Vector, X: Matrix, y: Vector, rate: float) -> Vector:
    """Linear regression's theta after one step for each example, in the order given."""
    for x, target in zip(X, y):
        error = x @ theta - target
        theta = theta - rate * error * x
    return theta


def shuffled_batches(m: int, size: int, rng: Generator) -> list[Vector]:
    """The row numbers 0 to m - 1, shuffled and cut into batches. The last may be smaller."""
    order = rng.permutation(m)
    return [order[start : start + size] for start in range(0, m, size)]


def minibatch_descent(
    gradient: Callable, theta: Vector, X: Matrix, y: Vector, batches: list, schedule: Callable
) -> Matrix:
    """The start, and theta after each batch. Step t, counted from 0, has the rate schedule(t)."""
    path = [theta]
    for t, rows in enumerate(batches):
        theta = theta - schedule(t) * gradient(theta, X[rows], y[rows])
        path.append(theta)
    return np.array(path)  # (batches + 1, parameters)


def decayed_rate(rate: float, t: int, patience: float) -> float:
    """The rate for step t: all of it at step 0, and half of it at step `patience`."""
    return rate / (1 + t / patience)


def online_losses(theta: Vector, X: Matrix, y: Vector, rate: float) -> Vector:
    """Each example's half squared error, measured just before the step that learns from it."""
    losses = []
    for x, target in zip(X, y):
        error = x @ theta - target
        losses.append(error**2 / 2)
        theta = theta - rate * error * x
    return np.array(losses)  # (m,)


def block_means(values: Vector, size: int) -> Vector:
    """The mean of each run of `size` values. The last run may be shorter."""
    return np.array([np.mean(values[i : i + size]) for i in range(0, len(values), size)])
