"""What makes a random start for a network right, and the usual slips. For lesson 10."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from mlnotes import network
from mlnotes.arrays import Array, Matrix, Vector
from mlnotes.exercises.spec import Mistake


def _reaches(sizes: Sequence[float]) -> Vector:
    return np.sqrt(6 / np.add(sizes[:-1], sizes[1:]))


def drawn(sizes: list[int], rng: Generator, draw: Callable) -> list[Matrix]:
    """Layers from `draw(reach, shape, rng)`."""
    return [draw(r, shape, rng) for r, shape in zip(_reaches(sizes), network.layer_shapes(sizes))]


def spread(layers: list[Array], sizes: list[int], rng: Generator) -> str | None:
    for number, (layer, reach) in enumerate(zip(layers, _reaches(sizes)), 1):
        weights = layer[:, 1:] / reach  # biases of zero are fine too
        # Draws fall this far short of an end less than once in a hundred million layers.
        slack = 38 / weights.size
        if not np.abs(layer).max() <= reach or min(weights.max(), -weights.min()) < 1 - slack:
            return (
                f"Layer {number} should fill the range ±{reach:.4f}, and yours runs from "
                f"{layer.min():.4f} to {layer.max():.4f}. Work r out for each layer, from its "
                "units in and out, not counting the bias, and draw with `rng.uniform`."
            )
        if len(np.unique(weights, axis=0)) < len(weights):
            return f"Some units of layer {number} are twins. Draw every weight separately."
    # In the smallest layers, a slightly wrong r shows only when many of them are taken together.
    shares = network.unroll([w[:, 1:] / r for w, r in zip(layers, _reaches(sizes))])
    if np.abs(shares).max() < 1 - 19 / len(shares):
        return "Your r is a little too small. Do you count the bias among the units in?"
    return None


def _reaching(name: str, message: str, reaches: Callable) -> Mistake:
    """The slip of drawing with `reaches(sizes)` for the layers' values of r."""

    def wrong(sizes: list[int], rng: Generator) -> list[Matrix]:
        return [rng.uniform(-r, r, s) for r, s in zip(reaches(sizes), network.layer_shapes(sizes))]

    def spot(layers: list[Matrix], sizes: list[int], rng: Generator) -> bool:
        shares = [np.abs(layer).max() / r for layer, r in zip(layers, reaches(sizes))]
        return max(shares) > 0.8 and all(
            1 - 12 / layer.size < share <= 1 for layer, share in zip(layers, shares)
        )

    return Mistake(name, message, wrong, spot)


def _start(name: str, message: str, draw: Callable, spot: Callable) -> Mistake:
    """`spot` gets every weight, as a share of its layer's r."""

    def spotted(layers: list[Matrix], sizes: list[int], rng: Generator) -> bool:
        shares = [layer / reach for layer, reach in zip(layers, _reaches(sizes))]
        return spot(network.unroll(shares))

    return Mistake(name, message, partial(drawn, draw=draw), spotted)


MISTAKES = [
    _start(
        "started from zeros",
        "Every weight is 0, so a layer's units are twins, and will stay twins.",
        lambda r, shape, rng: np.zeros(shape),
        lambda shares: not shares.any(),
    ),
    _start(
        "drew only positive weights",
        "No weight is negative, so all the units start out much alike. Draw from −r to r.",
        lambda r, shape, rng: rng.uniform(0, r, shape),
        lambda shares: shares.min() >= 0,
    ),
    _start(
        "drew one number for a layer",
        "A layer's weights are all equal, so its units are twins. Draw each one separately.",
        lambda r, shape, rng: np.full(shape, -rng.uniform(0, r)),
        lambda shares: np.mean(np.diff(shares) == 0) > 0.8,
    ),
    _reaching(
        "left out the square root",
        "Your weights fill the range ±r², and not ±r. Take the square root.",
        lambda sizes: _reaches(sizes) ** 2,
    ),
    _reaching(
        "left out the parentheses",
        "Your weights are far too large. Python reads `6 / a + b` as `(6 / a) + b`.",
        lambda sizes: np.sqrt(np.divide(6, sizes[:-1]) + sizes[1:]),
    ),
    _reaching(
        "took the root of the 6 alone",
        "Your weights are far too small. The square root goes around the whole fraction.",
        lambda sizes: _reaches(sizes) ** 2 / 6**0.5,
    ),
    _reaching(
        "counted the bias among the units in",
        "Your r is a little too small. A layer has one more column than it has units in, since "
        "the bias does not count.",
        lambda sizes: _reaches([size + 0.5 for size in sizes]),
    ),
    _reaching(
        "used the first layer's r for all",
        "Every layer is drawn with the first layer's r. Work it out afresh for each, from that "
        "layer's own units in and out.",
        lambda sizes: np.full(len(sizes) - 1, _reaches(sizes)[0]),
    ),
    Mistake(
        "left out the bias column",
        "Each layer is a column short: it has no biases.",
        lambda sizes, rng: [rng.uniform(-0.1, 0.1, shape) for shape in zip(sizes[1:], sizes)],
        spot=lambda layers, sizes, rng: np.shape(layers[0]) == (sizes[1], sizes[0]),
    ),
]
