"""The capstone's lab: which features, and which SVM, judged by cross-validation."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from mlnotes import svm, vision
from mlnotes.arrays import Array, Matrix, Vector
from mlnotes.distances import squared_distances
from mlnotes.labs.controls import Slider, Toggle
from mlnotes.labs.engine import Lab
from mlnotes.labs.photo_buttons import download_button, photo_button
from mlnotes.plots.cats import draw_sheet, sheet
from mlnotes.plots.style import CLASSES, GRAY, MARKERS, panels
from mlnotes.validation import balanced_accuracy, held_out_predictions

__all__ = ["download_button", "photo_button", "workbench"]

REACH = 2.2  # scores are drawn up to here


def workbench(images: Array, y: Vector, parts: Mapping[str, Matrix], groups: list[Vector]) -> Lab:
    """Every picture's held-out score. Each of `parts` has a row for each picture."""
    m = len(y)
    rows = np.arange(m)[:, None]  # the SVM gets row numbers, and its kernel looks them up
    distances = {
        name: vision.WEIGHTS[name] ** 2 * squared_distances(X, X) for name, X in parts.items()
    }
    height = y + np.random.default_rng(0).uniform(-0.32, 0.32, m)

    figure, (left, right) = panels(2, height=3.1, width_ratios=[3, 2])
    left.axvline(0, color=GRAY, linewidth=1)
    left.set(xlim=(-REACH - 0.1, REACH + 0.1), ylim=(-0.5, 1.5), title="Every training picture")
    left.set_xlabel('score while held out (right of 0 means "cat")')
    left.set_yticks([0, 1], ["non-cats", "cats"])
    dots = [left.plot([], [], MARKERS[k], color=CLASSES[k], markersize=4)[0] for k in (0, 1)]
    wrong_ones = draw_sheet(right, sheet([], 4, 5), "Mistakes, worst first")

    @cache
    def held_out_scores(chosen: tuple[str, ...], C: float, sigma: float) -> Vector:
        K = np.exp(sum((distances[name] for name in chosen), np.zeros((m, m))) / (-2 * sigma**2))

        def kernel(A: Matrix, B: Matrix) -> Matrix:
            return K[A[:, 0].astype(int)][:, B[:, 0].astype(int)]

        def method(X: Matrix, y: Vector, X_new: Matrix) -> Vector:
            return svm.scores(svm.fit(X, y, C, kernel), X_new)

        return held_out_predictions(method, rows, y, groups)

    def draw(C: float, sigma: float, **switches: bool) -> str:
        chosen = tuple(name for name in parts if switches[name])
        scores = held_out_scores(chosen, C, sigma)
        wrong = np.flatnonzero((scores >= 0) != y)
        for k in (0, 1):
            dots[k].set_data(scores[y == k].clip(-REACH, REACH), height[y == k])
        wrong_ones.set_data(sheet(images[wrong[np.argsort(-np.abs(scores[wrong]))]], 4, 5))
        return (
            f"Balanced accuracy {balanced_accuracy(y, scores >= 0):.1%}. "
            f"Missed cats: {y[wrong].sum()} of {y.sum()}. False alarms: {np.sum(y[wrong] == 0)}."
            + ("" if chosen else "\nWith no features, all pictures look the same. Tick one.")
        )

    return Lab(
        figure,
        [*dots, wrong_ones],
        draw,
        alt="The held-out scores of cats and non-cats as dots, and the misjudged pictures.",
        controls={
            "sigma": Slider("width σ", 0.1, 10, 0.7, step=0.1, log=True),
            "C": Slider("C", 0.1, 100, 3, step=0.25, log=True),
            **{name: Toggle(name, True) for name in parts},
        },
        presets={
            "All three": {},
            "Colors alone": {"edges": False, "textures": False, "sigma": 0.35},
            "Color-blind": {"colors": False},
            "Too narrow": {"sigma": 0.15},
            "Too wide": {"sigma": 5},
        },
    )
