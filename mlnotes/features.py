"""Turning raw measurements into the columns that a model sees."""

import numpy as np

from mlnotes.arrays import Matrix


def with_bias(X: Matrix) -> Matrix:
    """Put a column of ones in front of the columns of X."""
    return np.column_stack([np.ones(len(X)), X])  # (m, n + 1)
