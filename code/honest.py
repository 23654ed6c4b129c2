"""Put error bars on the differences, allowing for splits that share their data."""

import numpy as np
import pandas as pd
from logistic import STEPS, fit
from plot_style import BLUE, GREY, ORANGE, new_plot
from questions import SEEDS, bag_of_words, keyword_count, split, y

LONG = 4 * STEPS


def validation_losses(seed: int) -> dict[str, float]:
    train, validation, _ = split(seed)
    bag, _ = bag_of_words(train)
    losses: dict[str, float] = {}
    for names, x, strengths, penalty, steps in (
        (["none", "weak", "L2", "strong"], bag, [0, 0.001, 0.003, 0.01], "L2", STEPS),
        (["none, long", "L2, long"], bag, [0, 0.003], "L2", LONG),
        (["L1"], bag, [0.008], "L1", STEPS),
        (["keywords"], keyword_count(), [0], "L2", STEPS),
        (["both"], np.hstack([bag, keyword_count()]), [0.003], "L2", STEPS),
    ):
        model = fit(x[train], y[train], strengths, penalty, steps)
        losses.update(zip(names, model.loss(x[validation], y[validation]), strict=True))
    return losses


def error_bars(differences: pd.Series) -> tuple[float, float, float]:
    """The mean, its naive standard error, and Nadeau and Bengio's."""
    train, validation, _ = split(seed=0)
    s, n = differences.std(ddof=1), len(differences)
    overlap = len(validation) / len(train)
    return differences.mean(), s / np.sqrt(n), s * np.sqrt(1 / n + overlap)


loss = pd.DataFrame(map(validation_losses, SEEDS))
comparisons = {
    "L2 − none": loss["L2"] - loss["none"],
    "L2 − none, trained longer": loss["L2, long"] - loss["none, long"],
    "L2 − weaker L2": loss["L2"] - loss["weak"],
    "L2 − stronger L2": loss["L2"] - loss["strong"],
    "keywords − bag of words": loss["keywords"] - loss["L2"],
    "both − keywords": loss["both"] - loss["keywords"],
    "L1 − L2": loss["L1"] - loss["L2"],
}
results = pd.DataFrame(
    map(error_bars, comparisons.values()),
    index=pd.Index(comparisons, name="difference in loss"),
    columns=["mean", "naive SE", "corrected SE"],
)
change, naive_se, se = results.loc["L2 − none, trained longer"]
gain = -change
distance = results["mean"].abs() / results["corrected SE"]  # from zero, in standard errors
print(results.round(4).to_string())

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
