"""Measure how much a test score flatters when the test set also chose the model."""

import numpy as np
from logistic import fit
from questions import SEEDS, bag_of_words, split, y

STRENGTHS = [0, 0.001, 0.003, 0.01, 0.03, 0.1]

peeked, fair = [], []
for seed in SEEDS:
    train, validation, test = split(seed)
    x, _ = bag_of_words(train)
    # region choose
    model = fit(x[train], y[train], STRENGTHS)
    validation_loss = model.loss(x[validation], y[validation])
    test_loss = model.loss(x[test], y[test])
    fair.append(test_loss[validation_loss.argmin()])
    peeked.append(test_loss[test_loss.argmin()])
    # endregion

fair_loss, peeked_loss = np.mean(fair), np.mean(peeked)
print(f"test loss, λ chosen on the validation set: {fair_loss:.4f}")
print(f"test loss, λ chosen on the test set:       {peeked_loss:.4f}")
