"""What is left to do in each document, for the list of them all."""

from collections.abc import Iterable
from typing import NamedTuple

from pinpress.commands.pin import SETTLED_BY_PIN
from pinpress.model.problems import Problem, count

_OF_NUMBERS = (
    "drift",
    "mismatch",
    "unaccounted",
    "unsure",
    "arithmetic",
    "false-claim",
    "bad-claim",
)


class Listed(NamedTuple):
    path: str
    title: str
    href: str
    numbers: int
    passages: int
    others: int  # problems that no answer settles
    pin: bool
    running: bool = False

    @property
    def is_done(self) -> bool:
        return not any(self[3:])

    def in_words(self) -> str:
        """Empty if it is done."""
        parts = {
            f"{count(self.numbers, 'number')} to settle": self.numbers,
            f"{count(self.passages, 'passage')} to reread": self.passages,
            count(self.others, "other problem"): self.others,
            "needs a pin": self.pin,
            "a script is running": self.running,
        }
        return ", ".join(words for words, holds in parts.items() if holds)


def left_in(problems: Iterable[Problem]) -> tuple[int, int, int, bool]:
    found = list(problems)
    return (
        sum(problem.code in _OF_NUMBERS for problem in found),
        sum(problem.code == "reread" for problem in found),
        sum(not (problem.warning or is_shown_in_place(problem)) for problem in found),
        any(problem.code in SETTLED_BY_PIN for problem in found),
    )


def is_shown_in_place(problem: Problem) -> bool:
    return problem.code in (*_OF_NUMBERS, *SETTLED_BY_PIN, "reread")
