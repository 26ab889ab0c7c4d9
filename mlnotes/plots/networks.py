"""Drawing networks: a small one with its numbers on it, and maps of what units respond to."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation
from PIL import Image

from mlnotes.arrays import Array, Matrix, Vector
from mlnotes.plots.style import BLUE, GRAY, INK, ORANGE, SIGNED

# Paler than the points that lie on top of them.
SHADES = SIGNED(np.linspace(0.2, 0.8, 256), bytes=True)
DARK_ORANGE = "#B87400"  # a point in plain orange would be lost on an orange map
BOX = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}


def number(value: float, form: str = ".2f") -> str:
    """A number with a true minus sign."""
    return f"{float(value):z{form}}".replace("-", "−")


def grid(low: float, high: float, side: int) -> Matrix:
    """Points that cover a square, in the order of a picture's pixels: (side², 2)."""
    ticks = low + (np.arange(side) + 0.5) * (high - low) / side
    return np.stack(np.meshgrid(ticks, ticks[::-1]), axis=-1).reshape(-1, 2)


def places(sizes: Sequence[int]) -> list[Matrix]:
    """Where each layer's units stand: in columns 1 apart, centered on a height of 0."""
    return [
        np.column_stack([np.full(size, column), (size - 1) / 2 - np.arange(size)])
        for column, size in enumerate(sizes)
    ]


def wires(columns: Sequence[Matrix]) -> Array:
    """The start and end of each connection, in the order of the weights: (connections, 2, 2)."""
    pairs = zip(columns, columns[1:])
    return np.array([(a, b) for left, right in pairs for b, a in product(right, left)])


def weights(layers: Sequence[Matrix]) -> Vector:
    """The number on each connection: all but the biases."""
    return np.concatenate([np.ravel(layer[:, 1:]) for layer in layers])


def color_wires(lines: LineCollection, values: Vector, typical: float) -> None:
    """Orange for a positive weight and blue for a negative one; thicker for a larger one."""
    lines.set_color([ORANGE if value > 0 else BLUE for value in values])
    lines.set_linewidth((0.15 + 2.6 * np.tanh(np.abs(np.nan_to_num(values)) / typical)).tolist())


def draw_points(ax: Axes, X: Matrix, y: Vector, size: float) -> list[Any]:
    """Two classes: blue circles for 0, and orange triangles for 1."""
    look: Any = {"markersize": size, "markeredgecolor": "white", "markeredgewidth": 0.5}
    return [
        ax.plot(*X[y == k].T, marker, color=color, **look)[0]
        for k, (marker, color) in enumerate([("o", BLUE), ("^", DARK_ORANGE)])
    ]


class Maps(Artist):
    """Square maps of values from 0 (blue) to 1 (orange). Many times faster than `imshow`."""

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.set_zorder(0)
        self.set_in_layout(False)
        ax.add_artist(self)
        self.maps: list[tuple[Vector, Any, float]] = []  # values on a `grid`, center, width

    def draw(self, renderer: Any) -> None:
        pen, to_pixels = renderer.new_gc(), self.get_transform().transform
        for values, (x, y), width in self.maps if self.get_visible() else []:
            (left, middle), (right, _) = to_pixels([(x - width / 2, y), (x + width / 2, y)])
            side = round(right - left)
            levels = (np.clip(np.nan_to_num(values, nan=0.5), 0, 1) * 255).astype(np.uint8)
            small = Image.fromarray(levels.reshape(round(len(levels) ** 0.5), -1)[::-1])
            large = small.resize((side, side), Image.Resampling.BILINEAR)
            colors = SHADES.take(np.asarray(large), axis=0)
            colors[[0, -1], :, :3] = colors[:, [0, -1], :3] = 119  # a gray frame
            renderer.draw_image(pen, round(left), round(middle - side / 2), colors)
        pen.restore()


class Diagram:
    """A small network, with room for a number on each wire and in, over and under each unit."""

    def __init__(self, ax: Axes, sizes: Sequence[int], size: float = 34) -> None:
        columns = places(sizes)
        ends, self.units = wires(columns), np.concatenate(columns)
        self.inputs = sizes[0]
        self.lines = LineCollection(list(ends), colors=GRAY, zorder=1)
        ax.add_collection(self.lines)
        look: Any = {"markersize": size, "markerfacecolor": "white", "color": INK, "zorder": 2}
        (self.circles,) = ax.plot(*self.units.T, "o", **look)

        def texts(spots: Matrix, lift: float, **more: Any) -> list[Any]:
            return [lifted(ax, spot, lift, **more) for spot in spots]

        # Wires cross halfway, unless they all lead to one output. A label stands short of that.
        along = np.where(ends[:, 1, :1] == len(sizes) - 1, 0.5, 0.3)
        self.on = texts(ends[:, 0] + along * (ends[:, 1] - ends[:, 0]), 0, va="center", bbox=BOX)
        self.inside = texts(self.units, 0, va="center", fontsize=10.5)
        self.over = texts(self.units, size / 2 + 3, va="bottom")
        self.under = texts(self.units, -size / 2 - 4, va="top", color=GRAY)
        reach = max(sizes) / 2
        ax.set(xlim=(-0.3, len(sizes) - 0.7), ylim=(-reach, reach))
        ax.set_axis_off()

    def weigh(self, layers: Sequence[Matrix], typical: float) -> None:
        """Show these weights on the wires, and the biases under their units."""
        color_wires(self.lines, weights(layers), typical)
        write(self.on, [number(weight, "g") for weight in weights(layers)])
        biases = np.concatenate([layer[:, 0] for layer in layers])
        write(self.under[self.inputs :], [f"bias {number(bias, 'g')}" for bias in biases])


def lifted(ax: Axes, spot: Vector, lift: float, **look: Any) -> Text:
    """An empty label, some points above a spot. It is quicker to draw than an annotation."""
    shift = ScaledTranslation(0, lift / 72, ax.figure.dpi_scale_trans)
    return ax.text(spot[0], spot[1], "", ha="center", transform=ax.transData + shift, **look)


def write(texts: Sequence[Any], words: Sequence[str]) -> None:
    for text, word in zip(texts, words):
        text.set_text(word)
