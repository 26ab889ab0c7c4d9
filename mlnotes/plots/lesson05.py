"""Figures for lesson 05. X holds the bias column, then standardized radius and texture."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.ticker import Formatter

from mlnotes import logistic
from mlnotes.arrays import Matrix, Vector
from mlnotes.plots import style
from mlnotes.plots.style import BLUE, GRAY, GREEN, INK, MODEL, ORANGE, Picture, panels, picture

RADII, TEXTURES = (-2.5, 4.3), (-2.6, 5.0)
NAMES = ("benign (0)", "malignant (1)")
RADIUS_LABEL = "radius (standard deviations from the mean)"


def draw_tumors(ax: Axes, X: Matrix, y: Vector) -> list[Line2D]:
    look: dict[str, Any] = {"markersize": 5, "markeredgecolor": "white", "markeredgewidth": 0.4}
    dots = [
        ax.plot(*X[y == k, 1:].T, style.MARKERS[k], color=style.CLASSES[k], label=name, **look)[0]
        for k, name in enumerate(NAMES)
    ]
    dots[1].set(markeredgecolor=style.INK, markeredgewidth=0.3)  # or they fade into their shading
    ax.set(xlim=RADII, ylim=TEXTURES, xlabel=RADIUS_LABEL, ylabel="texture (standard deviations)")
    return dots


def probabilities(theta: Vector) -> Matrix:
    """The probability of malignancy on a grid that fills the axes."""
    radius, texture = np.linspace(*RADII, 90), np.linspace(*TEXTURES, 70)
    return logistic.sigmoid(theta[0] + theta[1] * radius + theta[2] * texture[:, None])


def draw_shading(ax: Axes, theta: Vector) -> AxesImage:
    return ax.imshow(
        probabilities(theta),
        style.SIGNED,
        vmin=-1,  # the colors stay pale, so that the dots stand out
        vmax=2,
        extent=(*RADII, *TEXTURES),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )


def tumors(X: Matrix, y: Vector, new: Vector) -> Picture:
    figure, ax = panels()
    draw_tumors(ax, X, y)
    ax.plot(*new[1:], "*", color=INK, markeredgecolor="white", markersize=16, label="new sample")
    ax.legend(loc="upper right")
    return picture(figure, "Malignant tumors lie mostly to the right. A new one lies in between.")


def straight_line(X: Matrix, y: Vector) -> Picture:
    figure, ax = panels(height=2.7)
    for k in (0, 1):
        ax.plot(X[y == k, 1], y[y == k], style.MARKERS[k], color=style.CLASSES[k], alpha=0.25)
    bias, slope = np.linalg.lstsq(X[:, :2], y)[0]
    ax.plot(RADII, bias + slope * np.array(RADII), color=MODEL, label="best straight line")
    for band in [(1, 2), (-1, 0)]:
        ax.axhspan(*band, color=style.PALE, alpha=0.5, linewidth=0)
    ax.text(-2.3, 1.35, "above 1: impossible", color=GRAY)
    ax.text(4.1, -0.45, "below 0: impossible", color=GRAY, ha="right")
    ax.set(xlim=RADII, ylim=(-0.7, 1.8), xlabel=RADIUS_LABEL, ylabel="label, and prediction")
    ax.legend(loc=(0.64, 0.42))
    return picture(figure, "A straight line through labels of 0 and 1 runs out of that range.")


def squashing() -> Picture:
    figure, (left, right) = panels(2, height=2.7)
    z = np.linspace(-6, 6, 200)
    left.plot(z, np.exp(z), color=BLUE, label="exp(z)")
    left.plot(z, np.exp(-z), "--", color=GREEN, label="exp(−z)")
    left.set(xlim=(-3, 3), ylim=(0, 10), xlabel="z", ylabel="value", title="The exponential")
    left.legend(loc="upper center")
    right.plot(z, logistic.sigmoid(z), color=MODEL)
    for at in (-2, 0, 2):
        h = float(logistic.sigmoid(np.array(at)))
        right.plot(at, h, "o", color=MODEL)
        text = Formatter.fix_minus(f"g({at}) = {h:.2f}")
        right.annotate(text, (at, h), (9, -7), textcoords="offset points")
    right.hlines([0, 1], -6, 6, color=GRAY, linestyles=":", linewidth=1)
    right.set(xlim=(-6, 6), xlabel="score z", ylabel="probability g(z)", title="The sigmoid")
    return picture(figure, "The exponential is always positive. The sigmoid rises from 0 to 1.")


def boundary(theta: Vector, X: Matrix, y: Vector, line: Callable) -> Picture:
    """The probabilities as shading, and the boundary that `line(theta, x1)` gives."""
    figure, ax = panels(width=6.4, height=3.4)
    bar = figure.colorbar(draw_shading(ax, theta), label="probability of malignant")
    bar.ax.set_ylim(0, 1)
    draw_tumors(ax, X, y)
    ax.plot(RADII, line(theta, np.array(RADII)), color=INK, label="boundary")
    ax.legend(loc="upper right")
    return picture(figure, "A straight boundary, with the probability rising smoothly across it.")


def losses() -> Picture:
    figure, (left, right) = panels(2, height=2.9)
    h, z = np.linspace(0.002, 0.998, 300), np.linspace(-7, 5, 200)
    left.plot(h, -np.log(h), color=ORANGE, label="label 1: −log(h)")
    left.plot(h, -np.log(1 - h), "--", color=BLUE, label="label 0: −log(1 − h)")
    left.set(xlim=(0, 1), ylim=(0, 5), xlabel="probability h", ylabel="loss", title="The log loss")
    left.legend(loc="upper center")
    right.plot(z, logistic.softplus(-z), color=ORANGE, label="log loss")
    right.plot(z, (logistic.sigmoid(z) - 1) ** 2 / 2, "-.", color=GREEN, label="squared error")
    right.text(-6.8, 0.7, "flat: no slope to follow", color=GREEN)
    right.set(xlim=(-7, 5), ylim=(0, 5), xlabel="score z", ylabel="loss")
    right.set_title("Two losses for a malignant tumor")
    right.legend()
    return picture(figure, "Log loss keeps rising for confident mistakes; squared error goes flat.")


def race(costs: Mapping[str, Sequence[float]]) -> Picture:
    """The best cost so far, against how many times each method has measured the gradient."""
    figure, ax = panels(width=6.4)
    lowest = min(min(history) for history in costs.values())
    looks = zip((MODEL, GREEN, BLUE, style.PURPLE), ("-", "--", "-.", ":"))
    for (name, history), (color, dashes) in zip(costs.items(), looks):
        gaps = np.minimum.accumulate(history) - lowest
        ax.loglog(np.arange(1, len(gaps) + 1), gaps, dashes, color=color, label=name)
    ax.set(ylim=(1e-6, 1), xlabel="gradients measured", ylabel="cost above the lowest")
    ax.legend(loc="lower left")
    return picture(figure, "SciPy's three methods reach the bottom long before gradient descent.")
