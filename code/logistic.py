"""Logistic regression by gradient descent, for many penalty strengths at once."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from questions import Array

LEARNING_RATE = 0.5
STEPS = 4000


class Model(NamedTuple):
    """One column of `w`, and one entry of `b`, for each strength."""

    w: Array
    b: Array

    def predict(self, x: Array) -> Array:
        return 1 / (1 + np.exp(-(x @ self.w + self.b)))

    def loss(self, x: Array, y: Array) -> Array:
        p = self.predict(x).clip(1e-12, 1 - 1e-12)
        return np.asarray(-(y @ np.log(p) + (1 - y) @ np.log(1 - p)) / len(y))

    def accuracy(self, x: Array, y: Array) -> Array:
        return np.asarray(((self.predict(x) >= 0.5) == y[:, None]).mean(axis=0))


def descend(x: Array, y: Array, strengths: Sequence[float], penalty: str = "L2") -> Iterator[Model]:
    """The model after each step, for ever."""
    lam = np.array(strengths)
    w, b = np.zeros((x.shape[1], len(lam))), np.zeros(len(lam))
    while True:
        # region step
        error = Model(w, b).predict(x) - y[:, None]
        gradient = x.T @ error / len(y)
        b = b - LEARNING_RATE * error.mean(axis=0)  # never penalised
        if penalty == "L2":
            w = w - LEARNING_RATE * (gradient + lam * w)
        else:
            w = soft_threshold(w - LEARNING_RATE * gradient, LEARNING_RATE * lam)
        # endregion
        yield Model(w, b)


def soft_threshold(w: Array, amount: Array) -> Array:
    """Move each weight towards zero by `amount`, and stop there."""
    return np.asarray(np.sign(w) * np.maximum(np.abs(w) - amount, 0))


def fit(
    x: Array, y: Array, strengths: Sequence[float], penalty: str = "L2", steps: int = STEPS
) -> Model:
    return next(islice(descend(x, y, strengths, penalty), steps - 1, None))
