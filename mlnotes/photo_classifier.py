"""Lesson 22's recipe in one piece: it learns to tell any two kinds of picture apart."""

from collections.abc import Sequence
from functools import partial
from os import PathLike
from typing import NamedTuple

import numpy as np

from mlnotes import kernels, svm, vision
from mlnotes.arrays import Array, Matrix, Vector, as_labels
from mlnotes.validation import balanced_accuracy, held_out_predictions

FOLDS = 5
CS, SIGMAS = (3, 10, 1), (0.7, 1.4, 0.5)  # in a tie, the first wins


class Classifier(NamedTuple):
    """A trained Gaussian SVM on `vision.describe`, as plain arrays that can be saved."""

    names: Sequence[str]  # of labels 0 and 1
    vectors: Matrix
    weights: Vector
    bias: float
    sigma: float
    validation: float  # balanced accuracy of the best settings, so a little hopeful

    def scores(self, images: Array) -> Vector:
        """Each picture's score, which is 0 or more for label 1."""
        kernel = partial(kernels.gaussian, sigma=self.sigma)
        X = vision.describe(_as_pictures(images))
        return svm.kernel_scores(self.vectors, self.weights, self.bias, kernel, X)

    def verdict(self, image: Array) -> str:
        """The name of one picture's class, and how clear the case is."""
        score = self.scores(np.asarray(image)[None])[0]
        doubt = ", a close call" if abs(score) < 0.25 else ""
        return f"{self.names[int(score >= 0)]} (score {score:+.2f}{doubt})"

    def save(self, path: str | PathLike[str]) -> None:
        with open(path, "wb") as file:
            np.savez_compressed(file, **self._asdict())


def load(path: str | PathLike[str]) -> Classifier:
    """A classifier that was saved earlier."""
    with np.load(path) as file:
        if set(file) != set(Classifier._fields):
            raise ValueError(f"{path} is not a saved photo classifier.")
        return Classifier(**{name: file[name][()] for name in file})


def fit(images: Array, y: Vector, names: Sequence[str] = ("label 0", "label 1")) -> Classifier:
    """Choose C and sigma by cross-validation, then train on all pictures and their mirrors."""
    images = _as_pictures(images)
    y, m = as_labels(y, len(images), classes=2), len(images)
    for name, count in zip(names, np.bincount(y), strict=True):
        if count < FOLDS:
            raise ValueError(f"Each class needs {FOLDS} photos or more, and {name} has {count}.")
    images, y_both = vision.with_flips(images, y)
    X = vision.describe(images)
    # Shuffled within each class and then dealt out, so that every fold holds both classes.
    order = np.lexsort([np.random.default_rng(0).random(m), y])
    groups = [np.r_[order[i::FOLDS], order[i::FOLDS] + m] for i in range(FOLDS)]

    def validate(C: float, sigma: float) -> float:
        def method(X: Matrix, y: Vector, X_new: Matrix) -> Vector:
            return svm.predict(svm.fit(X, y, C, partial(kernels.gaussian, sigma=sigma)), X_new)

        return balanced_accuracy(y, held_out_predictions(method, X, y_both, groups)[:m])

    C, sigma = svm.grid_search(validate, CS, SIGMAS)
    model = svm.fit(X, y_both, C, partial(kernels.gaussian, sigma=sigma))
    return Classifier(names, model.vectors, model.weights, model.bias, sigma, validate(C, sigma))


def _as_pictures(images: Array) -> Array:
    images = np.asarray(images)
    if images.shape[1:] != (64, 64, 3) or images.dtype != np.uint8 or not len(images):
        raise ValueError(
            "Pictures must be uint8 with shape (m, 64, 64, 3), as data.read_folders gives them, "
            f"not {images.dtype} with shape {images.shape}."
        )
    return images
