"""Distances that stay right however far the points are from the origin."""

import numpy as np
import scipy

from mlnotes import matrices
from mlnotes.arrays import Matrix

FEW_FEATURES = 8  # up to here, subtracting pair by pair is as fast as a matrix product


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """The squared distance from each row of A to each row of B, to about nine digits.

    The product in `matrices.squared_distances` cancels when two points are much closer to each
    other than to the origin. So move the origin in among the points, and redo what is left.
    """
    A, B = np.asarray(A, dtype=float), np.asarray(B, dtype=float)
    if A.ndim != 2 or B.ndim != 2 or A.shape[1] != B.shape[1]:
        raise ValueError(f"Distances need two matrices of one width, not {A.shape} and {B.shape}.")
    if A.shape[1] > FEW_FEATURES and len(B) > 0:
        moved = A - B[0]
        D = matrices.squared_distances(moved, B - B[0])
        doubtful = np.flatnonzero(1e-5 * np.einsum("ij,ij->i", moved, moved)[:, None] > D)
        if len(doubtful) <= 2 * (len(A) + len(B)):
            i, j = np.divmod(doubtful, len(B))
            D[i, j] = ((A[i] - B[j]) ** 2).sum(axis=1)
            return D
    return scipy.spatial.distance.cdist(A, B, "sqeuclidean")
