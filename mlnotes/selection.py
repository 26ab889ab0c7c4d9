"""Choosing between models by their cost on examples that they were not trained on.

The functions that train take plain columns, with no bias. Any scaling is done inside them, so
that nothing of the validation examples leaks into the model.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mlnotes.arrays import Matrix, Vector
from mlnotes.features import standardize, with_bias
from mlnotes.linear import cost, fit


class Parts(NamedTuple):
    """The row numbers of the examples to learn from, to choose by, and to report on."""

    train: Vector
    validation: Vector
    test: Vector


class Costs(NamedTuple):
    """One model's plain cost, with no penalty, on two sets of examples."""

    train: float
    validation: float


def three_way_split(m: int, rng: Generator) -> Parts:
    """Shuffled row numbers: a fifth to validate on, a fifth to test on, and the rest to train."""
    order, fifth = rng.permutation(m), m // 5
    return Parts(order[2 * fifth :], order[:fifth], order[fifth : 2 * fifth])


def folds(m: int, k: int, rng: Generator) -> list[Vector]:
    """The row numbers 0 to m - 1, shuffled and dealt into k groups of nearly equal size."""
    order = rng.permutation(m)
    return [order[i::k] for i in range(k)]


def train_and_validate(X: Matrix, y: Vector, X_val: Matrix, y_val: Vector, lam: float) -> Costs:
    """Standardize, add the bias and fit on X and y. Return the cost there and on validation."""
    seen, unseen = with_bias(standardize(X, X)), with_bias(standardize(X_val, X))
    theta = fit(seen, y, lam)
    return Costs(cost(theta, seen, y), cost(theta, unseen, y_val))


def best_lambda(X: Matrix, y: Vector, X_val: Matrix, y_val: Vector, lams: list[float]) -> float:
    """The lam whose model has the lowest validation cost."""
    costs = [train_and_validate(X, y, X_val, y_val, lam)[1] for lam in lams]
    return lams[np.argmin(costs)]


def cross_validate(X: Matrix, y: Vector, groups: list[Vector], lam: float) -> float:
    """The mean validation cost, when each group of rows takes a turn at being held out."""
    costs = []
    for held in groups:
        rest = np.delete(np.arange(len(y)), held)
        costs.append(train_and_validate(X[rest], y[rest], X[held], y[held], lam)[1])
    return float(np.mean(costs))


def learning_curve(
    X: Matrix, y: Vector, X_val: Matrix, y_val: Vector, lam: float, sizes: list[int]
) -> Matrix:
    """For each size, the training and validation cost of a model fitted to that many rows."""
    rows = [train_and_validate(X[:size], y[:size], X_val, y_val, lam) for size in sizes]
    return np.array(rows)  # (len(sizes), 2)


def best_addition(X: Matrix, y: Vector, X_val: Matrix, y_val: Vector, chosen: list[int]) -> int:
    """The column that, added to the chosen ones, gives the lowest validation cost."""
    costs = {}
    for j in range(X.shape[1]):
        if j not in chosen:
            columns = chosen + [j]
            theta = fit(with_bias(X[:, columns]), y)
            costs[j] = cost(theta, with_bias(X_val[:, columns]), y_val)
    return min(costs, key=lambda j: costs[j])
