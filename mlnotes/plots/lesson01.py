"""Figures for lesson 01. X holds the penguins' four measurements, or just the bill's two."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Arc, Ellipse, Polygon, Rectangle

from mlnotes.arrays import Matrix, Vector
from mlnotes.data import SPECIES
from mlnotes.plots.style import (
    CLASSES,
    GRAY,
    INK,
    MARKERS,
    MODEL,
    ORANGE,
    RED,
    Picture,
    panels,
    picture,
)

LENGTHS, DEPTHS = (31, 61), (12.5, 22.5)
LENGTH_LABEL = "bill length (mm)"


def _portrait(ax: Axes, x: float, species: int) -> None:
    """A penguin that faces right, with its species' field marks and bill."""
    size = (1, 1.03, 1.16)[species]

    def at(across: float, up: float) -> tuple[float, float]:
        return x + size * across, size * up

    def oval(across: float, up: float, w: float, h: float, color: str, angle: float = 0) -> None:
        ax.add_patch(Ellipse(at(across, up), size * w, size * h, angle=angle, color=color))

    ax.add_patch(Ellipse((x, 1.35), 2.3, 3.3, color=CLASSES[species], alpha=0.22, linewidth=0))
    ax.add_patch(Polygon([at(-0.3, 0.5), at(-0.75, 0.08), at(-0.1, 0.15)], color=INK))
    oval(0, 0.95, 1.1, 1.8, INK)
    oval(0.17, 0.88, 0.72, 1.5, "white")
    oval(0.08, 1.92, 0.72, 0.72, INK)
    oval(-0.24, 1.0, 0.28, 1.0, INK, angle=-8)
    for foot in -0.05, 0.3:
        oval(foot, 0.06, 0.36, 0.12, ORANGE)
    if species == 1:
        oval(0.15, 1.8, 0.55, 0.5, "white")
        ax.add_patch(Arc(at(0.25, 2.0), 0.72, 0.62, theta1=180, theta2=300, color=INK))
    if species == 2:
        oval(0.1, 2.12, 0.28, 0.15, "white", angle=-40)
    oval(0.22, 1.98, 0.12, 0.12, "white")
    oval(0.23, 1.98, 0.05, 0.05, INK)
    length, depth = [(0.24, 0.08), (0.42, 0.08), (0.38, 0.05)][species]
    bill = [at(0.42, 1.92 + depth), at(0.42 + length, 1.9), at(0.42, 1.92 - depth)]
    ax.add_patch(Polygon(bill, color=RED if species == 2 else INK))
    ax.text(x, -0.7, SPECIES[species], ha="center", weight="bold", size=11)
    ax.plot(x, -1.0, MARKERS[species], color=CLASSES[species], markersize=8)


def _birds(ax: Axes, X: Matrix, y: Vector) -> None:
    for label, name in enumerate(SPECIES):
        look: dict = {"color": CLASSES[label], "marker": MARKERS[label], "linewidths": 0}
        ax.scatter(X[y == label, 0], X[y == label, 1], s=20, alpha=0.8, label=name, **look)
    ax.set(xlim=LENGTHS, ylim=DEPTHS, xlabel=LENGTH_LABEL, ylabel="bill depth (mm)")


def _stranger(ax: Axes, bird: Vector) -> None:
    ax.plot(*bird[:2], "o", color=INK, markeredgecolor="white", markersize=16)
    ax.text(bird[0], bird[1], "?", color="white", weight="bold", ha="center", va="center_baseline")


def colony(X: Matrix, y: Vector, stranger: Vector) -> Picture:
    figure, (left, right) = panels(2, height=3.3)
    for species in range(3):
        _portrait(left, 2.4 * species, species)
    left.set(xlim=(-1.2, 6), ylim=(-1.3, 3.1), aspect="equal")
    left.axis("off")
    _birds(right, X, y)
    _stranger(right, stranger)
    alt = "Three kinds of penguin. Their bills form three clouds, with an unknown bird among them."
    return picture(figure, alt)


