"""Training networks quickly, with any activation in the hidden layers.

`network` holds the plain sigmoid formulas that learners write. These give the same numbers, but
never copy a matrix to add its bias column, and stay in float32 when they are given it.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mlnotes.arrays import Array, Matrix


class Activation(NamedTuple):
    """A unit's function of its score z, and its slope as a function of its output a."""

    function: Callable[[Array], Array]
    slope: Callable[[Array], Array]


SIGMOID = Activation(lambda z: np.tanh(z / 2) / 2 + 0.5, lambda a: a * (1 - a))
TANH = Activation(np.tanh, lambda a: 1 - a * a)
RELU = Activation(lambda z: np.maximum(z, 0), lambda a: a > 0)
ACTIVATIONS = {"sigmoid": SIGMOID, "tanh": TANH, "ReLU": RELU}


def run(layers: list[Matrix], X: Matrix, hidden: Activation) -> tuple[list[Matrix], Matrix]:
    """What goes into each layer, and the last layer's scores before their sigmoid."""
    inputs = [X]
    for layer in layers[:-1]:
        inputs.append(hidden.function(inputs[-1] @ layer[:, 1:].T + layer[:, 0]))
    return inputs, inputs[-1] @ layers[-1][:, 1:].T + layers[-1][:, 0]


def log_loss(Z: Matrix, Y: Matrix) -> float:
    """The log loss of scores Z, summed over the outputs and averaged over the examples."""
    return float(np.sum(np.maximum(Z, 0) + np.log1p(np.exp(-np.abs(Z))) - Y * Z)) / len(Y)


def slopes(
    layers: list[Matrix], X: Matrix, Y: Matrix, hidden: Activation
) -> tuple[list[Matrix], Matrix]:
    """The log loss's gradient for each layer, with no penalty, and the scores on the way."""
    inputs, Z = run(layers, X, hidden)
    delta = (SIGMOID.function(Z) - Y) / len(X)
    gradients = [np.empty_like(layer) for layer in layers]
    for i in reversed(range(len(layers))):
        gradients[i][:, 0] = delta.sum(axis=0)
        np.matmul(delta.T, inputs[i], out=gradients[i][:, 1:])
        if i > 0:
            delta = delta @ layers[i][:, 1:] * hidden.slope(inputs[i])
    return gradients, Z


def settle(
    layers: list[Matrix], X: Matrix, Y: Matrix, penalties: list[Matrix], rng: Generator
) -> Iterator[bool]:
    """Train tanh layers in place on mini-batches. After each round, yield "settled?".

    The cost is the log loss plus half of each penalty times its weight squared. Steps have
    momentum, and each layer's are divided by the recent length of its gradient. A round that gains
    less than 1%, plus 0.002 for each output, cuts the rate; the third such round is the last.
    """
    batches = -(-len(X) // 128)
    # A small network can rest on a plateau for a while, and its steps are cheap: wait longer.
    steps = np.clip(400_000 // sum(layer.size for layer in layers), 10, 400)
    momenta, squares = [np.zeros_like(layer) for layer in layers], [1e-30] * len(layers)
    rate, best, stalls, clock = 0.05, np.inf, 0, count(1)
    while True:
        passes = [rng.permutation(len(X)) for _ in range(-(-steps // batches))]
        cost = 0.0
        for rows in (rows for order in passes for rows in np.array_split(order, batches)):
            gradients, Z = slopes(layers, X.take(rows, axis=0), Y[rows], TANH)
            cost += log_loss(Z, Y[rows]) / (len(passes) * batches)
            t = next(clock)
            size = rate * (1 - 0.99**t) ** 0.5 / (1 - 0.9**t)  # the averages began at 0
            for i, (layer, slope, momentum) in enumerate(zip(layers, gradients, momenta)):
                slope += penalties[i] * layer + 1e-15  # float32 is very slow on numbers near 1e-38
                squares[i] += 0.01 * (float(np.vdot(slope, slope)) / len(layer) - squares[i])
                momentum *= 0.9
                momentum += slope
                layer -= size / squares[i] ** 0.5 * momentum
        cost += sum(float(np.sum(p * layer**2)) for p, layer in zip(penalties, layers)) / 2
        if cost > 0.99 * best - 0.002 * Y.shape[1]:
            rate, stalls = rate / 3, stalls + 1
        best = min(best, cost)
        yield stalls == 3
