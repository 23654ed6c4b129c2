"""What the cache keeps of a post: its outline, and its rendered body."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pinpress.model.accounts import Account
from pinpress.model.documents import Needs
from pinpress.model.problems import Problem
from pinpress.site.post_types import Link, PostInfo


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
class RenderedPost:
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


class Outline(NamedTuple):
    """What the rest of a build needs of a post, small enough to load for every post every time."""

    text: str  # the digest of its Markdown
    info: PostInfo
    info_key: str
    needs: Needs
    links: tuple[Link, ...]
    anchors: frozenset[str]
    stamp: str = ""  # the digest of all that its rendered was made from
    sound: bool = False  # rendered, and without a problem
    totals: tuple[int, ...] = ()
    files: tuple[tuple[str, str], ...] = ()  # the address and digest of each file of its rendered
    listings: tuple[str, ...] = ()
    warnings: tuple[Problem, ...] = ()
