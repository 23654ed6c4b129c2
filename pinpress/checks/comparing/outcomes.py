"""The comparison of before with after, for one number: the second table of docs/numbers.md.

Before is a tie, whether it comes from a snapshot, from history or from saved outputs.
"""

from collections.abc import Callable
from enum import Enum, auto

from pinpress.checks.comparing.changes import Change
from pinpress.checks.comparing.guards import obstacle


class Outcome(Enum):
    HOLDS = auto()
    CORRECTED = auto()  # the author wrote the new value, and it only has to be pinned
    NEW = auto()  # it is another number now, and the tie does not pass to it
    REREAD = auto()
    FALSE_BOUND = auto()
    MISPLACED = auto()
    MISTYPED = auto()
    SUM_EDITED = auto()
    MEND = auto()
    ASK = auto()


def _is_another_number(c: Change) -> bool:
    """Edited or reworded, so that it now has a better explanation than the tie has."""
    if c.tie.kind in ("given", "watched", "limit"):
        return c.edited or c.reworded or (c.tie.kind == "limit" and not c.bound)
    if c.edited:
        return not c.meant_holds and (c.is_unsure or c.reworded or c.is_gone or c.rival_holds)
    return c.is_better_explained


# The first row that applies is the outcome.
TABLE: tuple[tuple[Callable[[Change], object], Outcome], ...] = (
    (lambda c: c.recalled and (c.edited or c.reworded) and not c.is_mistyped, Outcome.NEW),
    (lambda c: c.recalled and not (c.all_hold or c.edited or c.has_surely_moved), Outcome.REREAD),
    (lambda c: c.edited and c.swapped and c.is_sure and not c.meant_holds, Outcome.ASK),
    (lambda c: c.edited and c.in_sum and c.is_unsure and not c.any_holds, Outcome.SUM_EDITED),
    (_is_another_number, Outcome.NEW),
    (lambda c: c.edited and c.meant_holds, Outcome.CORRECTED),
    (lambda c: c.all_hold and c.names_another_value, Outcome.MISPLACED),
    (lambda c: c.all_hold, Outcome.HOLDS),
    (lambda c: c.tie.kind in ("given", "watched"), Outcome.REREAD),
    (lambda c: c.tie.kind == "limit" and not c.is_gone, Outcome.FALSE_BOUND),
    (lambda c: c.edited and c.in_sum and not c.has_moved, Outcome.SUM_EDITED),
    (lambda c: c.is_mistyped, Outcome.MISTYPED),
    (lambda c: not obstacle(c), Outcome.MEND),
)


def compare(change: Change) -> Outcome:
    return next((outcome for applies, outcome in TABLE if applies(change)), Outcome.ASK)
