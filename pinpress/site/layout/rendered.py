"""What the cache keeps of a post: its outline, and its rendered body."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from pinpress.model.accounts import Account
from pinpress.model.documents import Needs
from pinpress.model.problems import Problem
from pinpress.site.content.post_types import Link, PostInfo


class Heading(NamedTuple):
    level: int
    id: str
    text: str


class Download(NamedTuple):
    address: str
    scripts: tuple[str, ...]  # their addresses
    missing: tuple[str, ...]
    private: bool  # all that is missing was held back on purpose
    notebook: bool = False


class Spot(NamedTuple):
    """A line of output, a table's row or a cell, with its anchor."""

    id: str
    text: str
    cells: tuple["Spot", ...] = ()


class Shown(NamedTuple):
    rows: tuple[Spot, ...]  # of a table, the first is its header
    is_table: bool = False
    name: str = ""  # of a variable


class Quoting(NamedTuple):
    """A number whose receipt leads to an anchor of a script's page."""

    anchor: str
    id: str  # the number's own in its post; empty for one that has none, as in a formula
    words: str


class Listing(NamedTuple):
    """A script's page."""

    html: str  # its code, highlighted
    printed: tuple[tuple[int, tuple[str, ...]], ...] = ()  # each cell's last line, and its output
    helpers: tuple[str, ...] = ()  # the addresses of the modules that it imports
    outputs: tuple[tuple[Shown, ...], ...] = ()  # by cell
    tables: tuple[Shown, ...] = ()  # the variables that the post shows
    mentions: tuple[Quoting, ...] = ()


class Receipt(NamedTuple):
    text: str
    account: str
    words: str
    value: str
    href: str = ""


class Cover(NamedTuple):
    """The picture that stands for a post."""

    address: str = ""
    is_a_plot: bool = False


@dataclass(frozen=True)
class RenderedPost:
    """Everything of a post's page that does not depend on other posts."""

    body: str
    title_id: str
    headings: tuple[Heading, ...]
    figures: int
    accounts: tuple[Account, ...]
    files: Mapping[str, bytes]
    listings: Mapping[str, Listing]  # by the script's address
    download: Download | None
    python: str
    packages: tuple[tuple[str, str], ...]
    receipts: tuple[Receipt, ...]
    saved: bool
    preview: str  # the address of its first figure as a picture, for a link's card
    links: tuple[Link, ...]  # those in its outputs
    cover: Cover
    computed: datetime | None  # of one that is frozen


class Outline(NamedTuple):
    """What the rest of a build needs of a post, small enough to load for every post every time."""

    text: str  # the digest of its Markdown
    info: PostInfo
    info_key: str
    needs: Needs
    links: tuple[Link, ...]
    anchors: frozenset[str]
    bibliographies: tuple[str, ...]
    ignore: tuple[str, ...]
    included: tuple[str, ...]  # the notebook that it shows, if any
    omission: tuple[Problem, ...]
    follows_the_clock: bool
    stamp: str = ""  # the digest of all that its page was made from
    sound: bool = False  # rendered, and without a problem
    totals: tuple[int, ...] = ()
    files: tuple[tuple[str, str], ...] = ()  # the address and digest of each file that it brings
    listings: tuple[tuple[str, str], ...] = ()  # with the digest of its output, if it has run
    warnings: tuple[Problem, ...] = ()
    archive: str = ""
    output_links: tuple[Link, ...] = ()
    cover: Cover = Cover()
