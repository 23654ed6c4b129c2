"""What is wrong with a document or a site, and where."""

import re
import shlex
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

ProblemCode = Literal[
    "drift",
    "reread",
    "false-claim",
    "bad-claim",
    "arithmetic",
    "unaccounted",
    "unsure",
    "unpinned",
    "output-changed",
    "script-failed",
    "broken-link",
    "bad-math",
    "bad-input",
    "mismatch",
    "frozen",
    "unchecked",
    "secret",
]
WarningCode = Literal[
    "skipped-file",
    "dropped-output",
    "unsupported",
    "script-warning",
    "mismatch",
    "truncated",
    "maybe-draft",
    "future-date",
    "no-url",
    "large-figure",
    "orphan-snapshot",
    "unpinned",
    "unaccounted",
    "unsure",
    "arithmetic",
    "reread",
]

COMMAND = "python build.py"


@dataclass(frozen=True)
class Problem:
    """One fault, or a warning. `file` is relative to the site. `line` and `column` count from 1,
    and in a notebook from the start of the `cell`."""

    file: str
    line: int
    column: int
    code: ProblemCode | WarningCode
    message: str
    help: str
    width: int = 0
    label: str = ""
    detail: str = ""
    cell: int | None = None
    warning: bool = False
    note: str = ""
    minor: bool = False  # of a `reread`: it is confirmed together with the others of its kind

    def __lt__(self, other: "Problem") -> bool:
        return _order(self) < _order(other)

    @property
    def where(self) -> "Location":
        return Location(self.file, self.line, self.column, self.width, self.cell or 0)


class Location(NamedTuple):
    file: str
    line: int = 1
    column: int = 1
    width: int = 0
    cell: int = 0  # from 1 in a notebook, counting every cell

    @property
    def row(self) -> str:
        """The file and line, as messages give them and `--retie` takes them."""
        cell = f":cell {self.cell}" if self.cell else ""
        return f"{self.file}{cell}:{self.line}"

    def __str__(self) -> str:
        return f"{self.row}:{self.column}"

    def problem(
        self, code: ProblemCode, message: str, help: str, *, label: str = "", detail: str = ""
    ) -> Problem:
        file, line, column, width, cell = self
        return Problem(file, line, column, code, message, help, width, label, detail, cell or None)

    def warning(
        self, code: WarningCode, message: str, help: str, *, label: str = "", detail: str = ""
    ) -> Problem:
        problem = self.problem("bad-input", message, help, label=label, detail=detail)
        return replace(problem, code=code, warning=True)

    def refuse(self, message: str, help: str) -> "SiteError":
        return SiteError(self.problem("bad-input", message, help))


class SiteError(Exception):
    """Problems that stop the work on one file, or on the site."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems


class UsageError(ValueError):
    """The caller named a site, post or line that does not exist."""


def _order(problem: Problem) -> tuple[str, int, int, int, str, str]:
    return (
        problem.file,
        problem.cell or 0,
        problem.line,
        problem.column,
        problem.code,
        problem.message,
    )


def each_once(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    return tuple({_order(problem): problem for problem in sorted(problems)}.values())


def errors(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    return tuple(problem for problem in problems if not problem.warning)


def unless_ignored(problems: Iterable[Problem], ignore: Collection[str]) -> tuple[Problem, ...]:
    """Only a warning can be ignored."""
    return each_once(p for p in problems if not (p.warning and p.code in ignore))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def did_you_mean(name: str, known: Iterable[str], otherwise: str) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(name, sorted(known), n=1, cutoff=0.6)
    return f"did you mean `{nearest[0]}`?" if nearest else otherwise


def shell_word(text: str) -> str:
    """Quoted where it needs to be, in the way that Windows' shells understand too."""
    if re.fullmatch(r"[\w./:=@+-]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'
