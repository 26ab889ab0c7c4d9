"""Products, inverses and distances, first with loops and then without."""

import numpy as np

from mlnotes.arrays import Matrix, Vector


def dot(a: Vector, b: Vector) -> float:
    """Multiply matching elements, and add the products up."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


def product_by_loops(A: Matrix, B: Matrix) -> Matrix:
    """The matrix product: element (i, j) is row i of A dotted with column j of B."""
    C = np.zeros((A.shape[0], B.shape[1]))
    for i in range(A.shape[0]):
        for j in range(B.shape[1]):
            C[i, j] = dot(A[i], B[:, j])
    return C


def apply_rules(X: Matrix, rules: Matrix) -> Matrix:
    """What each rule says of each example: a row for each example, a column for each rule."""
    return X @ rules.T  # (m, n + 1) @ (n + 1, k)


def inverse_2x2(A: Matrix) -> Matrix:
    """The matrix that undoes A, whose determinant must not be 0."""
    (a, b), (c, d) = A
    return np.array([[d, -b], [-c, a]]) / (a * d - b * c)


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """The squared distance from each row of A to each row of B."""
    a_squared = (A**2).sum(axis=1)[:, None]  # (len(A), 1)
    b_squared = (B**2).sum(axis=1)  # (len(B),)
    return np.maximum(a_squared - 2 * (A @ B.T) + b_squared, 0)  # rounding can dip below 0
