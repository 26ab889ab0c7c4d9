"""Sums over a data set, taken a shard at a time. A shard is a pair (X, y) of some of its rows."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from mlnotes.arrays import Matrix, Vector


def shard_bounds(m: int, size: int) -> list[tuple[int, int]]:
    """The start and stop of each run of `size` rows. The last run may be shorter."""
    return [(start, min(start + size, m)) for start in range(0, m, size)]


def partial_gradient(theta: Vector, X: Matrix, y: Vector) -> tuple[Vector, int]:
    """One shard's part of linear regression's gradient: its sum, and its number of examples."""
    errors = X @ theta - y  # (m,)
    return X.T @ errors, len(y)


def combine(a: tuple, b: tuple) -> tuple:
    """Merge two pairs of sums into one such pair."""
    return a[0] + b[0], a[1] + b[1]


def map_reduce(mapper: Callable, reducer: Callable, shards: Iterable) -> Any:
    """Call mapper(X, y) on each shard, and merge the results in order with reducer(a, b)."""
    merged = None
    for X, y in shards:
        part = mapper(X, y)
        merged = part if merged is None else reducer(merged, part)
    return merged


def partial_normal(X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    """One shard's part of each side of the normal equation."""
    return X.T @ X, X.T @ y  # (n + 1, n + 1) and (n + 1,)


def job_time(durations: Vector, workers: int, overhead: float) -> float:
    """How long a job takes, when each shard in turn goes to the worker with least to do."""
    loads = np.zeros(workers)
    for duration in durations:
        loads[np.argmin(loads)] += duration
    return overhead * len(durations) + loads.max()
