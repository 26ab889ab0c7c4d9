"""Describing a picture by its colors, edges and textures. Pictures are (height, width, 3) uint8."""

import numpy as np

from mlnotes.arrays import Array, Matrix, Vector

CELL, DIRECTIONS, LEVELS = 16, 8, 8
# These make two pictures differ by about as much in each part of their description.
WEIGHTS = {"colors": 0.5, "edges": 1.0, "textures": 2.0}


def color_histogram(image: Array, levels: int) -> Vector:
    """The share of the pixels in each of levels**3 color bins."""
    red, green, blue = (image.reshape(-1, 3).astype(int) * levels // 256).T
    bins = (red * levels + green) * levels + blue
    return np.bincount(bins, minlength=levels**3) / len(bins)


def edges(gray: Matrix) -> tuple[Matrix, Matrix]:
    """For each inner pixel: how sharply the brightness changes, and in which direction."""
    dx = gray[1:-1, 2:] - gray[1:-1, :-2]  # right minus left
    dy = gray[2:, 1:-1] - gray[:-2, 1:-1]  # below minus above
    return np.sqrt(dx**2 + dy**2), np.degrees(np.arctan2(dy, dx)) % 180


def edge_histogram(strength: Matrix, angle: Matrix, bins: int) -> Vector:
    """The total strength of the edges nearest to each of `bins` directions."""
    nearest = np.round(angle / (180 / bins)).astype(int) % bins
    return np.bincount(nearest.ravel(), weights=strength.ravel(), minlength=bins)


def with_flips(images: Array, y: Vector) -> tuple[Array, Vector]:
    """The pictures followed by their mirror images, and a label for each."""
    return np.concatenate([images, images[:, :, ::-1]]), np.concatenate([y, y])


def cells(values: Matrix) -> Array:
    """The squares of CELL × CELL pixels, in reading order."""
    down, across = values.shape[0] // CELL, values.shape[1] // CELL
    return values.reshape(down, CELL, across, CELL).swapaxes(1, 2).reshape(-1, CELL, CELL)


def brightness(image: Array) -> Matrix:
    """The picture in gray, with its border repeated, so that every pixel has neighbors."""
    return np.pad(image.mean(axis=2), 1, mode="edge")


def edge_shares(image: Array) -> Vector:
    """Each cell's `edge_histogram`, as shares of all the edges in the picture."""
    strength, angle = edges(brightness(image))
    totals = [edge_histogram(s, a, DIRECTIONS) for s, a in zip(cells(strength), cells(angle))]
    return np.concatenate(totals) / (strength.sum() or 1)  # a blank picture has no edges


def texture_histogram(image: Array) -> Vector:
    """The share of the pixels with each of the 256 patterns of brighter neighbors."""
    gray = image.mean(axis=2)
    inner = gray[1:-1, 1:-1]
    neighbors = np.lib.stride_tricks.sliding_window_view(gray, inner.shape)  # (3, 3, h - 2, w - 2)
    patterns = np.tensordot([[1, 2, 4], [8, 0, 16], [32, 64, 128]], neighbors > inner)
    return np.bincount(patterns.ravel(), minlength=256) / patterns.size


def describe(images: Array) -> Matrix:
    """A row of features for each picture: the roots of its three histograms, weighted."""
    shares = {
        "colors": [color_histogram(image, LEVELS) for image in images],
        "edges": [edge_shares(image) for image in images],
        "textures": [texture_histogram(image) for image in images],
    }
    return np.hstack([weight * np.sqrt(shares[name]) for name, weight in WEIGHTS.items()])
