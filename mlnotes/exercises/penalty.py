"""The mistakes in adding the penalty to a cost or a gradient, whichever model it belongs to."""

import numpy as np

from mlnotes.arrays import Array, Matrix, Vector
from mlnotes.exercises.spec import Function, Mistake


def zero_bias(theta: Array) -> Array:
    """Theta, with 0 in place of each bias."""
    return np.concatenate([0 * theta[:1], theta[1:]])


def cost_mistakes(cost: Function) -> list[Mistake]:
    def plus(total: Function) -> Function:
        """The answer that has `total(weights, m)` in place of the sum of the squared weights."""
        return lambda theta, X, y, lam: (
            cost(theta, X, y) + lam / (2 * len(y)) * total(theta[1:], len(y))
        )

    return [
        Mistake(
            "penalized the bias",
            "Your penalty includes `theta[0]`. The bias goes free.",
            lambda theta, X, y, lam: cost(theta, X, y) + lam * theta @ theta / (2 * len(y)),
        ),
        Mistake(
            "used λ/m for λ/2m",
            "Your penalty is exactly twice the right one. It is divided by 2m.",
            plus(lambda w, m: 2 * w @ w),
        ),
        Mistake(
            "did not divide the penalty by m",
            "Your penalty is m times too large. It is divided by the number of examples too.",
            plus(lambda w, m: m * w @ w),
        ),
        Mistake(
            "multiplied the penalty by m",
            "Your penalty is multiplied by m. Python reads `lam / 2 * m` as `(lam / 2) * m`.",
            plus(lambda w, m: m**2 * w @ w),
        ),
        Mistake(
            "took m for the number of parameters",
            "You divide the penalty by the number of parameters. m is the number of examples.",
            plus(lambda w, m: w @ w * m / (len(w) + 1)),
        ),
        Mistake(
            "divided by n in place of m",
            "You divide the penalty by the number of weights, as their mean does. Take their sum, "
            "and divide by the number of examples.",
            plus(lambda w, m: m * np.mean(w**2)),
        ),
        Mistake(
            "averaged over the weights",
            "Your penalty takes the mean of the squared weights. It should take their sum.",
            plus(lambda w, m: np.mean(w**2)),
        ),
        Mistake(
            "squared the sum of the weights",
            "You add the weights up and then square, so +100 and −100 would go free. Square "
            "each one first.",
            plus(lambda w, m: w.sum() ** 2),
        ),
        Mistake(
            "did not square the weights",
            "The weights are not squared, so a negative one earns a reward.",
            plus(lambda w, m: w.sum()),
        ),
        Mistake(
            "did not add up the squared weights",
            "You return a cost for each weight. Add the squares up, to make one penalty.",
            plus(lambda w, m: w**2),
        ),
        Mistake(
            "penalized only the first weight",
            "Only `theta[1]` is charged for. The penalty covers every weight from there on.",
            plus(lambda w, m: w[0] ** 2),
        ),
        Mistake(
            "left out the last weight",
            "The last weight is not charged for. The sum includes j = n, and `range(1, n)` stops "
            "before it.",
            plus(lambda w, m: w[:-1] @ w[:-1]),
        ),
        Mistake(
            "subtracted the penalty",
            "Your penalty lowers the cost. Does a minus in front of the plain cost cover it too?",
            plus(lambda w, m: -w @ w),
        ),
        Mistake(
            "left out the penalty",
            "This is the plain cost: `lam` has no effect.",
            plus(lambda w, m: 0),
        ),
        Mistake(
            "left out λ",
            "Your penalty is the same whatever `lam` is. Multiply by it.",
            lambda theta, X, y, lam: plus(lambda w, m: w @ w)(theta, X, y, 1),
        ),
        Mistake(
            "returned only the penalty",
            "This is the penalty alone. Add the plain cost.",
            lambda theta, X, y, lam: lam * theta[1:] @ theta[1:] / (2 * len(y)),
        ),
        Mistake(
            "zeroed the bias in the plain cost",
            "Your predictions lack the bias. It stays out of the penalty alone: the plain cost "
            "needs all of `theta`.",
            lambda theta, X, y, lam: plus(lambda w, m: w @ w)(zero_bias(theta), X, y, lam),
        ),
    ]


def gradient_mistakes(gradient: Function) -> list[Mistake]:
    def plus(pull: Function) -> Function:
        """The answer that adds λ/m times `pull(theta, m)` to the weights' slopes."""

        def answer(theta: Vector, X: Matrix, y: Vector, lam: float) -> Vector:
            slope = gradient(theta, X, y)
            slope[1:] += lam / len(y) * pull(theta, len(y))
            return slope

        return answer

    return [
        Mistake(
            "penalized the bias",
            "Only the first element is wrong: the bias gets no penalty term.",
            lambda theta, X, y, lam: gradient(theta, X, y) + lam / len(y) * theta,
        ),
        Mistake(
            "kept the ½",
            "Your penalty term is half the right one. The 2 from the square cancels the ½.",
            plus(lambda theta, m: theta[1:] / 2),
        ),
        Mistake(
            "did not divide the penalty by m",
            "Your penalty term is m times too large. Divide it by the number of examples.",
            plus(lambda theta, m: theta[1:] * m),
        ),
        Mistake(
            "took m for the number of parameters",
            "You divide λ by the number of parameters. m is the number of examples.",
            plus(lambda theta, m: theta[1:] * m / len(theta)),
        ),
        Mistake(
            "subtracted the penalty term",
            "You subtract the penalty's slope, so descent would make the weights grow. Add it.",
            plus(lambda theta, m: -theta[1:]),
        ),
        Mistake(
            "squared the weights",
            "You add the squares of the weights. The cost has those; its slope does not.",
            plus(lambda theta, m: theta[1:] ** 2),
        ),
        Mistake(
            "summed the weights",
            "Every slope gains the same amount, from the sum of the weights. Each should gain "
            "only from its own.",
            plus(lambda theta, m: theta[1:].sum()),
        ),
        Mistake(
            "left out the last weight",
            "The last slope lacks its penalty term. j goes up to n, and `range(1, n)` stops "
            "before it.",
            plus(lambda theta, m: np.r_[theta[1:-1], 0]),
        ),
        Mistake(
            "left out the penalty",
            "This is the plain gradient. The penalty has a slope too.",
            plus(lambda theta, m: 0),
        ),
        Mistake(
            "zeroed the bias's slope",
            "The bias's slope is 0, so it could never learn. It skips the penalty, but it "
            "keeps its plain slope.",
            lambda theta, X, y, lam: zero_bias(gradient(theta, X, y) + lam / len(y) * theta),
        ),
        Mistake(
            "added the weights to the whole gradient",
            "`theta[1:]` is one shorter than the gradient. Add it to the matching part alone.",
            lambda theta, X, y, lam: gradient(theta, X, y) + lam / len(y) * theta[1:],
        ),
        Mistake(
            "added all of θ to the weights' slopes",
            "`theta` is one longer than the part of the gradient that you add it to. Leave the "
            "bias out on both sides.",
            plus(lambda theta, m: theta),
        ),
    ]
