"""Train with no penalty for far too long, and watch the two losses part ways."""

from itertools import islice

import numpy as np
from logistic import descend, log_loss
from plot_style import BLUE, GREY, ORANGE, new_plot
from questions import bag_of_words, counts, split, y

train, validation, test = split(seed=0)
x = bag_of_words(train)
print(f"questions: {len(y)}, distinct words: {counts.shape[1]}")
print(f"train: {len(train)}, validation: {len(validation)}, test: {len(test)}")
print(f"words in training: {x.shape[1]}, always saying no: {1 - y.mean():.0%} right\n")

trained_on, held_out = (x[train], y[train]), (x[validation], y[validation])
history = np.array(
    [
        (log_loss(w, *trained_on)[0], log_loss(w, *held_out)[0], np.linalg.norm(w[:-1]))
        for w in islice(descend([x[train]], [y[train]], strengths=[0]), 25_600)
    ]
)
train_loss, validation_loss, length = history.T
best_step = int(validation_loss.argmin()) + 1

print("  step  train loss  validation loss  length of w")
for step in (100, 400, 1600, 3200, 6400, 25_600):
    print("{:6} {:11.4f} {:16.4f} {:12.2f}".format(step, *history[step - 1]))
print(f"\nvalidation loss is lowest at step {best_step}")

steps = np.unique(np.geomspace(1, len(history), 300).round().astype(int))
axes = new_plot("curves")
axes.semilogx(steps, validation_loss[steps - 1], color=ORANGE, label="validation")
axes.semilogx(steps, train_loss[steps - 1], color=BLUE, linestyle="--", label="training")
axes.axvline(best_step, color=GREY, linewidth=1, linestyle=":")
axes.set(xlabel="step", ylabel="log-loss", ylim=0)
axes.legend(loc="lower left")
