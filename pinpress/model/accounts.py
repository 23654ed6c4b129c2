"""What checking says of a post's numbers, and the snapshot that it compares them with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pinpress.model.problems import Location, Problem

Kind = Literal["bound", "traced", "worked", "given", "exempt", "unaccounted"]
KINDS: tuple[Kind, ...] = ("bound", "traced", "worked", "given", "exempt", "unaccounted")
CHECKED = KINDS[:3]

SNAPSHOT_HEADER = "pinpress snapshot, format"
SNAPSHOT_FORMAT = 1


class Account(NamedTuple):
    """A number in a post, and why it may stand there."""

    file: str
    line: int
    column: int
    text: str
    account: Kind
    source: str
    value: str = ""
    start: int = 0
    end: int = 0


class Place(NamedTuple):
    """Where a value comes from: a variable or table cell, or a spot in the printed output.

    A spot's `key` is its line with `#` for each number but those that label the row.
    """

    script: str
    key: str
    column: int = 0  # which number of the line; 0 for a variable or cell
    under: str = ""  # the line above that tells like rows apart
    row: int = 0  # the position among like rows, where nothing else tells them apart
    of: int = 1  # how many lines had these words
    negated: bool = False  # the prose gives the size of a negative value


class Tie(NamedTuple):
    text: str
    context: str  # the words around it, which tell equal numbers apart
    places: tuple[Place, ...]


@dataclass(frozen=True)
class Snapshot:
    outputs: Mapping[
        str, tuple[str, ...]
    ]  # by heading: "output sweep.py", "table sweep.py results"
    ties: tuple[Tie, ...]


class Edit(NamedTuple):
    where: Location
    old: str
    new: str


@dataclass(frozen=True)
class Verdict:
    problems: tuple[Problem, ...]
    accounts: tuple[Account, ...]
    statements: Mapping[int, str]  # the expressions of claims in words that hold, by offset
    snapshot: Snapshot | None = None  # what `pin` would write; None for a post without scripts
    edits: tuple[Edit, ...] = ()
    fixable: frozenset[Problem] = frozenset()
    suspects: tuple[Account, ...] = ()  # unchecked numbers that equal a value that changed
    pinned: Snapshot | None = None  # the snapshot as it stands


class Trial(NamedTuple):
    number: Account
    missed: tuple[str, ...]  # the changed forms that would still publish


class Review(NamedTuple):
    """What became of one post. `problems` are the ones that still need a person."""

    path: str
    problems: tuple[Problem, ...] = ()
    changes: str = ""
    suspects: tuple[Account, ...] = ()
    needs_pin: bool = False
    trials: tuple[Trial, ...] = ()


def snapshot_path(document: str) -> str:
    return document.rpartition(".")[0] + ".pins"
