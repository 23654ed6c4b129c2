"""A post: a document with an address."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from pinpress.model.documents import Document
from pinpress.model.problems import Location, Problem


class Link(NamedTuple):
    """An internal link: the published file and anchor that it needs, and the file to copy there."""

    written: str
    address: str
    anchor: str
    where: Location
    asset: str = ""


class PostInfo(NamedTuple):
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


@dataclass(frozen=True)
class Post:
    document: Document
    info: PostInfo
    links: tuple[Link, ...]
    anchors: frozenset[str]
    problems: tuple[Problem, ...]  # those that it has as a post, and not as a document
