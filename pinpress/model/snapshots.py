"""A snapshot: the results as they were when the prose was last found to be right."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from pinpress.model.facts import Place
from pinpress.model.plots import Plotted

# A number's account: why it may stand in the prose. docs/numbers.md explains each.
Kind = Literal["bound", "traced", "worked", "unsure", "given", "exempt", "unaccounted"]
Operation = Literal["", "sum", "difference", "ratio", "change", "share"]
MEAN = "(mean)"  # the row that stands for the rest of a long column


class Reading(NamedTuple):
    """How the prose restates a value."""

    negated: bool = False
    complement: bool = False  # one minus it
    scale: Fraction = Fraction(1)  # for another unit, for points, or for millions
    rough: bool = False  # the number's last zeros are rounding
    limit: bool = False  # the number is a bound on it, as in "p < 0.05"


class Operand(NamedTuple):
    """A result as it was. A place with no script holds an expression."""

    place: Place
    value: Decimal
    unit: str = ""
    rank: int = 0  # in its column, from the largest; 0 where the sentence names its row


class Explanation(NamedTuple):
    """A source as a snapshot keeps it: one result, or a step between two."""

    operation: Operation
    operands: tuple[Operand, ...]
    reading: Reading = Reading()


class Tie(NamedTuple):
    """What the snapshot says of one number in one sentence.

    `bound` and `given` are the author's answers. The other kinds are pinpress's own guesses.
    """

    kind: Kind
    text: str
    context: str  # the words around it, with @ in its place
    sources: tuple[Explanation, ...] = ()  # it holds while all of them give it
    sentence: str = ""  # a digest of its sentence's words
    output: str = ""  # and of the words in the output that its source stands in
    was: str = ""  # what it said before it was mended, until its passage is confirmed
    note: str = ""  # of one that is recalled from history: when its source had that value


class Row(NamedTuple):
    name: str
    value: Decimal
    unit: str = ""
    earlier: tuple[Decimal, ...] = ()  # its extremes since it was last shown, as small moves add up


class Column(NamedTuple):
    """Results that belong together. Of a long column, only the rows that matter are kept."""

    place: Place
    rows: tuple[Row, ...]
    size: int


class Wording(NamedTuple):
    """The different lines of one output, with # for each number."""

    script: str
    lines: tuple[str, ...]


class Plot(NamedTuple):
    """The data that one figure shows."""

    script: str
    plotted: tuple[Plotted, ...]


class Results(NamedTuple):
    """All that a reader could see change."""

    columns: tuple[Column, ...] = ()
    wordings: tuple[Wording, ...] = ()
    plots: tuple[Plot, ...] = ()
    moments: tuple[str, ...] = ()  # the dates and times in the outputs that the prose repeats


class Change(NamedTuple):
    """One thing that has changed, in words. What is new has no `old`, and what is gone no `new`."""

    name: str
    old: str
    new: str
    remark: str = ""  # like "now the largest", or "renamed"

    def __str__(self) -> str:
        values = " → ".join(filter(None, (self.old, self.new)))
        return f"{self.name}: {values}" + (f" ({self.remark})" if self.remark else "")


class Reread(NamedTuple):
    """A passage that the author has yet to confirm."""

    sentences: tuple[str, ...]
    reason: str
    changes: str = ""
    minor: bool = False  # it is confirmed together with the others of its kind
    nth: int = 1  # among the passages that have the same words
    of: int = 1


@dataclass(frozen=True)
class Snapshot:
    outputs: Mapping[str, tuple[str, ...]]  # by heading: "output fit.py", "table fit.py results"
    ties: tuple[Tie, ...] = ()
    results: Results = field(default_factory=Results)
    rereads: tuple[Reread, ...] = ()
    document: str = ""  # its file's name, since another may have the same stem
    changes: tuple[Change, ...] = ()  # those that the rereads are for
    independent: tuple[str, ...] = ()  # the words of passages that no result bears on
    against: tuple[str, ...] = ()  # the files that it was checked against, from the document
    recalled: bool = False  # from history or saved outputs, and not from a file that was pinned
    # The offsets of numbers that the release which wrote the file passed. `pin` asks about them.
    excused: frozenset[int] = frozenset()
