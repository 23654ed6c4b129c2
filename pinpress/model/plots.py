"""The data that a matplotlib figure plots, small enough to keep and to compare."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Kind = Literal["line", "points", "bars", "boxes", "pie", "image", "area"]
TOLERANCE = 1e-3  # of a mark


class Plotted(NamedTuple):
    """All that one pair of axes shows of one kind under one label. A histogram is "bars".

    Noise would flip any digest of rounded values sooner or later. So `digest` has only what is
    exact: the kind, the label, the categories, how many values there are and which are missing.
    The values are in `marks`, a few weighted sums that are compared within `TOLERANCE`.
    `low`, `high` and `mean` are for a message, and are of heights, shares or colour values.
    """

    label: str  # as in a legend, or ""
    kind: Kind
    count: int  # type: ignore[assignment]
    digest: str
    marks: tuple[float, ...]
    low: float
    high: float
    mean: float

    def is_like(self, other: "Plotted") -> bool:
        pairs = zip(self.marks, other.marks, strict=True)
        return self.digest == other.digest and all(abs(a - b) <= TOLERANCE for a, b in pairs)


def same_data(old: Iterable[Plotted], new: Iterable[Plotted]) -> bool:
    """Whether two figures plot the same, in whatever order it was drawn."""
    before, after = (sorted(each, key=lambda plotted: plotted.digest) for each in (old, new))
    return len(before) == len(after) and all(map(Plotted.is_like, before, after))
