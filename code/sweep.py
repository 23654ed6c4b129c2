"""Try L2 and L1 penalties of several strengths, on each of twenty random splits."""

import numpy as np
import pandas as pd
from plot_style import BLUE, GREY, ORANGE, new_plot
from questions import bag_of_words
from trials import SPLITS, evaluate

# region sweep
l2 = evaluate(bag_of_words, [0, 0.001, 0.003, 0.01, 0.03, 0.1], penalty="L2")
l1 = evaluate(bag_of_words, [0.001, 0.004, 0.008, 0.016], penalty="L1")
# endregion
runs = pd.concat([l2.assign(penalty=np.where(l2["λ"], "L2", "none")), l1.assign(penalty="L1")])
groups = runs.groupby(["penalty", "λ"], sort=False)
results = groups[["loss", "accuracy", "train acc."]].mean()
results.insert(1, "SE", groups["loss"].std(ddof=0) / np.sqrt(len(SPLITS)))
results["nonzero"] = groups["nonzero"].mean().round().astype(int)

loss = {penalty: results["loss"][penalty] for penalty in ("none", "L2", "L1")}
best_loss, best_strength = loss["L2"].min(), loss["L2"].idxmin()
print(results.to_string(float_format="{:.6f}".format))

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
