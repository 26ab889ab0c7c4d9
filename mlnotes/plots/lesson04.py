"""Figures for lesson 04. Prices are in $1,000."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import Formatter

from mlnotes.arrays import Matrix, Vector
from mlnotes.data.tables import Table
from mlnotes.plots.style import (
    BLUE,
    CLASSES,
    GRAY,
    GREEN,
    INK,
    MODEL,
    ORANGE,
    Picture,
    panels,
    picture,
)

PRICE = "price ($1,000)"


def clues(houses: Table, rows: int) -> Picture:
    labels = {
        "living_area": "living area (sq ft)",
        "year_built": "year built",
        "garage_area": "garage (sq ft)",
        "bedrooms": "bedrooms",
    }
    figure, axes = panels(4, height=2.6, sharey=True)
    for ax, (name, label) in zip(axes, labels.items()):
        x = houses.column(name)[:rows]
        ax.scatter(x, houses.y[:rows], s=6, color=BLUE, alpha=0.25, linewidths=0)
        ax.set_xlabel(label)
        ax.locator_params(axis="x", nbins=4, integer=True, steps=[1, 2, 5, 10])
    axes[0].set(ylabel=PRICE, ylim=(0, None))
    return picture(figure, "Price against living area, year built, garage size and bedrooms.")


def ranges(before: Matrix, after: Matrix, names: Sequence[str]) -> Picture:
    figure, axes = panels(2, height=3.4, sharey=True)
    for ax, X in zip(axes, (before, after)):
        ax.hlines(names, *np.percentile(X, [5, 95], axis=0), color=BLUE, linewidth=5, alpha=0.6)
        ax.plot(X.mean(axis=0), names, "o", color=INK, markersize=3.5)
    axes[0].set(title="As measured", xlabel="square feet, years or counts")
    axes[1].set(title="Standardized", xlabel="standard deviations from the mean")
    axes[0].locator_params(axis="x", nbins=4)
    axes[0].invert_yaxis()
    return picture(figure, "The raw features' ranges differ hugely. Standardized, they are alike.")


def race(costs: Mapping[float, Sequence[float]]) -> Picture:
    figure, ax = panels(width=7)
    for (rate, curve), color in zip(costs.items(), [*CLASSES[:5], INK, MODEL]):
        ax.plot(np.minimum(curve, 1e6), color=color, label=f"α = {rate:g}")
    ax.set(xlabel="step", ylabel="cost J (log scale)", yscale="log", ylim=(500, 6e4))
    figure.legend(loc="outside right upper")
    return picture(figure, "Larger rates bring the cost down faster, until the largest shoots up.")


def weights(theta: Vector, names: Sequence[str]) -> Picture:
    figure, ax = panels(width=6.6)
    order = np.argsort(theta[1:])
    values = theta[1:][order]
    bars = ax.barh(np.array(names)[order], values, color=np.where(values > 0, ORANGE, BLUE))
    ax.bar_label(bars, fmt=lambda value: Formatter.fix_minus(f"{value:+.0f}"), padding=3)
    ax.axvline(0, color=GRAY, linewidth=0.8)
    ax.margins(x=0.1)
    ax.set_xlabel("weight ($1,000 for each standard deviation)")
    return picture(figure, "The weights: areas and years count for most; bedrooms count against.")


def curves(year: Vector, y: Vector, grid: Vector, fitted: Mapping[int, Vector]) -> Picture:
    figure, ax = panels(width=6.6)
    ax.scatter(year, y, s=7, color=BLUE, alpha=0.25, linewidths=0)
    for (degree, prices), color, dashes in zip(
        fitted.items(), (INK, MODEL, GREEN), ("--", "-", ":")
    ):
        ax.plot(grid, prices, dashes, color=color, linewidth=2.2, label=f"degree {degree}")
    ax.set(xlabel="year built", ylabel=PRICE, ylim=(0, 500))
    ax.legend(loc="upper left")
    return picture(figure, "A line misses the bend in price against year built. Curves follow it.")
