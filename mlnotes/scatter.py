"""Means and centered products in one pass over the data, for least squares and PCA."""

import numpy as np
import scipy

from mlnotes.arrays import Matrix, Vector

BLOCK = 1024  # rows at a time: they stay in the cache, and X is never copied whole


def middle(X: Matrix) -> Vector:
    """A point among the examples, whatever the outliers. A constant column keeps its value."""
    sample = np.sort(X[:: 1 + len(X) // 32], axis=0)
    return sample[len(sample) // 2]


def scatter(X: Matrix, y: Vector | None = None) -> tuple[Vector, Matrix]:
    """Each column's mean, and the products of the centered columns. y is one column more.

    The rows are measured from among the examples, so no digits go on the distance from the
    origin, and a constant column's products are exactly 0.
    """
    m, n = X.shape
    extra = np.empty((m, 0)) if y is None else y[:, None]
    origin = np.append(middle(X), middle(extra))
    buffer = np.ones((min(m, BLOCK), len(origin) + 1))  # the last column, of ones, gives the sums
    upper = np.zeros((buffer.shape[1], buffer.shape[1]), order="F")
    for start in range(0, m, BLOCK):
        rows, block = slice(start, start + BLOCK), buffer[: m - start]
        np.subtract(X[rows], origin[:n], out=block[:, :n])
        np.subtract(extra[rows], origin[n:], out=block[:, n:-1])
        upper = scipy.linalg.blas.dsyrk(1, block.T, beta=1, c=upper, overwrite_c=True)
    offset, products = upper[:-1, -1] / m, upper[:-1, :-1]
    products += np.triu(products, 1).T
    return origin + offset, products - m * np.outer(offset, offset)
