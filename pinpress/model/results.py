"""What a command found."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pinpress.model.accounts import Account, Kind
from pinpress.model.problems import Problem, each_once, errors
from pinpress.model.runs import Ran


class Coverage(NamedTuple):
    """How much of one document was checked. A result is a number that is not exempt or given."""

    file: str
    results: int
    compared: int
    against: tuple[str, ...]  # the files and scripts, or the document itself for its own cells


@dataclass(frozen=True)
class Result:
    """What `build` or `check` found."""

    problems: tuple[Problem, ...] = ()
    numbers: tuple[Account, ...] = ()
    totals: Mapping[Kind, int] = field(default_factory=dict)
    posts: Mapping[str, tuple[Problem, ...]] = field(default_factory=dict)
    ran: tuple[Ran, ...] = ()
    cached: tuple[str, ...] = ()
    written: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[Problem, ...] = ()
    documents: int = 0  # how many of `posts` belong to no site
    pages: int = 0
    coverage: tuple[Coverage, ...] = ()  # of each document of no site

    @classmethod
    def of(cls, found: Iterable[Problem], *, strict: bool = False, **others: Any) -> "Result":
        """Parts the warnings from the problems. With `strict` they are problems too."""
        found = each_once(found)
        warnings = tuple(problem for problem in found if problem.warning)
        return cls(found if strict else errors(found), warnings=warnings, **others)

    @property
    def ok(self) -> bool:
        return not self.problems
