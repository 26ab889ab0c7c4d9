"""Distances that stay right however far the points are from the origin."""

import numpy as np
import scipy

from mlnotes.arrays import Matrix, Vector

FEW_FEATURES = 8  # up to here, subtracting pair by pair is as fast as a matrix product


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """The squared distance from each row of A to each row of B, to about nine digits.

    A product like that in `matrices.squared_distances` cancels when two points are much closer to
    each other than to the origin. So move the origin in among the points, and redo what is left.
    """
    A, B = np.asarray(A, dtype=float), np.asarray(B, dtype=float)
    if A.ndim != 2 or B.ndim != 2 or A.shape[1] != B.shape[1]:
        raise ValueError(f"Distances need two matrices of one width, not {A.shape} and {B.shape}.")
    if A.shape[1] <= FEW_FEATURES or not len(B):
        return _by_feature(A, B) if len(A) <= len(B) else _by_feature(B, A).T.copy()
    left = _extended(A, B[0])  # (-2a, |a|², 1) times (b, 1, |b|²) is |a - b|²
    D = np.hstack([-2 * left[:, :-2], left[:, :-3:-1]]) @ _extended(B, B[0]).T
    doubtful = np.flatnonzero(1e-5 * left[:, -1:] > D)
    if len(doubtful) > 2 * (len(A) + len(B)):
        return scipy.spatial.distance.cdist(A, B, "sqeuclidean")
    i, j = np.divmod(doubtful, len(B))
    D[i, j] = ((A[i] - B[j]) ** 2).sum(axis=1)
    return D


def _by_feature(few: Matrix, many: Matrix) -> Matrix:
    """As SciPy's `cdist`, which takes longer to import than a lesson's distances to work out."""
    D = np.zeros((len(few), len(many)))
    gaps = np.empty_like(D)
    for a, b in zip(few.T, many.T.copy()):
        D += np.square(np.subtract.outer(a, b, out=gaps), out=gaps)
    return D


def _extended(A: Matrix, origin: Vector) -> Matrix:
    """Each row as seen from the origin, followed by 1 and its squared length."""
    rows = np.ones((len(A), A.shape[1] + 2))
    moved = np.subtract(A, origin, out=rows[:, :-2])
    rows[:, -1] = np.einsum("ij,ij->i", moved, moved)
    return rows
