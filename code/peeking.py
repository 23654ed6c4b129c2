"""Measure how much a test score flatters when the test set also chose the model."""

from questions import bag_of_words
from trials import evaluate

runs = evaluate(bag_of_words, [0, 0.001, 0.003, 0.01, 0.03, 0.1])

# region choose
splits = runs.groupby("split")
fair_loss = runs["test loss"][splits["loss"].idxmin()].mean()
peeked_loss = runs["test loss"][splits["test loss"].idxmin()].mean()
# endregion

print(f"test loss, λ chosen on the validation set: {fair_loss:.4f}")
print(f"test loss, λ chosen on the test set:       {peeked_loss:.4f}")
