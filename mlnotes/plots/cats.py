"""Showing many small pictures at once, for both cat lessons."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from mlnotes.arrays import Array
from mlnotes.plots.style import WIDTH, Picture, panels, picture

GAP = 3  # pixels between pictures
STRIP = 11  # pictures in a row of a gallery


def sheet(images: Array | Sequence[Array], rows: int, columns: int) -> Array:
    """The first rows × columns pictures as one image, white where they run out."""
    side = 64 + GAP
    whole = np.full((rows * side - GAP, columns * side - GAP, 3), 255, np.uint8)
    for i, image in enumerate(images[: rows * columns]):
        top, left = side * (i // columns), side * (i % columns)
        whole[top : top + 64, left : left + 64] = image
    return whole


def draw_sheet(ax: Axes, image: Array, title: str) -> AxesImage:
    ax.set_axis_off()
    ax.set_title(title, loc="left")
    return ax.imshow(image, interpolation="nearest")


def gallery(groups: Mapping[str, Array]) -> Picture:
    """A titled strip of pictures for each group."""
    height = len(groups) * (WIDTH / STRIP + 0.35)
    figure, axes = panels(1, len(groups), height=height, width=WIDTH, squeeze=False)
    for ax, (title, images) in zip(axes.flat, groups.items()):
        draw_sheet(ax, sheet(images, 1, STRIP), title).set_interpolation("bilinear")
    return picture(figure, f"Rows of small pictures: {'; '.join(groups)}.", photo=True)


def side_by_side(images: Mapping[str, Array]) -> Picture:
    """A few pictures, enlarged, each under its title."""
    figure, axes = panels(len(images), height=2.7, width=min(WIDTH, 2.6 * len(images)))
    for ax, (title, image) in zip(axes, images.items()):
        draw_sheet(ax, image, title)
    return picture(figure, f"Pictures side by side: {'; '.join(images)}.", photo=True)
