"""Figures for lesson 06."""

import numpy as np
from matplotlib.patches import Rectangle

from mlnotes.arrays import Array, Vector
from mlnotes.plots.cats import draw_sheet, gallery, side_by_side
from mlnotes.plots.style import GRAY, SKY, TRAIN, Picture, panels, picture

__all__ = ["as_numbers", "cost_curve", "gallery", "side_by_side"]


def as_numbers(image: Array) -> Picture:
    """A picture, and the red, green and blue values of one small square of it."""
    top, left, side = 27, 29, 5
    figure, (whole, *channels) = panels(4, height=2.5)
    draw_sheet(whole, image, "What you see")
    whole.add_patch(Rectangle((left - 0.5, top - 0.5), side, side, fill=False, color=SKY, lw=2.5))
    patch = image[top : top + side, left : left + side]
    for k, (ax, name) in enumerate(zip(channels, ["Red", "Green", "Blue"])):
        draw_sheet(ax, patch * (np.arange(3) == k), f"{name}, in the square")
        for (row, column), value in np.ndenumerate(patch[..., k]):
            ink = "black" if k == 1 and value > 150 else "white"
            ax.text(column, row, value, ha="center", va="center", color=ink)
    alt = "A cat, and the red, green and blue values of 25 of its pixels as three tables."
    return picture(figure, alt, photo=True)


def cost_curve(costs: Vector) -> Picture:
    figure, axes = panels(2, height=2.9, sharey=True)
    for ax, shown, title in zip(axes, (costs, costs[:40]), ("The whole run", "The first 40 steps")):
        ax.plot(shown, color=TRAIN, linewidth=1.1, marker="." if len(shown) <= 40 else "")
        ax.axhline(np.log(2), color=GRAY, linestyle=":", linewidth=1, label="always saying 0.5")
        ax.set(xlabel="step", title=title)
    axes[0].set(ylabel="cost J", ylim=(0, None))
    axes[0].legend()
    return picture(figure, "The cost zigzags at first, and then falls smoothly toward zero.")
