"""The lab in which a 2×2 matrix moves a drawing."""

from collections.abc import Callable

import numpy as np

from mlnotes.labs.controls import Slider
from mlnotes.labs.engine import Lab
from mlnotes.plots import lesson02 as plots
from mlnotes.plots.style import BLUE, GRAY, GREEN, ORANGE, panels

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])


def moving_points(inverse_2x2: Callable) -> Lab:
    """The drawing, what the matrix makes of it, and what the inverse can get back."""
    figure, (left, middle, right) = panels(3, height=3.2)
    cat = plots.cat()
    plots.plane(left, "P")
    plots.plane(middle, "P @ A")
    plots.plane(right, "Rounded, then undone")
    moving: list = []
    for ax in left, middle:
        moving = [
            ax.fill(*SQUARE.T, color=GRAY, alpha=0.2, linewidth=0)[0],
            ax.plot(*cat.T, color=BLUE, linewidth=1.5)[0],
            ax.plot([0, 1], [0, 0], color=ORANGE, markevery=[1], marker="o")[0],
            ax.plot([0, 0], [0, 1], color=GREEN, markevery=[1], marker="s")[0],
        ]
    left.legend(moving[2:], ["[1, 0] goes to [a, b]", "[0, 1] goes to [c, d]"], loc="lower left")
    square, face, first, second = moving
    (undone,) = right.plot([], [], color=BLUE, linewidth=1.5)
    lost = right.text(0, 0.2, "no inverse", ha="center", size=12)

    def draw(a: float, b: float, c: float, d: float) -> str:
        A = np.array([[a, b], [c, d]]).round(2) + 0.0
        determinant = round(np.linalg.det(A), 6) + 0.0
        square.set_xy(SQUARE @ A)
        face.set_data(*(cat @ A).T)
        first.set_data(*(SQUARE[[0, 1]] @ A).T)
        second.set_data(*(SQUARE[[0, 3]] @ A).T)
        undone.set_visible(determinant != 0)
        lost.set_visible(determinant == 0)
        if determinant:
            undone.set_data(*((cat @ A).round(2) @ np.asarray(inverse_2x2(A))).T)
        return f"A = {A.tolist()}, and ad − bc = {determinant:g}.\n{_meaning(determinant)}"

    def matrix(*numbers: float) -> dict[str, float]:
        return dict(zip("abcd", numbers))

    return Lab(
        figure,
        [*moving, undone, lost],
        draw,
        alt="A cat's face, the face moved by a matrix, and the face moved back by the inverse.",
        controls={
            name: Slider(name, -2, 2, value, step=0.05)
            for name, value in matrix(1, 0.5, 1, 2).items()
        },
        presets={
            "Identity": matrix(1, 0, 0, 1),
            "Turn": matrix(0.8, 0.6, -0.6, 0.8),
            "Mirror": matrix(-1, 0, 0, 1),
            "Nearly flat": matrix(1, 0.95, 0.85, 0.85),
            "Singular": matrix(1, 0.5, 1, 0.5),
        },
        play="d",
    )


def _meaning(determinant: float) -> str:
    if determinant == 0:
        return "Singular: the cat has no area left, and no matrix can bring it back."
    said = f"Every area is multiplied by {abs(determinant):g}"
    return said + (", and the cat is mirrored." if determinant < 0 else ".")
