"""Train on each of twenty random splits, and score what comes out."""

import io
import sys
from collections.abc import Callable, Sequence

import pandas as pd
from logistic import STEPS, accuracy, fit, log_loss
from questions import Array, Rows, split, y

# The results are printed with signs like λ, which Windows' usual encoding for a file lacks.
if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(encoding="utf-8")

SPLITS = [split(seed) for seed in range(20)]


def evaluate(
    features: Callable[[Rows], Array],
    strengths: Sequence[float],
    penalty: str = "L2",
    steps: int = STEPS,
) -> pd.DataFrame:
    """One row for each split and strength. `features` is shown only the training rows."""
    xs = [features(s.train) for s in SPLITS]
    train_xs = [x[s.train] for x, s in zip(xs, SPLITS, strict=True)]
    models = fit(train_xs, [y[s.train] for s in SPLITS], strengths, penalty, steps)
    scores: list[pd.DataFrame] = []
    for w, x, (train, validation, test) in zip(models, xs, SPLITS, strict=True):
        score = {
            "λ": strengths,
            "loss": log_loss(w, x[validation], y[validation]),
            "accuracy": accuracy(w, x[validation], y[validation]),
            "train acc.": accuracy(w, x[train], y[train]),
            "test loss": log_loss(w, x[test], y[test]),
            "nonzero": (w[:-1] != 0).sum(axis=0),
        }
        scores.append(pd.DataFrame(score).assign(split=len(scores)))
    return pd.concat(scores, ignore_index=True)
