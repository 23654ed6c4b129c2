"""The routing questions as word counts, and the random splits that every experiment shares.

The questions were written and labelled by Tan Le (lvtan71/residual-stream-code).
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]
Rows = NDArray[np.intp]

ROUTES = ["serving", "architecture", "agents", "foundations"]
KEYWORDS = [
    *("kv", "cache", "caching", "batch", "batching", "latency", "throughput", "serve", "serving"),
    *("vllm", "sglang", "tensorrt", "gpu", "decode", "prefill", "paged", "quantization", "memory"),
]

# Without keep_default_na, pandas would read the word "null" as a missing value.
table = pd.read_csv("data/word-counts.csv", keep_default_na=False, dtype={"word": str})
wide = table.pivot(index="question", columns="word", values="count").fillna(0)
counts = wide.to_numpy(dtype=float)  # a row for each question, a column for each word
words = wide.columns.to_numpy(dtype=str)
is_keyword = np.isin(words, KEYWORDS)
route = table.groupby("question")["route"].first().to_numpy()
y = (route == "serving").astype(float)


class Split(NamedTuple):
    train: Rows
    validation: Rows
    test: Rows


def split(seed: int) -> Split:
    """Of each route's 50 questions, 30 train, 10 validate and 10 test."""
    rng = np.random.default_rng(seed)
    shuffled = np.array([np.flatnonzero(route == r)[rng.permutation(50)] for r in ROUTES])
    return Split(*(part.ravel() for part in np.split(shuffled, [30, 40], axis=1)))


def bag_of_words(train: Rows) -> Array:
    """A 0/1 column for each word that the training questions use."""
    return (counts[:, seen_in(train)] > 0).astype(float)


def seen_in(rows: Rows) -> NDArray[np.bool_]:
    return np.asarray(counts[rows].any(axis=0))


def keyword_count(train: Rows) -> Array:
    """One column: how many of a question's words are keywords."""
    return np.asarray(counts[:, is_keyword].sum(axis=1, keepdims=True))


def seen_keyword_count(train: Rows) -> Array:
    """The same, but blind to the keywords that no training question uses."""
    return np.asarray(counts[:, is_keyword & seen_in(train)].sum(axis=1, keepdims=True))


def both(train: Rows) -> Array:
    return np.hstack([bag_of_words(train), keyword_count(train)])
