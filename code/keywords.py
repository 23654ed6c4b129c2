"""Set one hand-made feature against the whole bag of words."""

import numpy as np
import pandas as pd
from logistic import fit
from questions import KEYWORDS, SEEDS, bag_of_words, keyword_count, split, y

rows = []
for seed in SEEDS:
    train, validation, _ = split(seed)
    bag, vocabulary = bag_of_words(train)
    # region contenders
    contenders = {
        "keyword count": (keyword_count(), 0),
        "keywords seen in training": (keyword_count(allowed=vocabulary), 0),
        "bag of words": (bag, 0.003),
        "both": (np.hstack([bag, keyword_count()]), 0.003),
    }
    # endregion
    for name, (x, strength) in contenders.items():
        model = fit(x[train], y[train], [strength])
        held_out = x[validation], y[validation]
        rows.append((name, strength, model.loss(*held_out)[0], model.accuracy(*held_out)[0]))

runs = pd.DataFrame(rows, columns=["features", "λ", "loss", "accuracy"])
results = runs.groupby("features", sort=False).mean()
loss = results["loss"]
print(f"keywords: {len(KEYWORDS)}")
print(results.round(4).to_string())
