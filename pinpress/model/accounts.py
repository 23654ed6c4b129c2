"""What checking says of a post's numbers, and the snapshot that it compares them with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pinpress.model.facts import Origin, Place
from pinpress.model.problems import Location, Problem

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

    @property
    def where(self) -> Location:
        return Location(self.file, self.line, self.column, len(self.text), self.cell or 0)


TieKind = Literal["traced", "unsure", "limit", "given"]


class Tie(NamedTuple):
    """What the snapshot says of one number in one sentence. A `limit` is a bound, like p < 0.05."""

    kind: TieKind
    text: str
    context: str  # the words around it, with @ in its place
    places: tuple[Place, ...] = ()
    named: tuple[str, ...] = ()  # the labels that the sentence and the fact shared


class OldPlace(NamedTuple):
    """A place in format 1. In printed output, `key` is the line with `#` for its numbers."""

    script: str
    key: str
    column: int = 0  # which number of the line; 0 for a variable or cell
    under: str = ""  # the line above that tells like rows apart
    row: int = 0  # the position among like rows, where nothing else tells them apart
    of: int = 1  # how many lines had these words
    negated: bool = False


class OldTie(NamedTuple):
    text: str
    context: str
    places: tuple[OldPlace, ...]


@dataclass(frozen=True)
class Snapshot:
    outputs: Mapping[str, tuple[str, ...]]  # by heading: "output fit.py", "table fit.py results"
    ties: tuple[Tie, ...] = ()
    old_ties: tuple[OldTie, ...] | None = None  # in format 1, in place of `ties`


class Edit(NamedTuple):
    where: Location
    old: str
    new: str


class Choice(NamedTuple):
    """One answer to a question: the tie to record, and the edits that make the number agree."""

    label: str
    tie: Tie
    edits: tuple[Edit, ...] = ()


class Question(NamedTuple):
    """A number that needs a person. One with no `message` is only there for `pin --accept`."""

    where: Location
    message: str
    sentence: str
    choices: tuple[Choice, ...]
    given: Tie
    acceptable: bool = False  # merely unaccounted, so that `pin --accept` may take it as given


class Statement(NamedTuple):
    """A claim in words that holds."""

    expression: str
    origin: Origin | None
    values: str = ""  # of a comparison, like "0.403 < 0.439"


@dataclass(frozen=True)
class Verdict:
    problems: tuple[Problem, ...]  # and warnings
    accounts: tuple[Account, ...]
    statements: Mapping[int, Statement]  # by offset
    snapshot: Snapshot | None = None  # what `pin` would write; None where there is no script
    edits: tuple[Edit, ...] = ()
    fixable: frozenset[Problem] = frozenset()
    suspects: tuple[Account, ...] = ()  # unchecked numbers that equal a value that changed
    questions: tuple[Question, ...] = ()
    ties: Mapping[Location, Tie] = field(default_factory=dict)  # the snapshot's, by their number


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
    suspects: tuple[Account, ...] = ()
    needs_pin: bool = False
    trials: tuple[Trial, ...] = ()
    swaps: tuple[Swap, ...] = ()


def snapshot_path(document: str) -> str:
    return document.rpartition(".")[0] + ".pins"
