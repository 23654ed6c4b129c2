"""A post once rendered, and what a build reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pinpress.model.accounts import Account, Kind
from pinpress.model.posts import Card, Link, Needs
from pinpress.model.problems import Problem
from pinpress.model.runs import Ran


class Heading(NamedTuple):
    level: int
    id: str
    text: str


class Download(NamedTuple):
    address: str
    scripts: tuple[str, ...]  # their addresses
    missing: tuple[str, ...]
    private: bool  # all that is missing was held back on purpose


@dataclass(frozen=True)
class Sheet:
    """Everything of a post's page that does not depend on other posts."""

    body: str
    title_id: str
    headings: tuple[Heading, ...]
    figures: int
    accounts: tuple[Account, ...]
    files: Mapping[str, bytes]
    listings: Mapping[str, str]  # each script, highlighted, by its address
    download: Download | None
    python: str
    packages: tuple[tuple[str, str], ...]
    memo: dict[str, Any]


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

    @property
    def ok(self) -> bool:
        return not self.problems


class Entry(NamedTuple):
    """What the rest of a build needs of a post, small enough to load for every post every time."""

    text: str  # the digest of its Markdown
    card: Card
    card_key: str
    needs: Needs
    links: tuple[Link, ...]
    anchors: frozenset[str]
    stamp: str = ""  # the digest of all that its sheet was made from
    sound: bool = False  # rendered, and without a problem
    totals: tuple[int, ...] = ()
    files: tuple[tuple[str, str], ...] = ()  # the address and digest of each file of its sheet
    listings: tuple[str, ...] = ()
