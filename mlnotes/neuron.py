"""Logistic regression on pictures, written as one neuron: weights w, and a bias b of its own.

X has no column of ones here. In the terms of `logistic`, theta is b followed by w.
"""

import numpy as np

from mlnotes.arrays import Array, Matrix, Vector
from mlnotes.logistic import sigmoid


def flatten(images: Array) -> Matrix:
    """One row for each picture, with its numbers scaled to run from 0 to 1."""
    return images.reshape(len(images), -1) / 255


def propagate(w: Vector, b: float, X: Matrix, y: Vector) -> tuple[float, Vector, float]:
    """The mean log loss, its slope along each weight, and its slope along the bias."""
    z = X @ w + b  # (m,)
    losses = y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z)  # lesson 05's safe form
    errors = sigmoid(z) - y
    return np.mean(losses), X.T @ errors / len(y), np.mean(errors)


def train(
    X: Matrix, y: Vector, rate: float, steps: int, good_enough: float
) -> tuple[Vector, float, Vector]:
    """Descend from zeros. Return w, b, and the cost measured before each update."""
    w, b, costs = np.zeros(X.shape[1]), 0.0, []
    for _ in range(steps):
        cost, dw, db = propagate(w, b, X, y)
        costs.append(cost)
        if cost < good_enough:
            break
        w, b = w - rate * dw, b - rate * db
    return w, b, np.array(costs)


def predict(w: Vector, b: float, X: Matrix) -> Vector:
    """The label of each row of X: 1 where its probability is at least 0.5, else 0."""
    return (sigmoid(X @ w + b) >= 0.5).astype(int)


def find_mistakes(y: Vector, predicted: Vector) -> tuple[Vector, Vector]:
    """The row numbers of the missed cats, and those of the false alarms."""
    missed = np.flatnonzero((y == 1) & (predicted == 0))
    false_alarms = np.flatnonzero((y == 0) & (predicted == 1))
    return missed, false_alarms


def weight_picture(w: Vector, height: int, width: int) -> Array:
    """The weights as a color picture from 0 to 1, in which a weight of zero is 0.5."""
    return 0.5 + w.reshape(height, width, 3) / (2 * np.abs(w).max())
