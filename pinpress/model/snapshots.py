"""A snapshot: the results as they were when the prose was last found to be right."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from pinpress.model.facts import Place

Operation = Literal["", "sum", "difference", "ratio", "change", "share"]
TieKind = Literal["traced", "worked", "unsure", "limit", "given", "watched"]


class Reading(NamedTuple):
    """How the prose restates a value."""

    negated: bool = False
    complement: bool = False  # one minus it
    scale: Fraction = Fraction(1)  # for another unit, for points, or for millions
    rough: bool = False  # the number's last zeros are rounding


class Operand(NamedTuple):
    """A fact as it was."""

    place: Place
    value: Decimal
    unit: str = ""
    rank: int = 0  # in its column, from the largest; 0 where the sentence names its row


class Explanation(NamedTuple):
    """A way to get a number from the facts. With no operation, it restates one."""

    operation: Operation
    operands: tuple[Operand, ...]
    reading: Reading = Reading()


class Tie(NamedTuple):
    """What the snapshot says of one number in one sentence.

    A `limit` is a bound, like p < 0.05. A `watched` number is exempt, or marked as given.
    """

    kind: TieKind
    text: str
    context: str  # the words around it, with @ in its place
    meant: tuple[Explanation, ...] = ()  # one quantity, in each form that the facts have it
    rivals: tuple[Explanation, ...] = ()  # whatever else may explain it
    named: tuple[str, ...] = ()  # the labels that the sentence and the fact shared
    note: str = ""  # of one that is recalled: when its fact had that value
    recent: bool = True  # False if it is from further back than passages are compared with

    @property
    def explanations(self) -> tuple[Explanation, ...]:
        return self.meant + self.rivals


class Row(NamedTuple):
    name: str
    value: Decimal
    unit: str = ""


class Column(NamedTuple):
    """Results that belong together. Of a long column, only the rows that matter are kept."""

    place: Place
    rows: tuple[Row, ...]
    size: int
    mean: Decimal | None = None  # of a long one, so that a move in any row shows


class Reread(NamedTuple):
    """A passage that the author has yet to confirm."""

    words: str
    reason: str
    changes: str = ""


@dataclass(frozen=True)
class Snapshot:
    outputs: Mapping[str, tuple[str, ...]]  # by heading: "output fit.py", "table fit.py results"
    ties: tuple[Tie, ...] = ()
    columns: tuple[Column, ...] = ()  # those that some passage rests on
    rereads: tuple[Reread, ...] = ()
    document: str = ""  # its file's name, since another may have the same stem
    recalled: bool = False  # from history or saved outputs, and not from a file that was pinned
    # The offsets of numbers that the release which wrote the file passed. `pin` asks about them.
    excused: frozenset[int] = frozenset()
