"""Figures for lesson 03. x is living area in 1,000 sq ft, and y is price in $1,000."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import Formatter

from mlnotes import linear
from mlnotes.arrays import Array, Matrix, Vector
from mlnotes.features import with_bias
from mlnotes.plots import style
from mlnotes.plots.style import BLUE, GRAY, GREEN, INK, MODEL, Picture, panels, picture

AREAS = np.array([0.0, 4.0])
BIAS, SLOPE = (-200, 300), (-80, 260)  # the part of the landscape on show
BIAS_LABEL, SLOPE_LABEL = "θ₀, bias ($1,000)", "θ₁, slope ($ per sq ft)"
AREA_LABEL, PRICE_LABEL = "living area (1,000 sq ft)", "price ($1,000)"
LINES = (GREEN, MODEL, style.PURPLE)  # Ben's line, the second, keeps its color in `errors`


def draw_houses(ax: Axes, x: Vector, y: Vector) -> None:
    ax.scatter(x, y, s=7, color=BLUE, alpha=0.3, linewidths=0)
    ax.set(xlim=AREAS, ylim=(0, 650), xlabel=AREA_LABEL, ylabel=PRICE_LABEL)


def landscape(X: Matrix, y: Vector) -> tuple[Array, Array, Array]:
    """A grid of biases and slopes, and the cost at each."""
    bias, slope = np.meshgrid(np.linspace(*BIAS, 120), np.linspace(*SLOPE, 120))
    weights = np.stack([bias, slope, -np.ones_like(bias)], axis=-1)
    columns = np.column_stack([X, y])
    return bias, slope, np.sum(weights @ (columns.T @ columns) * weights, axis=-1) / (2 * len(y))


def draw_contours(ax: Axes, X: Matrix, y: Vector) -> None:
    bias, slope, costs = landscape(X, y)
    levels = costs.min() * np.array([0.9, 1.08, 1.4, 2.2, 4, 8, 16, 32, 64, 128])
    shades = style.AMOUNT(np.linspace(0.5, 0, len(levels) - 1))
    ax.contourf(bias, slope, costs, levels, colors=shades)
    ax.contour(bias, slope, costs, levels[1:], colors=GRAY, linewidths=0.4)
    ax.plot(*np.linalg.lstsq(X, y)[0], "*", color=INK, markersize=9)
    ax.set(xlim=BIAS, ylim=SLOPE, xlabel=BIAS_LABEL, ylabel=SLOPE_LABEL)


def houses(x: Vector, y: Vector, lines: Mapping[str, Vector]) -> Picture:
    figure, ax = panels()
    draw_houses(ax, x, y)
    for (name, theta), color, dashes in zip(lines.items(), LINES, ("--", "-", "-.")):
        ax.plot(AREAS, with_bias(AREAS) @ theta, dashes, color=color, label=name)
    ax.legend(loc="upper left")
    return picture(figure, f"House prices rise with living area. Lines: {', '.join(lines)}.")


def errors(theta: Vector, X: Matrix, y: Vector) -> Picture:
    figure, ax = panels(height=3.4)
    x, predicted = X[:, 1], X @ theta
    ax.plot(AREAS, with_bias(AREAS) @ theta, color=MODEL, label="prediction")
    ax.vlines(x, y, predicted, color=INK, label="error")
    ax.plot(x, y, "o", color=BLUE, markersize=4.5, label="true price")
    for area, price, guess in zip(x, y, predicted):
        offset = (-10, 7 if price > guess else -15)
        error = Formatter.fix_minus(f"{guess - price:+.0f}")
        ax.annotate(error, (area, price), offset, textcoords="offset points")
    ax.set(xlim=(0.7, 3.3), ylim=(120, 385), xlabel=AREA_LABEL, ylabel=PRICE_LABEL)
    ax.legend()
    return picture(figure, "Three houses, each joined to the line by its vertical error.")


def bowl(X: Matrix, y: Vector, lines: Mapping[str, Vector]) -> Picture:
    figure, (left, right) = panels(2, height=3.7)
    left.remove()
    left = figure.add_subplot(1, 2, 1, projection="3d")
    bias, slope, costs = landscape(X, y)
    shown = [grid[::5, ::5] for grid in (bias, slope, costs / 1000)]
    left.plot_surface(
        *shown, color=style.SKY, edgecolor=BLUE, linewidth=0.2, alpha=0.6, shade=False
    )
    left.set(xlabel="θ₀", ylabel="θ₁", zlabel="cost J (thousands)", title="From the side")
    left.locator_params(nbins=4)
    left.view_init(22, -32)
    left.set_box_aspect(None, zoom=0.88)
    draw_contours(right, X, y)
    for (name, theta), color in zip(lines.items(), LINES):
        right.plot(*theta, "o", color=color, markeredgecolor="white", markersize=8)
        right.annotate(name, tuple(theta), (6, 5), textcoords="offset points")
    right.set_title("From above (★ is the lowest point)")
    return picture(figure, "The cost as a long, narrow bowl, and as rings around its lowest point.")


def tangents(X: Matrix, y: Vector) -> Picture:
    """The slice of the cost where the bias is 0, with its slope at three points."""

    def cost(value: float) -> float:
        return linear.cost(np.array([0, value]), X, y)

    figure, ax = panels(height=3)
    grid = np.linspace(20, 210, 60)
    ax.plot(grid, [cost(value) for value in grid], color=BLUE)
    for value in (55, np.linalg.lstsq(X[:, 1:], y)[0][0], 180):
        slope, reach = cost(value + 0.5) - cost(value - 0.5), np.array([-22, 22])
        ax.plot(value + reach, cost(value) + slope * reach, color=MODEL)
        ax.plot(value, cost(value), "o", color=MODEL)
        side = -np.sign(round(slope))
        place = {"textcoords": "offset points", "ha": {1: "left", 0: "center", -1: "right"}[side]}
        text = Formatter.fix_minus(f"slope {round(slope)}")
        ax.annotate(text, (value, cost(value)), (8 * side, 8), **place)
    ax.set(xlabel="θ₁ ($ per sq ft), with θ₀ held at 0", ylabel="cost J", ylim=(0, None))
    return picture(figure, "A U-shaped cost, whose slope is negative, zero, and then positive.")


def descent(path: Matrix, X: Matrix, y: Vector) -> Picture:
    figure, (left, right) = panels(2)
    draw_contours(left, X, y)
    left.plot(*path.T, ".-", color=MODEL, linewidth=1, markersize=4)
    left.annotate("start", tuple(path[0]), (6, -10), textcoords="offset points")
    right.plot([linear.cost(theta, X, y) for theta in path], color=MODEL)
    right.set(xlabel="step", ylabel="cost J", ylim=(0, None))
    return picture(figure, "The path drops into the valley, then creeps along it to the bottom.")
