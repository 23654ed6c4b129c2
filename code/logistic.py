"""Logistic regression by gradient descent, for many data sets and penalty strengths at once."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from questions import Array
from scipy import sparse

LEARNING_RATE = 0.5
STEPS = 4000


def predict(w: Array, x: Array) -> Array:
    """`w` has a column for each strength. Its last row is the bias."""
    return np.asarray(1 / (1 + np.exp(-(x @ w[:-1] + w[-1]))))


def log_loss(w: Array, x: Array, y: Array) -> Array:
    p = predict(w, x).clip(1e-12, 1 - 1e-12)
    return np.asarray(-(y @ np.log(p) + (1 - y) @ np.log(1 - p)) / len(y))


def accuracy(w: Array, x: Array, y: Array) -> Array:
    return np.asarray(((predict(w, x) >= 0.5) == y[:, None]).mean(axis=0))


def soft_threshold(w: Array, amount: Array) -> Array:
    """Move each weight towards zero by `amount`, and stop there."""
    return np.asarray(w - np.minimum(np.maximum(w, -amount), amount))


def descend(
    xs: Sequence[Array], ys: Sequence[Array], strengths: Sequence[float], penalty: str = "L2"
) -> Iterator[Array]:
    """The weights after each step, for ever.

    The data sets, all with n rows, lie along the diagonal of one sparse matrix. They can't
    affect each other there, and one loop trains them all.
    """
    n, y = len(ys[0]), np.concatenate(ys)[:, None]
    x = sparse.block_diag([sparse.coo_array(np.c_[one, np.ones(n)]) for one in xs], format="csr")
    x_transposed = x.T
    is_weight = np.concatenate([[1] * one.shape[1] + [0] for one in xs])
    lam = np.outer(is_weight, strengths)  # a bias is never penalised
    w = np.zeros(lam.shape)
    while True:
        # region step
        p = 1 / (1 + np.exp(-(x @ w)))
        gradient = x_transposed @ ((p - y) / n)
        if penalty == "L2":
            w = w - LEARNING_RATE * (gradient + lam * w)
        else:
            w = soft_threshold(w - LEARNING_RATE * gradient, LEARNING_RATE * lam)
        # endregion
        yield w


def fit(
    xs: Sequence[Array],
    ys: Sequence[Array],
    strengths: Sequence[float],
    penalty: str = "L2",
    steps: int = STEPS,
) -> list[Array]:
    """The trained weights of each data set."""
    w = next(islice(descend(xs, ys, strengths, penalty), steps - 1, None))
    return np.split(w, np.cumsum([one.shape[1] + 1 for one in xs])[:-1])
