"""Set one hand-made feature against the whole bag of words."""

import pandas as pd
from questions import KEYWORDS, bag_of_words, both, keyword_count, seen_keyword_count
from trials import evaluate

runs = {
    "keyword count": evaluate(keyword_count, [0]),
    "keywords seen in training": evaluate(seen_keyword_count, [0]),
    "bag of words": evaluate(bag_of_words, [0.003]),
    "both": evaluate(both, [0.003]),
}
results = pd.DataFrame(
    {name: run[["λ", "loss", "accuracy"]].mean() for name, run in runs.items()}
).T
results.index.name = "features"
loss = results["loss"]

print(f"keywords: {len(KEYWORDS)}")
print(results.round(6).to_string())
