"""Figures for lesson 02."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from mlnotes.arrays import Matrix, Vector
from mlnotes.plots.style import BLUE, GRAY, GREEN, ORANGE, PALE, RED, Picture, panels, picture

LIFT = [[np.nan, np.nan]]  # lifts the pen between two strokes


def cat() -> Matrix:
    """A winking cat's face as points, one to a row. A row of NaN ends a stroke."""
    angles = np.radians(np.linspace(160, 380, 24))
    chin = np.column_stack([0.95 * np.cos(angles), 0.8 * np.sin(angles) - 0.1])
    ears = [[0.85, 1], [0.35, 0.58], [0, 0.63], [-0.35, 0.58], [-0.85, 1], chin[0]]
    circle = np.linspace(0, 2 * np.pi, 13)
    strokes = [
        np.vstack([chin, ears]),
        [-0.38, 0.12] + 0.13 * np.column_stack([np.cos(circle), np.sin(circle)]),
        [[0.22, 0.08], [0.38, 0.18], [0.54, 0.08]],
        [[0, -0.3], [-0.1, -0.17], [0.1, -0.17], [0, -0.3]],
        [[-0.25, -0.42], [-0.12, -0.48], [0, -0.3], [0.12, -0.48], [0.25, -0.42]],
        *[[[s * 1.25, -0.12], [s * 0.45, -0.27], [s * 1.2, -0.5]] for s in (-1, 1)],
    ]
    return np.vstack([np.vstack([stroke, LIFT]) for stroke in strokes])[:-1]


def plane(ax: Axes, title: str, reach: float = 2.6) -> None:
    ax.axhline(0, color=PALE, linewidth=1, zorder=0)
    ax.axvline(0, color=PALE, linewidth=1, zorder=0)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", title=title)
    ax.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2], xlabel="across", ylabel="up")


def cats(matrices: Mapping[str, Matrix]) -> Picture:
    figure, axes = panels(len(matrices), height=3)
    for ax, (name, A) in zip(axes, matrices.items()):
        plane(ax, f"{name}\n{A.tolist()}", reach=2.2)
        ax.plot(*(cat() @ A).T, color=BLUE, linewidth=1.4)
        ax.label_outer()
    return picture(figure, f"A cat's face under four matrices: {', '.join(matrices)}.")


def product(A: Matrix, B: Matrix, i: int, j: int) -> Picture:
    """A times B, with the row and the column that make element (i, j) in color."""
    figure, ax = panels(height=1.7, width=7.5)
    C, left, tallest = A @ B, 0.0, max(len(A), len(B))
    for name, M, row, column, color, sign in [
        ("A", A, i, None, BLUE, "@"),
        ("B", B, None, j, ORANGE, "="),
        ("C", C, i, j, GREEN, ""),
    ]:
        top = (tallest - len(M)) / 2
        for (r, c), value in np.ndenumerate(M):
            shade = color if row in (r, None) and column in (c, None) else PALE
            corner = (left + c, top + r)
            ax.add_patch(Rectangle(corner, 0.92, 0.9, color=shade, alpha=0.4, linewidth=0))
            ax.text(left + c + 0.46, top + r + 0.48, f"{value:g}", ha="center", va="center")
        ax.text(left + M.shape[1] / 2, tallest + 0.5, f"{name}, shape {M.shape}", ha="center")
        left += M.shape[1] + 1
        ax.text(left - 0.54, tallest / 2, sign, ha="center", va="center", size=14)
    ax.set(xlim=(-0.2, left - 0.8), ylim=(tallest + 0.7, -0.1))
    ax.axis("off")
    return picture(figure, f"Row {i} of A and column {j} of B make element ({i}, {j}) of C.")


def neighbors(strangers: Matrix, matches: Matrix, right: Vector) -> Picture:
    figure, axes = panels(len(strangers), 2, height=1.9, width=8.4)
    for ax, pixels in zip(axes.flat, [*strangers, *matches]):
        ax.imshow(pixels.reshape(28, 28), cmap="gray_r", interpolation="nearest")
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
    for ax, ok in zip(axes[1], right):
        ax.set_xlabel("✓" if ok else "✗", color=GRAY if ok else RED, size=13)
    axes[0, 0].set_ylabel("new")
    axes[1, 0].set_ylabel("nearest")
    return picture(figure, "Handwritten digits, each above the known digit that is nearest to it.")
