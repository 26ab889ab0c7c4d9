"""The batch-size lab."""

from collections.abc import Callable

import numpy as np

from mlnotes import linear, stochastic
from mlnotes.arrays import Matrix, Vector
from mlnotes.labs.controls import Choice, Slider, Toggle
from mlnotes.labs.engine import Lab
from mlnotes.plots import lesson20 as plots
from mlnotes.plots.style import MODEL, panels

BUDGET = 2000  # examples for one run
SHOWN = 400  # the most steps that are drawn
FAR = 1e4  # a diverging run is drawn up to here, well outside the axes
CONSTANT, DECAYING = "constant", "decaying"


def batch_size(
    X: Matrix,
    y: Vector,
    descent: Callable = stochastic.minibatch_descent,
    decayed_rate: Callable = stochastic.decayed_rate,
) -> Lab:
    """One pass over a fixed number of examples, in batches of any size."""
    bowl = plots.Bowl.of(X, y)
    sample = np.random.default_rng(0).choice(len(y), BUDGET, replace=False)
    figure, (left, right) = panels(2, height=3.2)
    plots.draw_contours(left, bowl)
    left.set_title("The path")
    right.set(
        xlim=(-30, BUDGET + 50), ylim=(0.01, 1e5), yscale="log", title="The cost of all flights"
    )
    right.set(xlabel="flights looked at", ylabel=plots.GAP_LABEL)
    (trail,) = left.plot([], [], ".-", color=MODEL, linewidth=0.7, markersize=2.5)
    (now,) = left.plot([], [], "o", color=MODEL, markeredgecolor="white", markersize=8)
    star = left.lines[0]  # repainted, so that the path never hides it
    (curve,) = right.plot([], [], color=MODEL, linewidth=1.1, drawstyle="steps-post")

    def draw(size: float, rate: float, schedule: str, shuffle: bool) -> str:
        size = round(size)
        order = sample if shuffle else np.arange(BUDGET)
        batches = [order[i : i + size] for i in range(0, BUDGET, size)]
        patience = 200 / size  # the rate has halved after 200 examples

        def rates(t: int) -> float:
            return decayed_rate(rate, t, patience) if schedule == DECAYING else rate

        path = np.asarray(descent(linear.gradient, np.zeros(2), X, y, batches, rates))
        gaps = bowl.gap(path)
        steps = np.unique(
            np.r_[: min(50, len(path)), np.linspace(0, len(batches), SHOWN)].astype(int)
        )
        steps = steps[np.logical_and.accumulate(np.abs(path[steps]).max(axis=1) < FAR)]
        trail.set_data(*path[steps].T)
        now.set_data(*path[steps[-1:]].T)
        curve.set_data(np.minimum(steps * size, BUDGET), gaps[steps])
        count = f"{len(batches):,} step{'s' * (len(batches) > 1)}"
        if not gaps[-1] <= gaps[0]:
            return f"Diverging: after {count}, the line is worse than at the start."
        return (
            f"After {count}: θ = [{path[-1, 0]:.1f}, {path[-1, 1]:.1f}], and the best is "
            f"[{bowl.best[0]:.1f}, {bowl.best[1]:.1f}].\n"
            f"The cost is {gaps[-1]:,.2f} above the lowest."
        )

    return Lab(
        figure,
        [trail, now, star, curve],
        draw,
        alt="Mini-batch descent as a path on the contours, and its cost by flights looked at.",
        controls={
            "size": Slider("batch size", 1, 1024, 4, step=np.log10(2), log=True),
            "rate": Slider("learning rate α", 0.001, 1, 0.2, step=0.1, log=True),
            "schedule": Choice("schedule", [CONSTANT, DECAYING], CONSTANT),
            "shuffle": Toggle("shuffle the year", True),
        },
        presets={
            "One at a time": {"size": 1, "rate": 0.2},
            "With decay": {"size": 1, "rate": 0.2, "schedule": DECAYING},
            "Mini-batch": {"size": 16, "rate": 0.3},
            "Big batches": {"size": 510, "rate": 0.3},
            "Unshuffled": {"size": 16, "rate": 0.3, "shuffle": False},
        },
    )
