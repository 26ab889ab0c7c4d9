"""Means and centered products in one pass over the data, for least squares and PCA."""

import numpy as np

from mlnotes.arrays import Matrix, Vector

BLOCK = 2048  # rows at a time: they stay in the cache, and X is never copied whole


def middle(X: Matrix) -> Vector:
    """A point among the examples, whatever the outliers. A constant column keeps its value."""
    return _quartiles(X)[1]


def surround_origin(X: Matrix) -> bool:
    """Are the examples spread about as widely as they are far from the origin?"""
    low, mid, high = _quartiles(X)
    return bool(np.linalg.norm(mid) < 2 * np.linalg.norm(high - low))


def _quartiles(X: Matrix) -> Matrix:
    """Those of each column, roughly: three of its own values."""
    sample = np.sort(X[:: 1 + len(X) // 32], axis=0)
    return sample[len(sample) * np.array([1, 2, 3]) // 4]


def scatter(X: Matrix, y: Vector | None = None) -> tuple[Vector, Matrix]:
    """Each column's mean, and the products of the centered columns. y is one column more.

    The rows are measured from among the examples, so no digits go on the distance from the
    origin, and a constant column's products are exactly 0.
    """
    m, n = X.shape
    extra = np.empty((m, 0)) if y is None else y[:, None]
    origin = np.append(middle(X), middle(extra))
    buffer = np.ones((min(m, BLOCK), len(origin) + 1))  # the last column, of ones, gives the sums
    total = np.zeros((buffer.shape[1], buffer.shape[1]))
    for start in range(0, m, BLOCK):
        rows, block = slice(start, start + BLOCK), buffer[: m - start]
        np.subtract(X[rows], origin[:n], out=block[:, :n])
        np.subtract(extra[rows], origin[n:], out=block[:, n:-1])
        total += block.T @ block
    offset = total[:-1, -1] / m
    return origin + offset, total[:-1, :-1] - m * np.outer(offset, offset)
