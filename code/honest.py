"""Put error bars on the differences, allowing for splits that share their data."""

import numpy as np
import pandas as pd
from plot_style import BLUE, GREY, ORANGE, new_plot
from questions import bag_of_words, both, keyword_count
from trials import SPLITS, evaluate

LONG = 16_000


def error_bars(differences: pd.Series) -> tuple[float, float, float]:
    """The mean, its naive standard error, and Nadeau and Bengio's."""
    s, n = differences.std(ddof=1), len(differences)
    overlap = len(SPLITS[0].validation) / len(SPLITS[0].train)
    return differences.mean(), s / np.sqrt(n), s * np.sqrt(1 / n + overlap)


loss = evaluate(bag_of_words, [0, 0.001, 0.003, 0.01]).pivot(
    index="split", columns="λ", values="loss"
)
loss["none, long"] = evaluate(bag_of_words, [0], steps=LONG)["loss"]
loss["L1"] = evaluate(bag_of_words, [0.008], penalty="L1")["loss"]
loss["keywords"] = evaluate(keyword_count, [0])["loss"]
loss["both"] = evaluate(both, [0.003])["loss"]

comparisons = {
    "L2 − none": loss[0.003] - loss[0],
    "L2 − none trained longer": loss[0.003] - loss["none, long"],
    "L2 − weaker L2": loss[0.003] - loss[0.001],
    "L2 − stronger L2": loss[0.003] - loss[0.01],
    "keywords − bag of words": loss["keywords"] - loss[0.003],
    "both − keywords": loss["both"] - loss["keywords"],
    "L1 − L2": loss["L1"] - loss[0.003],
}
results = pd.DataFrame(
    map(error_bars, comparisons.values()),
    index=pd.Index(comparisons, name="difference in loss"),
    columns=["mean", "naive SE", "corrected SE"],
)
change, naive_se, se = error_bars(comparisons["L2 − none trained longer"])
gain = -change
distance = results["mean"].abs() / results["corrected SE"]  # from zero, in standard errors
print(results.round(6).to_string())

axes = new_plot("error_bars", height=3.8)
for column, colour, width in (("corrected SE", ORANGE, 1.8), ("naive SE", BLUE, 5)):
    axes.errorbar(
        results["mean"],
        results.index,
        xerr=2 * results[column],
        fmt="none",
        color=colour,
        elinewidth=width,
        label=column.split()[0],
    )
axes.plot(results["mean"], results.index, "o", color="white", markeredgecolor="black")
axes.axvline(0, color=GREY, linewidth=1)
axes.invert_yaxis()
axes.set(xlabel="difference in validation loss")
axes.legend(loc="lower left", handlelength=1)
