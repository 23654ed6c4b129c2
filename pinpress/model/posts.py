"""A post as read: its text, its tree, its prose, and what it asks of the rest of the site."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from pinpress.model.problems import Location, Problem
from pinpress.model.runs import Script

# Stands in prose for what holds no numbers but is not nothing: inline code, a LaTeX command.
OPAQUE = "\ufffc"


@dataclass(frozen=True)
class Source:
    """A file's text with `\\n` line ends. Every offset in a post is an index into it."""

    path: str
    text: str

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def at(self, start: int, end: int = 0) -> Location:
        line = bisect_right(self._line_starts, start)
        return Location(
            self.path, line, start - self._line_starts[line - 1] + 1, max(0, end - start)
        )


class Node:
    """An element of the Markdown tree. `offsets[i]` is where `text[i]` stands in the source."""

    __slots__ = ("attrs", "children", "end", "kind", "offsets", "start", "text")

    def __init__(
        self, kind: str, start: int, end: int, text: str = "", offsets: Sequence[int] = ()
    ) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.text = text
        self.offsets = offsets
        self.attrs: dict[str, Any] = {}
        self.children: list[Node] = []

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.children:
                pending += node.children[::-1]

    def plain(self) -> str:
        shown = ("text", "code", "math", "break")
        return " ".join("".join(n.text for n in self.walk() if n.kind in shown).split())


class Claim(NamedTuple):
    """`[text](=expression)`. `start` and `end` index the passage; `at` is the bracket's offset."""

    start: int
    end: int
    expression: str
    at: int
    until: int


class Passage(NamedTuple):
    """A stretch of prose as the reader sees it, with the source offset of each character."""

    text: str
    offsets: Sequence[int]
    kind: str = "paragraph"  # or "heading", "pre"
    claims: tuple[Claim, ...] = ()
    math: tuple[range, ...] = ()

    def in_math(self, index: int) -> bool:
        after = bisect_right(self.math, index, key=lambda span: span.start)
        return after > 0 and index in self.math[after - 1]

    def claim_at(self, index: int) -> Claim | None:
        after = bisect_right(self.claims, index, key=lambda claim: claim.start)
        return self.claims[after - 1] if after and index < self.claims[after - 1].end else None


class Call(NamedTuple):
    name: str
    script: str  # its label
    target: str | int | None
    where: Location
    digits: int | None = None


class Link(NamedTuple):
    """An internal link: the published file and anchor that it needs, and the file to copy there."""

    written: str
    address: str
    anchor: str
    where: Location
    asset: str = ""


class Card(NamedTuple):
    """What other pages know about a post. Templates get these as `post` and `posts`."""

    source: str
    name: str
    address: str
    is_page: bool
    title: str
    date: datetime | None
    author: str
    summary: str
    tags: tuple[str, ...]
    series: str
    part: int | None
    draft: bool
    minutes: int
    extra: Mapping[str, Any]


class Needs(NamedTuple):
    """The scripts that a post names: by file, by a claim's first word, and in its `run` fences."""

    files: tuple[tuple[str, Location], ...] = ()
    names: tuple[str, ...] = ()
    embedded: Script | None = None


@dataclass(frozen=True)
class Rules:
    """The front matter that steers checking."""

    given: tuple[str, ...] = ()
    lenient: bool = False
    volatile: tuple[str, ...] = ()
    given_at: Location = field(default_factory=lambda: Location(""))


@dataclass(frozen=True)
class Post:
    source: Source
    card: Card
    rules: Rules
    tree: Node
    passages: tuple[Passage, ...]
    calls: tuple[Call, ...]
    needs: Needs
    links: tuple[Link, ...]
    anchors: frozenset[str]
    problems: tuple[Problem, ...]


def snapshot_path(post_path: str) -> str:
    return post_path.rpartition(".")[0] + ".pins"
