"""Support vector machines, for labels 0 and 1.

Functions of theta take X with the bias column. `fit`, `scores` and `predict` take plain X.
"""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mlnotes import kernels, smo
from mlnotes.arrays import Matrix, Vector, as_examples, as_labels, finite, require_positive
from mlnotes.kernels import Kernel

BLOCK = 128  # rows of kernel values made at a time, which keeps the work in the processor's cache


def hinge(z: Vector, y: Vector) -> Vector:
    """Each example's loss: how far its score falls short of 1, on the side of its label."""
    signs = 2.0 * y - 1
    return np.maximum(0, 1 - signs * z)


def cost(theta: Vector, X: Matrix, y: Vector, C: float) -> float:
    """C times the total hinge loss, plus a penalty on every parameter but the bias."""
    return C * np.sum(hinge(X @ theta, y)) + np.sum(theta[1:] ** 2) / 2


def boundary_distances(theta: Vector, X: Matrix) -> Vector:
    """How far each example is from the boundary, negative on the side of label 0."""
    return X @ theta / np.linalg.norm(theta[1:])


def gradient(theta: Vector, X: Matrix, y: Vector, C: float) -> Vector:
    """Slope of the cost along each parameter. An example without loss adds nothing."""
    signs = 2.0 * y - 1
    pulls = C * signs * (hinge(X @ theta, y) > 0)  # (m,)
    slope = -X.T @ pulls
    slope[1:] += theta[1:]
    return slope


def support_vectors(theta: Vector, X: Matrix, y: Vector, tolerance: float) -> Vector:
    """The row numbers of the examples that are not clear of the margin by over the tolerance."""
    signs = 2.0 * y - 1
    return np.flatnonzero(signs * (X @ theta) <= 1 + tolerance)


def to_theta(vectors: Matrix, weights: Vector, bias: float) -> Vector:
    """The bias, followed by the weighted sum of the support vectors."""
    return np.append(bias, weights @ vectors)


def kernel_scores(
    vectors: Matrix, weights: Vector, bias: float, kernel: Callable, X: Matrix
) -> Vector:
    """The score of each row of X: its weighted likeness to the support vectors, plus the bias."""
    return kernel(X, vectors) @ weights + bias  # (m, r) @ (r,)


def grid_search(score: Callable, Cs: Sequence[float], sigmas: Sequence[float]) -> tuple:
    """The pair (C, sigma) with the highest score. In a tie, the first that is tried."""
    pairs = [(C, sigma) for C in Cs for sigma in sigmas]
    return pairs[np.argmax([score(C, sigma) for C, sigma in pairs])]


class Model(NamedTuple):
    """A trained machine, which keeps only its r support vectors."""

    vectors: Matrix  # (r, n)
    weights: Vector  # (r,) from -C to C, positive for label 1
    bias: float
    kernel: Kernel
    support: Vector  # (r,) their row numbers in the training set


def fit(X: Matrix, y: Vector, C: float = 1.0, kernel: Kernel = kernels.linear) -> Model:
    """The machine of lowest `cost`. `kernel(A, B)` compares each row of A with each row of B.

    The kernel matrix takes 8 m² bytes, and is refused if that is over half of the memory.
    """
    X = as_examples(X)
    y = as_labels(y, len(X), classes=2)
    require_positive(C=C)
    weights, bias = smo.solve(_kernel_matrix(kernel, X), 2.0 * y - 1, C)
    support = np.flatnonzero(weights)
    return Model(X[support], weights[support], bias, kernel, support)


def scores(model: Model, X: Matrix) -> Vector:
    """The score of each row of X: 0 on the boundary, and -1 and 1 at the margin's edges."""
    X = as_examples(X)
    vectors, weights, bias, kernel, _ = model
    if X.shape[1] != vectors.shape[1]:
        raise ValueError(f"The model has {vectors.shape[1]} features, but X has {X.shape[1]}.")
    blocks = np.array_split(X, 1 + len(X) // max(BLOCK, 2**17 // len(vectors)))
    found = [kernel_scores(vectors, weights, bias, kernel, block) for block in blocks]
    return finite(np.concatenate(found), "The kernel's result")


def predict(model: Model, X: Matrix) -> Vector:
    """The label of each row of X: 1 where its score is at least 0, else 0."""
    return (scores(model, X) >= 0).astype(int)


def _kernel_matrix(kernel: Kernel, X: Matrix) -> Matrix:
    if not callable(kernel):
        raise ValueError(f"kernel must be a function such as kernels.linear, not {kernel!r}.")
    K = _room_for(len(X))
    for start in range(0, len(X), BLOCK):
        rows = slice(start, start + BLOCK)
        block = finite(kernel(X[rows], X[start:]), "The kernel's result")
        if block.shape != (shape := K[rows, start:].shape):
            raise ValueError(
                f"kernel(A, B) must have shape (len(A), len(B)), here {shape}, not {block.shape}."
            )
        K[rows, start:], K[start:, rows] = block, block.T
        if start == 0:
            _require_mercer(block[:, :BLOCK])
    return K


def _require_mercer(K: Matrix) -> None:
    """A spot check on some of the examples: it can refute a kernel, but not prove one."""
    rounding = 1e-6 * len(K) * np.abs(K).max()
    if np.abs(K - K.T).max() > rounding:
        raise ValueError("The kernel is not symmetric: kernel(A, B) must equal kernel(B, A).T.")
    if (lowest := np.linalg.eigvalsh(K)[0]) < -rounding:
        raise ValueError(f"The kernel breaks Mercer's condition: an eigenvalue is {lowest:.3g}.")


def _room_for(m: int) -> Matrix:
    if 8 * m**2 <= _memory() / 2:
        with suppress(MemoryError):
            return np.empty((m, m))
    raise ValueError(
        f"The kernel matrix of {m:,} examples is {m:,} × {m:,} and takes {8 * m**2 / 1e9:,.1f} GB, "
        "more memory than this computer can spare. Train on a sample, or use logistic.fit."
    )


def _memory() -> float:
    """Bytes of memory. Linux and macOS promise more than they have, where Windows refuses."""
    limits = [np.inf]
    if sys.platform != "win32":
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError):  # a container, such as Binder's, has a limit of its own
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text(encoding="utf-8")))
    return min(limits)
