"""A fact: a value, where it stands, and the words that say what it is."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

Words = frozenset[str]


class Origin(NamedTuple):
    """Where a reader can see a value: in a script's code, its output, or one of its tables."""

    script: str
    part: Literal["code", "output", "table"]
    cell: int = 0  # from 0, among the script's cells
    line: int = 0  # from 1, within the script's code or the cell's output
    name: str = ""  # of the variable, or the keyword that takes the literal

    @property
    def output(self) -> tuple[str, str, int]:
        """The same for the values that stand together."""
        return self.script, self.part, self.cell


class Slot(NamedTuple):
    """A fact's column and row, where a table, a log or a dict gives it any."""

    column: str
    row: str = ""  # empty where only its position tells it from the others
    table: int = 0  # tells apart the tables of one output
    group: str = ""  # the words of its row, which other rows may share, as seeds of one model do


@dataclass(slots=True, eq=False)
class Fact:
    value: Decimal
    kind: Literal["printed", "table", "variable", "literal", "summary", "claim"]
    origin: Origin
    key: str  # what it is called, which outlasts a change of value or of position
    quote: str  # how a message or a receipt names it
    labels: tuple[Words, ...]  # the words beside it or of its column, then those of its row
    context: Words = frozenset()  # those of its code and titles
    headings: tuple[str, ...] = ()  # what tells it from others of its key, nearest first
    firm: bool = True  # known by name, and not only by position or by a loop's last turn
    shown: bool = True  # False deep in a variable that no reader sees
    aside: bool = False  # on standard error
    size: bool = False  # a length, or a count of columns
    quantum: Decimal | None = None  # the worth of its last printed digit
    percent: bool = False
    unit: str = ""
    slot: Slot | None = None
    spot: tuple[int, int] = (0, 0)  # its line and number in the script's whole printed output
    cell: tuple[int, int] | None = None  # its row and column in a table, from 1
    words: Words = field(init=False)  # of all its labels

    def __post_init__(self) -> None:
        self.words = self.labels[0] if len(self.labels) == 1 else frozenset().union(*self.labels)


class Exhibit(NamedTuple):
    """A value that a number rests on, as a receipt shows it."""

    origin: Origin
    quote: str
    value: str = ""
    cell: tuple[int, int] | None = None  # in a table, where `row` and `column` are their names
    row: str = ""
    column: str = ""


class Place(NamedTuple):
    """A fact or a column as a snapshot knows it."""

    script: str
    key: str
    under: str = ""
    nth: int = 1  # among those of its key
    of: int = 1
