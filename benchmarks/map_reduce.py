"""Train on an HDF5 file that no process holds: `python benchmarks/map_reduce.py [GIGABYTES]`."""

import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import psutil

from mlnotes import cluster, mapreduce
from mlnotes.arrays import Matrix, Vector
from mlnotes.features import with_bias
from mlnotes.optimize import gradient_descent

COLUMNS, WAVES, SHARD = 50, 100, 40_000
WAYS = {"plain loop": 0, "one worker": 1, "two workers": 2}


def heavy_gradient(theta: Vector, X: Matrix, y: Vector) -> tuple[Vector, int]:
    """The gradient on cosine features, which the map computes as it goes."""
    directions = np.random.default_rng(1).normal(scale=0.2, size=(COLUMNS, WAVES))
    return mapreduce.partial_gradient(theta, np.cos(X @ directions), y)


# Each job's map, number of parameters, rate and steps.
JOBS = {
    "linear gradient": (mapreduce.partial_gradient, COLUMNS, 0.8, 5),
    f"gradient on {WAVES} cosine features": (heavy_gradient, WAVES, 0.05, 2),
}


def write(path: Path, gigabytes: float) -> int:
    m, rng = round(gigabytes * 1e9 / (8 * (COLUMNS + 1))), np.random.default_rng(0)
    truth = rng.normal(size=COLUMNS)
    with h5py.File(path, "w") as file:
        X, y = file.create_dataset("X", (m, COLUMNS), float), file.create_dataset("y", (m,), float)
        for start, stop in mapreduce.shard_bounds(m, SHARD):
            rows = with_bias(rng.normal(size=(stop - start, COLUMNS - 1)))
            X[start:stop], y[start:stop] = rows, rows @ truth + rng.normal(size=len(rows))
    return m


@contextmanager
def memory_samples() -> Iterator[list[int]]:
    """The resident bytes of this process and of each child, every 20 ms."""
    me, done = psutil.Process(), threading.Event()
    processes, samples = [me, *me.children(recursive=True)], [me.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.02):
            with suppress(psutil.NoSuchProcess):
                samples.extend(process.memory_info().rss for process in processes)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def train(over_shards: Callable, job: str) -> tuple[Vector, float, int]:
    """The last theta, the seconds for a step, and the most bytes in any one process."""
    mapper, parameters, rate, steps = JOBS[job]

    def gradient(theta: Vector) -> Vector:
        total, count = over_shards(partial(mapper, theta), mapreduce.combine)
        return total / count

    with memory_samples() as samples:
        began = time.perf_counter()
        theta = gradient_descent(gradient, np.zeros(parameters), rate, steps)[-1]
        seconds = (time.perf_counter() - began) / steps
    return theta, seconds, max(samples)


def measure(gigabytes: float) -> str:
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        m = write(Path(folder, "big.h5"), gigabytes)
        shards = cluster.shards(Path(folder, "big.h5"), SHARD)

        def loop(mapper: Callable, reducer: Callable) -> tuple:
            return mapreduce.map_reduce(mapper, reducer, map(cluster.Shard.read, shards))

        for way, workers in WAYS.items():
            with ExitStack() as stack:
                run = loop
                if workers:
                    client = stack.enter_context(cluster.connect(workers=workers))
                    run = partial(cluster.map_reduce, client, shards=shards)
                run(lambda X, y: (0, len(y)), mapreduce.combine)  # warms imports and the disk cache
                results |= {(job, way): train(run, job) for job in JOBS}
    lines = [
        f"A {gigabytes:g} GB file of {m:,} × {COLUMNS} numbers, read at every step in "
        f"{len(shards)} shards, with one thread in each process. Starting a cluster is not timed.",
        "",
        "| Job | Run by | Seconds a step | Speed against the loop | Largest process (MB) "
        "| Largest difference in θ |",
        "|---|---|--:|--:|--:|--:|",
    ]
    for job in JOBS:
        plain_theta, plain_seconds, _ = results[job, "plain loop"]
        for way in WAYS:
            theta, seconds, memory = results[job, way]
            lines.append(
                f"| {job} | {way} | {seconds:.2f} | {plain_seconds / seconds:.2f}× "
                f"| {memory / 1e6:.0f} | {np.abs(theta - plain_theta).max():.1g} |"
            )
    return "\n".join(lines)


def report(gigabytes: float = 2.0) -> str:
    """A Markdown table. It is measured in a new process, so the caller's memory does not count."""
    command = [sys.executable, "-X", "utf8", __file__, str(gigabytes)]
    return subprocess.check_output(command, encoding="utf-8").strip()


if __name__ == "__main__":
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # as Dask sets for its workers
        print(measure(float(sys.argv[1]) if sys.argv[1:] else 2.0))
