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
SEEDS = range(20)
KEYWORDS = [
    *("kv", "cache", "caching", "batch", "batching", "latency", "throughput", "serve", "serving"),
    *("vllm", "sglang", "tensorrt", "gpu", "decode", "prefill", "paged", "quantization", "memory"),
]

# Without keep_default_na, pandas would read the word "null" as a missing value.
table = pd.read_csv("data/word-counts.csv", keep_default_na=False, dtype={"word": str})
wide = table.pivot(index="question", columns="word", values="count").fillna(0)
counts = wide.to_numpy(dtype=float)  # a row for each question, a column for each word
words = wide.columns.to_numpy(dtype=str)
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


def bag_of_words(train: Rows) -> tuple[Array, NDArray[np.str_]]:
    """A 0/1 column for each word that the training questions use."""
    seen = counts[train].any(axis=0)
    return (counts[:, seen] > 0).astype(float), words[seen]


def keyword_count(allowed: NDArray[np.str_] = words) -> Array:
    """One column: how many of a question's words are keywords."""
    chosen = np.isin(words, KEYWORDS) & np.isin(words, allowed)
    return np.asarray(counts[:, chosen].sum(axis=1, keepdims=True))
