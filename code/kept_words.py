"""See which words survive an L1 penalty, on one split."""

import pandas as pd
from logistic import LEARNING_RATE, fit
from plot_style import BLUE, ORANGE, new_plot
from questions import bag_of_words, seen_in, split, words, y

STRENGTH = 0.008

train = split(seed=0).train
[w] = fit([bag_of_words(train)[train]], [y[train]], [STRENGTH], penalty="L1")
weights = pd.Series(w[:-1, 0], index=words[seen_in(train)]).sort_values(ascending=False)
kept = weights[weights != 0]

print(f"threshold per step: {LEARNING_RATE * STRENGTH}")
print(f"kept {len(kept)} of {len(weights)} words")
for word, weight in pd.concat([kept.head(4), kept.tail(3)]).items():
    print(f"{word:>10} {weight:+.2f}")

largest = kept[kept.abs().nlargest(14).index].sort_values()
axes = new_plot("words", height=4.2)
axes.barh(largest.index, largest, color=[BLUE if weight > 0 else ORANGE for weight in largest])
axes.axvline(0, color="black", linewidth=0.8)
axes.set(xlabel="weight (positive means serving)")
