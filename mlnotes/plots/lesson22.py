"""Figures for lesson 22."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.ticker import PercentFormatter

from mlnotes import vision
from mlnotes.arrays import Array, Matrix, Vector
from mlnotes.plots.cats import draw_sheet, gallery, side_by_side
from mlnotes.plots.style import GRAY, INK, PALE, TRAIN, VALIDATION, Picture, panels, picture

__all__ = ["colors", "edge_cells", "gallery", "learning_curve", "scoreboard", "side_by_side"]


def learning_curve(sizes: Sequence[int], scores: Matrix) -> Picture:
    """`scores` has a row for each size: training, then validation."""
    figure, ax = panels(height=2.9)
    ax.plot(sizes, scores[:, 0], "o-", color=TRAIN, label="training")
    ax.plot(sizes, scores[:, 1], "^-", color=VALIDATION, label="validation")
    ax.axhline(0.5, color=GRAY, linestyle=":", linewidth=1, label="guessing")
    ax.set(xlabel="training pictures", ylabel="balanced accuracy", ylim=(0.4, 1.03))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return picture(figure, "Training accuracy stays near 100%, and validation far below it.")


def colors(images: Array, color_histogram: Callable) -> Picture:
    """Each picture beside its histogram of 64 colors, with each bar in its own color."""
    shades = (np.indices((4, 4, 4)).reshape(3, -1).T + 0.5) / 4
    figure, axes = panels(2, len(images), height=1.4 * len(images), width_ratios=[1, 6])
    for (left, right), image in zip(axes, images):
        draw_sheet(left, image, "")
        right.bar(range(64), color_histogram(image, 4), color=shades, edgecolor=GRAY, linewidth=0.4)
        right.set(ylabel="share of pixels", xlim=(-1, 64))
    for right in axes[1:, 1]:
        right.sharey(axes[0, 1])
    axes[0, 1].autoscale(axis="y")
    axes[-1, 1].set_xlabel("color bin, with 4 levels for each channel")
    return picture(figure, "Pictures, each beside a bar chart of its colors.", photo=True)


def edge_cells(image: Array, edges: Callable, edge_shares: Callable) -> Picture:
    """A picture, its edges, and each cell's histogram as a star of strokes along the edges."""
    figure, (left, middle, right) = panels(3, height=2.8, width=7.8)
    draw_sheet(left, image, "The picture")
    draw_sheet(middle, edges(vision.brightness(image))[0], "Edge strength").set_cmap("gray")
    draw_sheet(right, image // 4 + 190, "Edge histograms")
    shares = np.reshape(edge_shares(image), (-1, vision.DIRECTIONS))
    turns = np.pi * np.arange(vision.DIRECTIONS) / vision.DIRECTIONS
    along = np.column_stack([-np.sin(turns), np.cos(turns)])  # an edge runs across its slope
    centers = (np.indices((4, 4))[::-1].reshape(2, -1, 1).transpose(1, 2, 0) + 0.5) * vision.CELL
    reach = vision.CELL / 2 * shares[..., None] / shares.max() * along
    strokes = np.stack([centers - reach, centers + reach], axis=2).reshape(-1, 2, 2) - 0.5
    right.add_collection(LineCollection(list(strokes), color=INK, linewidth=1.3))
    for line in np.arange(1, 4) * vision.CELL - 0.5:
        right.axhline(line, color="white", linewidth=1)
        right.axvline(line, color="white", linewidth=1)
    alt = "A cat, its edges, and a 4 by 4 grid of stars that show each cell's edge directions."
    return picture(figure, alt, photo=True)


def scoreboard(board: Mapping[str, Vector]) -> Picture:
    """Each idea's mean score as a bar, and each shuffle's as a dot."""
    figure, ax = panels(height=0.8 + 0.29 * len(board), width=7.5)
    for row, scores in enumerate(board.values()):
        ax.barh(row, np.mean(scores) - 0.5, left=0.5, color=VALIDATION, height=0.65)
        ax.plot(scores, np.full(len(scores), row), ".", color=INK, markersize=4)
        ax.text(1.01, row, f"{np.mean(scores):.0%}", va="center")
    ax.axvline(0.5, color=GRAY, linewidth=1)
    ax.set_yticks(range(len(board)), list(board))
    ax.set(xlabel="balanced accuracy in cross-validation (50% is guessing)", xlim=(0.45, 1))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.grid(axis="x", color=PALE)
    ax.set_axisbelow(True)
    ax.invert_yaxis()
    return picture(figure, "A bar for each idea: those on pixels are far behind the histograms.")
