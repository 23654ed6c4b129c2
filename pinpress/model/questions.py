"""What pinpress asks an author, and what they can answer.

These are plain values: the terminal, the browser and the editor are three views of them. A number
or a passage is known by the offset in the document's source at which it starts.
"""

from typing import NamedTuple

from pinpress.model.facts import Exhibit, Place
from pinpress.model.problems import Location
from pinpress.model.snapshots import Operation, Reading, Snapshot


class Edit(NamedTuple):
    where: Location
    old: str
    new: str


class Pick(NamedTuple):
    """The number comes from this result, from a step between these two, or from an expression,
    which is a place with no script. If it disagrees, it is rewritten."""

    number: int
    places: tuple[Place, ...]
    operation: Operation = ""
    reading: Reading | None = None  # None takes the one that comes closest to the number

    @classmethod
    def expression(cls, number: int, text: str) -> "Pick":
        return cls(number, (Place("", text.strip().removeprefix("=").strip()),))


class Given(NamedTuple):
    """The number is no result of this document."""

    number: int


class Retype(NamedTuple):
    """The number should be this one. It is then checked as any other."""

    number: int
    text: str


class Confirm(NamedTuple):
    """The passage is right, with the numbers that `fix` is sure of mended."""

    passage: int
    independent: bool = False  # and no result bears on its words, until it is edited


class ConfirmRest(NamedTuple):
    """So are all the passages that are shown together."""


Answer = Pick | Given | Retype | Confirm | ConfirmRest


class AnswerError(ValueError):
    """Says why an answer can't be taken. Nothing was changed."""


class Applied(NamedTuple):
    """What an answer comes to."""

    edits: tuple[Edit, ...]  # to the prose
    snapshot: Snapshot | None  # None if there is none to write


class Choice(NamedTuple):
    """A value that the sentence may mean, whether or not it agrees."""

    text: str  # the number as it would stand
    source: str
    answer: Pick | Retype
    agrees: bool
    exhibits: tuple[Exhibit, ...] = ()  # where a reader can see it


class Question(NamedTuple):
    """A number that needs a person."""

    where: Location
    span: range  # in the source
    text: str
    message: str
    choices: tuple[Choice, ...] = ()  # the likeliest first
    mend: str = ""  # what `fix` is sure that it should be
    pressing: bool = True  # False where it is no problem and no warning as it stands
    acceptable: bool = False  # `pin --accept` may take it as given
    in_a_claim: bool = False  # its source is written in the prose, so only an edit can change that
    keeps_its_cell: bool = False  # it is in a table, and the first choice is where it came from


class Rewritten(NamedTuple):
    """A number that has been mended since its passage was last confirmed."""

    span: range
    old: str
    new: str


class Doubt(NamedTuple):
    """A passage that needs a person: for its numbers, or to be reread."""

    where: Location
    span: range
    questions: tuple[Question, ...] = ()
    reason: str = ""  # why it is to be reread, if it is
    changes: str = ""
    minor: bool = False  # it can be confirmed together with the others of its kind
    rewritten: tuple[Rewritten, ...] = ()

    @property
    def open_questions(self) -> list[Question]:
        """Those that have to be answered before the passage can be confirmed."""
        return [q for q in self.questions if q.pressing and not q.mend]

    @property
    def cells_as_before(self) -> list[Question]:
        """A table's open numbers that can be answered at once, each with its first choice."""
        found = [q for q in self.open_questions if q.keeps_its_cell and q.choices]
        return found if len(found) > 1 else []

    @property
    def is_among_the_rest(self) -> bool:
        """Whether it is shown and confirmed together with others, and not by itself."""
        return self.minor and not any(question.pressing for question in self.questions)
