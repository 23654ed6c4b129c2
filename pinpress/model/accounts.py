"""What checking says of a post's numbers and passages."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pinpress.model.facts import Exhibit, Origin
from pinpress.model.problems import Location, Problem
from pinpress.model.questions import Doubt, Question
from pinpress.model.questions import Edit as Edit
from pinpress.model.snapshots import Change, Snapshot
from pinpress.model.snapshots import Kind as Kind

KINDS: tuple[Kind, ...] = ("bound", "traced", "worked", "unsure", "given", "exempt", "unaccounted")
CHECKED = KINDS[:3]


class _Unpacked(NamedTuple):
    file: str
    line: int
    column: int
    text: str
    account: Kind
    source: str
    value: str = ""
    start: int = 0
    end: int = 0


class Account(_Unpacked):
    """A number in a document, and why it may stand there.

    Sites' templates unpack it as a tuple of nine, so all that came later is only an attribute.
    """

    cell: int | None = None
    source_cell: int | None = None
    origin: Origin | None = None
    reasons: str = ""
    exhibits: tuple[Exhibit, ...] = ()

    @property
    def where(self) -> Location:
        return Location(self.file, self.line, self.column, len(self.text), self.cell or 0)


class Statement(NamedTuple):
    """A claim in words that holds."""

    expression: str
    origin: Origin | None
    values: str = ""  # of a comparison, like "0.403 < 0.439"
    exhibits: tuple[Exhibit, ...] = ()
    word: str = ""  # the text that the expression gives, if it is no truth value


@dataclass(frozen=True)
class Verdict:
    problems: tuple[Problem, ...]  # and warnings
    accounts: tuple[Account, ...]
    statements: Mapping[int, Statement]  # by offset
    snapshot: Snapshot | None = None  # what `pin` would write, if it was asked
    edits: tuple[Edit, ...] = ()
    fixable: frozenset[Problem] = frozenset()
    doubts: tuple[Doubt, ...] = ()
    changes: tuple[Change, ...] = ()  # those that its doubts are about
    minor: int = 0  # how many passages only small changes bear on

    @property
    def questions(self) -> list[Question]:
        return [question for doubt in self.doubts for question in doubt.questions]


class Trial(NamedTuple):
    number: Account
    missed: tuple[str, ...]  # the changed forms that would still pass


class Swap(NamedTuple):
    first: Account
    second: Account
    caught: bool


class Report(NamedTuple):
    """What a command did with one document. `problems` are the ones that still need a person."""

    path: str
    problems: tuple[Problem, ...] = ()
    changes: str = ""
    rereads: tuple[Problem, ...] = ()  # what `pin` has kept for later
    needs_pin: bool = False
    trials: tuple[Trial, ...] = ()
    swaps: tuple[Swap, ...] = ()
    minor: int = 0  # passages that only small changes bear on, where they stop nothing


def snapshot_path(document: str) -> str:
    return document.rpartition(".")[0] + ".pins"
