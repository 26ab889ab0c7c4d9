"""Lesson 10's labs: backpropagation in slow motion, and the playground."""

import numpy as np

from mlnotes import network
from mlnotes.arrays import Matrix, Vector
from mlnotes.labs.controls import Choice, Slider
from mlnotes.labs.engine import Lab
from mlnotes.labs.playground import playground
from mlnotes.plots import lesson10 as plots
from mlnotes.plots.networks import number
from mlnotes.plots.style import panels

__all__ = ["playground", "slow_motion"]
LAST = len(plots.STAGES) - 1


def slow_motion(layers: list[Matrix]) -> Lab:
    """The drawn network's two passes, one sum at a time, for any example."""
    figure, ax = panels(width=7.6, height=3.1)
    journey = plots.Journey(ax)

    def draw(stage: int, label: int, x1: float, x2: float) -> str:
        x, y = np.array([x1, x2]), np.array([label])
        journey.show(layers, x, y, stage)
        return _sums(layers, x, y)[stage]

    return Lab(
        figure,
        journey.artists,
        draw,
        alt="A small network in which activations move forward, and then deltas move back.",
        controls={
            "stage": Slider("stage", 0, LAST, 5),
            "x1": Slider("input x₁", -8, 8, 1),
            "label": Choice("label y", [0, 1], 1),
            "x2": Slider("input x₂", -8, 8, 3),
        },
        presets={
            "From the top": {"stage": 0},
            "Nearly right": {"stage": LAST, "label": 0},
            "Silent input": {"stage": LAST, "x1": 0},
            "Saturated": {"stage": LAST, "x1": 8, "x2": -1},
        },
        buttons={"Next": lambda stage, **_: {"stage": (stage + 1) % (LAST + 1)}},
    )


def _sums(layers: list[Matrix], x: Vector, y: Vector) -> list[str]:
    """What happens in each stage, with its arithmetic."""
    _, a, (h,) = (A[0] for A in network.forward(layers, x[None]))
    hidden, (delta,) = network.deltas(layers, x, y)

    def product(*factors: float) -> str:
        return " × ".join(number(factor, ".2g") for factor in factors)

    def unit(name: str, row: Vector, inputs: Vector, value: float) -> str:
        terms = " + ".join([product(row[0]), *map(product, row[1:], inputs)])
        return f"Forward: weigh, add up, and squash.\n{name} = g({terms}) = {value:.2f}"

    def slopes(deltas: Vector, inputs: Vector) -> str:
        sums = [f"{product(d, v)} = {product(d * v)}" for d in deltas for v in inputs]
        return (
            f"Each wire's slope is the δ at its end × the value at its start.\n{';  '.join(sums)}"
        )

    return [
        "Only the inputs and the weights are known. Press Next.",
        unit("a₁", layers[0][0], x, a[0]),
        unit("a₂", layers[0][1], x, a[1]),
        unit("h", layers[1][0], a, h),
        f"Back: the output's δ is its error.\nδ = h − y = {h:.2f} − {y[0]} = {number(delta)}",
        *(
            "Back: δ × the wire's weight × the sigmoid's slope, a (1 − a).\n"
            f"{name} = {product(delta, weight, value, 1 - value)} = {product(result)}"
            for name, weight, value, result in zip(["δ₁", "δ₂"], layers[1][0, 1:], a, hidden)
        ),
        slopes(np.array([delta]), a),
        slopes(hidden, x),
    ]
