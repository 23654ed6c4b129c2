"""Try L2 and L1 penalties of several strengths, on each of twenty random splits."""

import numpy as np
import pandas as pd
from logistic import fit
from plot_style import BLUE, GREY, ORANGE, new_plot
from questions import SEEDS, bag_of_words, split, y

STRENGTHS = {"L2": [0, 0.001, 0.003, 0.01, 0.03, 0.1], "L1": [0.001, 0.004, 0.008, 0.016]}


def evaluate(seed: int, penalty: str) -> pd.DataFrame:
    train, validation, _ = split(seed)
    x, _ = bag_of_words(train)
    model = fit(x[train], y[train], STRENGTHS[penalty], penalty)
    return pd.DataFrame(
        {
            "penalty": [penalty if lam else "none" for lam in STRENGTHS[penalty]],
            "λ": STRENGTHS[penalty],
            "loss": model.loss(x[validation], y[validation]),
            "accuracy": model.accuracy(x[validation], y[validation]),
            "train acc.": model.accuracy(x[train], y[train]),
            "nonzero": (model.w != 0).sum(axis=0),
        }
    )


runs = pd.concat([evaluate(seed, penalty) for seed in SEEDS for penalty in STRENGTHS])
groups = runs.groupby(["penalty", "λ"], sort=False)
results = groups.mean().round({"nonzero": 0}).astype({"nonzero": int})
results.insert(1, "SE", groups["loss"].std(ddof=0) / np.sqrt(len(SEEDS)))

loss = {penalty: results["loss"][penalty] for penalty in ("none", "L2", "L1")}
best_loss, best_strength = loss["L2"].min(), loss["L2"].idxmin()
print(results.round(4).to_string())

axes = new_plot("u_curve")
for penalty, colour, marker in (("L2", BLUE, "o"), ("L1", ORANGE, "s")):
    axes.errorbar(
        loss[penalty].index,
        loss[penalty],
        results["SE"][penalty],
        color=colour,
        marker=marker,
        capsize=3,
        label=penalty,
    )
axes.axhline(loss["none"].iloc[0], color=GREY, linestyle="--", linewidth=1.2, label="no penalty")
axes.set(xscale="log", xlabel="strength λ", ylabel="validation loss")
axes.legend(loc="lower right")