def threshold(x: Vector, y: Vector, predicted: Vector, at: float) -> Picture:
    figure, ax = panels(height=2.3, width=7.5)
    heights = y + np.random.default_rng(0).uniform(-0.3, 0.3, len(y))
    for k in 0, 1:
        ax.plot(x[y == k], heights[y == k], MARKERS[k], color=CLASSES[k], markersize=4.5, alpha=0.8)
    wrong = predicted != y
    ax.plot(x[wrong], heights[wrong], "o", color=INK, fillstyle="none", markersize=9)
    ax.axvline(at, color=MODEL)
    ax.set(xlim=LENGTHS, xlabel=LENGTH_LABEL, yticks=[0, 1], yticklabels=SPECIES[:2])
    ax.set_title(f"Right of {at:g} mm, the rule says Chinstrap. Its mistakes are circled.")
    return picture(figure, "Adelie and Chinstrap bill lengths, with a threshold between them.")


def kinds(X: Matrix, y: Vector) -> Picture:
    figure, (left, middle, right) = panels(3, height=2.8)
    _birds(left, X, y)
    left.set_title("Classification: which kind?")
    flipper, mass = X[:, 2], X[:, 3] / 1000
    middle.scatter(flipper, mass, s=12, color=GRAY, alpha=0.6, linewidths=0)
    ends = np.array([flipper.min(), flipper.max()])
    middle.plot(ends, np.polyval(np.polyfit(flipper, mass, 1), ends), color=MODEL)
    middle.set(xlabel="flipper length (mm)", ylabel="mass (kg)", title="Regression: how much?")
    right.scatter(*X[:, :2].T, s=12, color=GRAY, alpha=0.6, linewidths=0)
    right.set(xlim=LENGTHS, ylim=DEPTHS, xlabel=LENGTH_LABEL, ylabel="bill depth (mm)")
    right.set_title("Unsupervised: any groups?")
    return picture(figure, "The penguins with labels, with a fitted line, and with no labels.")


def territories(
    X: Matrix, y: Vector, means: Matrix, nearest_mean: Callable, stranger: Vector
) -> Picture:
    figure, ax = panels(height=3.5, width=8.4)
    across, up = np.meshgrid(np.linspace(*LENGTHS, 180), np.linspace(*DEPTHS, 60))
    labels = np.asarray(nearest_mean(means, np.column_stack([across.ravel(), up.ravel()])))
    for label, color in enumerate(CLASSES[:3]):  # one by one, or class 1 shows between 0 and 2
        claimed = labels.reshape(up.shape) == label
        ax.contourf(across, up, claimed, [0.5, 1.5], colors=[color], alpha=0.15)
    _birds(ax, X, y)
    ax.scatter(*means.T, s=330, marker="*", c=CLASSES[:3], edgecolors=INK)
    _stranger(ax, stranger)
    ax.set(aspect="equal", title="Each class mean (★) claims all that is nearest to it")
    ax.legend(loc="lower right")
    return picture(figure, "Straight borders divide the plane among the three species' means.")


def axes_of_a_table(rows: Matrix) -> Picture:
    """The means of a small table along each of its axes."""
    figure, ax = panels(height=2.1)
    m, n = rows.shape

    def box(column: float, row: float, value: float, color: str) -> None:
        ax.add_patch(Rectangle((column, row), 0.94, 0.88, color=color, alpha=0.22, linewidth=0))
        ax.text(column + 0.47, row + 0.46, f"{value:.1f}", ha="center", va="center")

    for (i, j), value in np.ndenumerate(rows):
        box(j, i, value, GRAY)
    for j, value in enumerate(rows.mean(axis=0)):
        box(j, m + 0.9, value, CLASSES[0])
        ax.text(j + 0.47, m + 0.45, "↓", ha="center", va="center", size=13)
    for i, value in enumerate(rows.mean(axis=1)):
        box(n + 0.5, i, value, ORANGE)
        ax.text(n + 0.22, i + 0.46, "→", ha="center", va="center", size=13)
    ax.text(n + 0.1, m + 1.35, "mean(axis=0): one for each column", va="center")
    ax.text(n + 1.6, m / 2, "mean(axis=1):\none for each row", va="center")
    ax.set(xlim=(0, n + 3.5), ylim=(m + 1.9, -0.1))
    ax.axis("off")
    return picture(figure, "Axis 0 averages down the columns, and axis 1 along the rows.")
