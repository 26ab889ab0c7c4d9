"""Logic from sigmoid units with hand-set weights. Each row of X holds inputs of 0 or 1."""

import numpy as np

from mlnotes.arrays import Matrix, Vector
from mlnotes.features import with_bias
from mlnotes.logistic import sigmoid
from mlnotes.network import layer_output

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])  # every pair of inputs


def unit(weights: Vector, X: Matrix) -> Vector:
    """One unit's activation for each row of X. weights[0] is its bias."""
    return sigmoid(with_bias(X) @ weights)  # (m,)


def nor(X: Matrix) -> Vector:
    """A unit that is on only when both inputs are off."""
    return unit(np.array([4, -8, -8]), X)


def xnor(X: Matrix) -> Matrix:
    """A network that is on only when the two inputs are equal."""
    hidden = np.array([[-12, 8, 8], [4, -8, -8]])  # AND, NOR
    output = np.array([[-4, 8, 8]])  # OR
    return layer_output(output, layer_output(hidden, X))  # (m, 1)
