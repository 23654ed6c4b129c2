"""What is wrong with a site, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Code = Literal[
    "drift",
    "false-claim",
    "bad-claim",
    "arithmetic",
    "unaccounted",
    "unpinned",
    "output-changed",
    "script-failed",
    "broken-link",
    "bad-math",
    "bad-input",
]

COMMAND = "python build.py"


@dataclass(frozen=True, order=True)
class Problem:
    """One fault. `file` is relative to the site; `line` and `column` count from 1."""

    file: str
    line: int
    column: int
    code: Code
    message: str
    help: str
    width: int = 0
    label: str = ""
    detail: str = ""


class Location(NamedTuple):
    file: str
    line: int = 1
    column: int = 1
    width: int = 0

    def problem(
        self, code: Code, message: str, help: str, *, label: str = "", detail: str = ""
    ) -> Problem:
        return Problem(
            self.file, self.line, self.column, code, message, help, self.width, label, detail
        )

    def refuse(self, message: str, help: str) -> "SiteError":
        return SiteError(self.problem("bad-input", message, help))


class SiteError(Exception):
    """Problems that stop the work on one file, or on the site."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems


class UsageError(ValueError):
    """The caller named a site, post or line that does not exist."""


def each_once(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    return tuple(
        {(p.file, p.line, p.column, p.code, p.message): p for p in sorted(problems)}.values()
    )


def did_you_mean(name: str, known: Iterable[str], otherwise: str) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(name, sorted(known), n=1, cutoff=0.6)
    return f"did you mean `{nearest[0]}`?" if nearest else otherwise
