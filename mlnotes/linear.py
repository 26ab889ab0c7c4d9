"""Linear regression. X carries the bias column, and theta[0] is the bias."""

import numpy as np

from mlnotes.arrays import Matrix, Vector


def predict(theta: Vector, X: Matrix) -> Vector:
    """The model's prediction for each row of X."""
    return X @ theta  # (m,)


def cost(theta: Vector, X: Matrix, y: Vector) -> float:
    """Half the mean squared error of the predictions."""
    errors = predict(theta, X) - y  # (m,)
    return np.mean(errors**2) / 2


def gradient(theta: Vector, X: Matrix, y: Vector) -> Vector:
    """Slope of the cost along each parameter."""
    errors = predict(theta, X) - y  # (m,)
    return X.T @ errors / len(y)


def regularized_cost(theta: Vector, X: Matrix, y: Vector, lam: float) -> float:
    """The cost, plus a penalty on every parameter but the bias."""
    return cost(theta, X, y) + lam / (2 * len(y)) * np.sum(theta[1:] ** 2)


def regularized_gradient(theta: Vector, X: Matrix, y: Vector, lam: float) -> Vector:
    """Slope of the regularized cost along each parameter."""
    slope = gradient(theta, X, y)
    slope[1:] += lam / len(y) * theta[1:]
    return slope
