"""Scores for predicted labels. A score that is undefined is 0."""

import numpy as np

from mlnotes.arrays import Vector


def accuracy(y: Vector, predicted: Vector) -> float:
    """The fraction of the examples whose label is predicted correctly."""
    return np.mean(y == predicted) if len(y) else 0.0


def precision(y: Vector, predicted: Vector) -> float:
    """Of the examples that are predicted to be 1, the fraction that are."""
    flagged = np.sum(predicted == 1)
    return np.sum((predicted == 1) & (y == 1)) / flagged if flagged else 0.0


def recall(y: Vector, predicted: Vector) -> float:
    """Of the examples that are 1, the fraction that are predicted to be."""
    positives = np.sum(y == 1)
    return np.sum((predicted == 1) & (y == 1)) / positives if positives else 0.0


def f1(y: Vector, predicted: Vector) -> float:
    """The harmonic mean of precision and recall."""
    p, r = precision(y, predicted), recall(y, predicted)
    return 2 * p * r / (p + r) if p + r else 0.0
