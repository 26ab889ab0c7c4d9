"""The threshold lab."""

from collections.abc import Callable

import numpy as np

from mlnotes.arrays import Vector
from mlnotes.data import SPECIES
from mlnotes.labs.controls import Slider
from mlnotes.labs.engine import Lab, Values
from mlnotes.plots.lesson01 import LENGTH_LABEL
from mlnotes.plots.style import CLASSES, GRAY, INK, MARKERS, MODEL, PALE, PURPLE, panels

THRESHOLDS = np.arange(340, 541) / 10
MOST_SEEN = 70
CATCH = 1


def threshold(x: Vector, y: Vector, classify: Callable, accuracy: Callable) -> Lab:
    """One threshold on bill length, scored on a catch of birds and on all the others."""
    figure, (left, right) = panels(2, height=3.2, width_ratios=[1.3, 1])
    left.axhline(0.5, color=PALE, linewidth=1)
    left.set(xlim=(31, 59), ylim=(-0.5, 1.8), xlabel=LENGTH_LABEL, title="Mistakes are circled")
    left.set(yticks=[0, 1], yticklabels=["unseen", "seen"])
    right.set(xlim=(33, 55), ylim=(0, 119), title="Every threshold's score")
    right.set(xlabel="threshold (mm)", ylabel="accuracy (%)")
    birds = [
        left.plot([], [], MARKERS[k], color=CLASSES[k], markersize=5, label=SPECIES[k])[0]
        for k in (0, 1)
    ]
    (rings,) = left.plot([], [], "o", color=INK, fillstyle="none", markersize=10)
    (on_seen,) = right.plot([], [], color=GRAY, linestyle="--", label="seen")
    (on_unseen,) = right.plot([], [], color=PURPLE, label="unseen")
    lines = [ax.axvline(0, ymax=0.86, color=MODEL) for ax in (left, right)]
    for ax in left, right:
        ax.legend(loc="upper center", ncols=2, frameon=False, borderaxespad=0)
    jitter = np.random.default_rng(0).uniform(-0.35, 0.35, len(y))
    correct = (x > THRESHOLDS[:, None]) == y  # (thresholds, birds)

    def caught(count: int, catch: int) -> Vector:
        return np.random.default_rng(catch).permutation(len(y)) < count

    def best(count: int, catch: int, **_: float) -> Values:
        scores = correct[:, caught(count, catch)].sum(axis=1)
        tied = THRESHOLDS[scores == scores.max()]
        return {"at": float(tied[len(tied) // 2])}

    def draw(at: float, count: int, catch: int) -> str:
        at, seen = round(at, 1), caught(count, catch)
        predicted, heights = np.asarray(classify(x, at)), seen + jitter
        for label, dots in enumerate(birds):
            dots.set_data(x[y == label], heights[y == label])
        rings.set_data(x[predicted != y], heights[predicted != y])
        on_seen.set_data(THRESHOLDS, 100 * correct[:, seen].mean(axis=1))
        on_unseen.set_data(THRESHOLDS, 100 * correct[:, ~seen].mean(axis=1))
        for line in lines:
            line.set_xdata([at, at])
        return (
            f"On the {count} birds that you have seen: {accuracy(y[seen], predicted[seen]):.0%} "
            f"right.\nOn the {len(y) - count} that you have not: "
            f"{accuracy(y[~seen], predicted[~seen]):.0%} right."
        )

    return Lab(
        figure,
        [*birds, rings, on_seen, on_unseen, *lines],
        draw,
        alt="A threshold cuts through seen and unseen penguins, with its accuracy on each.",
        controls={
            "at": Slider("threshold (mm)", 34, 54, 40, step=0.1),
            "count": Slider("birds seen", 4, MOST_SEEN, 6),
            "catch": Slider("catch number", 1, 30, CATCH),
        },
        presets={
            "Six birds": {"count": 6, **best(6, CATCH)},
            "Seventy birds": {"count": MOST_SEEN, **best(MOST_SEEN, CATCH)},
            "Nearly all Adelie": {"count": MOST_SEEN, "at": 54},
        },
        buttons={"Best on seen birds": best},
    )
