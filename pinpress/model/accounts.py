"""What checking says of a post's numbers and passages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pinpress.model.facts import Exhibit, Origin
from pinpress.model.problems import Location, Problem
from pinpress.model.snapshots import Reread, Snapshot, Tie

Kind = Literal["bound", "traced", "worked", "unsure", "given", "exempt", "unaccounted"]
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


class Edit(NamedTuple):
    where: Location
    old: str
    new: str


class Choice(NamedTuple):
    """One answer for a number: the tie to record, and the edits that make the number agree."""

    text: str  # the number as it would stand
    source: str
    tie: Tie | None  # None for a bound number
    edits: tuple[Edit, ...] = ()


class Question(NamedTuple):
    """A number that needs a person."""

    where: Location
    span: range  # in the source
    message: str
    choices: tuple[Choice, ...]
    given: Tie | None  # None for a bound number
    acceptable: bool = False  # merely unaccounted, so that `pin --accept` may take it as given
    pressing: bool = True  # False where the number is no problem as it stands
    certain: bool = False  # `fix` would write its first choice


class Doubt(NamedTuple):
    """A passage that needs a person: for its numbers, or to be reread."""

    where: Location
    span: range
    questions: tuple[Question, ...] = ()
    reread: Reread | None = None
    unchecked: tuple[range, ...] = ()  # the words and numbers in it that no check covers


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
    snapshot: Snapshot | None = (
        None  # what `pin` would write, if it was asked and there is a script
    )
    edits: tuple[Edit, ...] = ()
    fixable: frozenset[Problem] = frozenset()
    doubts: tuple[Doubt, ...] = ()
    ties: Mapping[Location, Tie] = field(default_factory=dict)  # the snapshot's, by their number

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


def snapshot_path(document: str) -> str:
    return document.rpartition(".")[0] + ".pins"
