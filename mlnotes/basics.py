"""First classifiers, and a fair way to judge them."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mlnotes.arrays import Matrix, Vector


class Split(NamedTuple):
    """Examples to learn from, and examples held out."""

    X_train: Matrix
    y_train: Vector
    X_test: Matrix
    y_test: Vector


def classify(x: Vector, threshold: float) -> Vector:
    """1 for each measurement that is above the threshold, and 0 for the others."""
    return (x > threshold).astype(int)


def majority_label(y: Vector) -> int:
    """The most common label. In a tie, the smallest."""
    return int(np.bincount(y).argmax())


def shuffled_split(X: Matrix, y: Vector, held_out: int, rng: Generator) -> Split:
    """Set aside `held_out` examples, picked at random."""
    order = rng.permutation(len(y))
    test, train = order[:held_out], order[held_out:]
    return Split(X[train], y[train], X[test], y[test])


def class_means(X: Matrix, y: Vector) -> Matrix:
    """The average example of each class: row k is the mean of the examples labeled k."""
    return np.array([X[y == label].mean(axis=0) for label in range(y.max() + 1)])


def nearest_mean(means: Matrix, X: Matrix) -> Vector:
    """For each row of X, the label of the mean that is closest to it."""
    labels = []
    for example in X:
        squared_distances = ((means - example) ** 2).sum(axis=1)  # one for each class
        labels.append(squared_distances.argmin())
    return np.array(labels)
