"""What becomes of one number: its account, its source, and what is wrong with it if anything."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.prose.mentions import Mention
from pinpress.model.accounts import CHECKED
from pinpress.model.snapshots import Kind

Fault = Literal[
    "",
    "mismatch",  # its sentence clearly means another value
    "cut",  # digits were dropped, where they should have been rounded
    "false",  # it is a bound that does not hold
    "drift",  # its source gave it, and has moved
    "gone",  # its source is no longer there
    "edited",  # it was changed within a sum, which still holds
]


class Outcome(NamedTuple):
    account: Kind
    sources: tuple[Candidate, ...] = ()  # with a fault, what the number should have been
    fault: Fault = ""
    mendable: bool = False  # `fix` may write the source's value
    obstacle: str = ""  # or why it may not
    unpinned: bool = False  # the snapshot doesn't have it yet
    doubted: bool = False  # its fault is only a warning, since it may be about something else

    @property
    def is_sure(self) -> bool:
        return self.account in CHECKED and not self.fault


def explained(mention: Mention, sources: Sequence[Candidate]) -> Outcome:
    return Outcome("worked" if sources[0].is_worked(mention.number) else "traced", tuple(sources))
