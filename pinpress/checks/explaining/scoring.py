"""The score: how well the prose supports an explanation. docs/tracing.md says how it is fitted.

It is a weighted sum of six signals, on the scale of log-odds. It chooses receipts, orders
candidates, and says when `fix` may act. That a change is noticed does not rest on it.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pinpress.model.facts import Words


class Signals(NamedTuple):
    digits: float = 0  # that agree, up to four
    labels: float = 0  # how fully the sentence names the facts, or quotes them
    wording: float = 0  # its words are in the fact's code, or announce the step
    nearness: float = 0  # of the fact to the prose, or of a step's facts to each other
    rivals: float = 0  # as a logarithm: how many values could have agreed by chance
    stretch: float = 0  # it takes a reading that nothing announces, or a value that nobody sees


class Weights(NamedTuple):
    always: float
    each: Signals

    def score(self, signals: Signals) -> float:
        return self.always + sum(w * s for w, s in zip(self.each, signals, strict=True))


OF_A_FACT = Weights(
    -4.1, Signals(digits=1.0, labels=2.5, wording=0.9, nearness=5.1, rivals=-0.8, stretch=-3.1)
)
OF_A_STEP = Weights(
    -2.5, Signals(digits=0.2, labels=2.1, wording=0.9, nearness=0.9, rivals=-1.2, stretch=-0.1)
)

SURE = 0.45  # the score of an explanation that is clearly meant
SURE_OF_A_STEP = 0.0
AHEAD = 0.7  # of any other quantity
RIVAL = 1.5  # an explanation that is further behind a clearly meant one is no rival
FAR_BEHIND = 2.5  # the same, where none is clearly meant
POSSIBLE = -4.0  # below this it explains nothing
WATCHED = -1.5  # the same, for a number that is exempt or given
MOST_RIVALS = 6


def label_fit(labels: Sequence[Words], weights: Mapping[str, float]) -> float:
    """From 0 to 1: how fully the sentence names the fact, by its column and by its row."""
    fit = 0.0
    for label in labels:
        if shared := [weights[word] for word in label if word in weights]:
            fit += (max(shared) + sum(shared) / len(label)) / 2
    return fit / len(labels) if fit else 0.0
