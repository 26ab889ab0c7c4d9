"""The lab on shard size and workers. Its times come from a model, not from a clock."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.collections import PolyCollection

from mlnotes import mapreduce
from mlnotes.arrays import Vector
from mlnotes.labs.controls import Slider
from mlnotes.labs.engine import Lab
from mlnotes.plots.style import BLUE, GRAY, INK, MODEL, ORANGE, SKY, panels

SMALLEST, MOST_WORKERS = 1000, 8
REACH = 2.0  # the axes end at this multiple of the plain loop's time


def sharding(m: int, job_time: Callable = mapreduce.job_time) -> Lab:
    """A job of m rows as a timeline, and its time at every shard size."""
    even = -(-m // np.arange(1, 17))  # the sizes that give equal shards, where the curve has teeth
    sizes = np.unique(np.r_[np.geomspace(SMALLEST, m, 40).astype(int), even])
    figure, (left, right) = panels(2, height=3.1, width_ratios=[1.15, 1])
    rows = ["scheduler", *(f"worker {k + 1}" for k in range(MOST_WORKERS))]
    left.set(xlim=(0, REACH), ylim=(MOST_WORKERS + 0.6, -0.6), title="Who is busy when")
    left.set_yticks(range(len(rows)), rows)
    left.set_xlabel("time (the plain loop takes 1)")
    left.axvline(1, color=GRAY, linestyle=":", linewidth=1)
    right.axhline(1, color=GRAY, linestyle=":", linewidth=1)
    right.text(np.sqrt(SMALLEST * m), 1.03, "plain loop", color=GRAY, ha="center")
    right.set(xscale="log", xlim=(0.9 * SMALLEST, 1.15 * m), ylim=(0, REACH))
    right.set(xlabel="rows in a shard (log scale)", ylabel="time (the plain loop takes 1)")
    right.set_title("Every shard size")
    blocks = PolyCollection([], linewidths=0)
    left.add_collection(blocks)
    end = left.axvline(1, color=MODEL)
    (curve,) = right.plot([], [], color=INK, linewidth=1.3)
    (here,) = right.plot([], [], "o", color=MODEL, markeredgecolor="white", markersize=9)

    def shares(size: int) -> Vector:
        return np.array([stop - start for start, stop in mapreduce.shard_bounds(m, size)]) / m

    @lru_cache(maxsize=256)
    def every_size(workers: int, overhead: float) -> list[float]:
        return [min(job_time(shares(size), workers, overhead), 2 * REACH) for size in sizes]

    def draw(size: float, workers: int, work: float, overhead: float) -> str:
        parts, each = shares(round(size)), overhead / work
        time, waiting = job_time(parts, workers, each), each * len(parts)
        # Only the last shard is smaller, so "least to do" deals them in rotation.
        turn, worker = np.divmod(np.arange(len(parts)), workers)
        starts = np.r_[0, waiting + turn * parts[0]]
        stops, row = starts + np.r_[waiting, parts], np.r_[0, worker + 1]
        corners = [(starts, row - 0.4), (stops, row - 0.4), (stops, row + 0.4), (starts, row + 0.4)]
        blocks.set_verts(np.minimum(np.transpose(corners, (2, 0, 1)), 10 * REACH))
        blocks.set_facecolor([ORANGE, *(SKY if t % 2 else BLUE for t in turn)])
        end.set_xdata([min(time, 2 * REACH)] * 2)
        curve.set_data(sizes, every_size(workers, each))
        here.set_data([size], [min(time, 0.98 * REACH)])
        verdict = f"{1 / time:.1f} times as fast" if time < 1 else f"{time:.2f} times as long"
        beyond = " That is off the chart." if time > REACH else ""
        return (
            f"{len(parts)} shard{'s' * (len(parts) > 1)}: {waiting * work:,.0f} ms of overhead, "
            f"then {(time - waiting) * work:,.1f} ms for the busiest worker.\nIn all, "
            f"{time * work:,.0f} ms against the plain loop's {work:,.0f} ms: {verdict}.{beyond}"
        )

    return Lab(
        figure,
        [blocks, end, curve, here],
        draw,
        alt="A timeline of the scheduler and the workers, and the job's time against shard size.",
        controls={
            "size": Slider("rows in a shard", SMALLEST, m, 20_000, step=0.05, log=True),
            "work": Slider("plain loop (ms)", 1, 100_000, 1000, step=0.25, log=True),
            "workers": Slider("workers", 1, MOST_WORKERS, 4),
            "overhead": Slider("overhead (ms)", 0.1, 100, 5, step=0.25, log=True),
        },
        presets={
            "Just right": {"size": -(-m // 4)},
            "Too few shards": {"size": 200_000},
            "One shard too many": {"size": 70_000},
            "Too many shards": {"size": 1300},
            "A cheap job": {"work": 15, "size": -(-m // 4)},
            "A heavy job": {"work": 100_000, "workers": 8, "size": 5000},
        },
    )
