"""A post: a document with an address."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from pinpress.model.documents import Document
from pinpress.model.problems import Location, Problem
from pinpress.model.runs import OWN_CODE, Run, Sources

if TYPE_CHECKING:
    from pinpress.documents.fields import Fields


class Link(NamedTuple):
    """An internal link: the published file and anchor that it needs, and the file to copy there."""

    written: str
    address: str
    anchor: str
    where: Location
    asset: str = ""
    post: str = ""  # the post that it names, whose address may be its own to choose
    optional: bool = False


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
    image: str = ""
    redirects: tuple[str, ...] = ()
    # Its place in its series, once all the posts are known.
    series_position: int = 0
    series_length: int = 0
    series_start: str = ""
    opening: str = ""  # its first sentences, if it has no summary
    comments: bool = True
    listed: bool = True  # in lists, the feed, the sitemap and search
    # Once it has been rendered.
    thumbnail: str = ""
    thumbnail_is_a_plot: bool = False

    @property
    def folder(self) -> str:
        """Where its figures and its download are published."""
        return self.address.removesuffix("/index.html").removesuffix(".html")


@dataclass(frozen=True)
class Post:
    document: Document
    fields: "Fields"
    info: PostInfo
    links: tuple[Link, ...]
    anchors: frozenset[str]
    problems: tuple[Problem, ...]  # those that it has as a post, and not as a document
    data: bytes = b""
    saved: Run | None = None  # a notebook's outputs, where it is not to be run
    bibliographies: tuple[str, ...] = ()
    omission: tuple[Problem, ...] = ()  # why it is a draft, if its author may not expect that
    follows_the_clock: bool = False  # so that it is read again in each build

    def with_saved(self, sources: Sources) -> Sources:
        return (
            sources._replace(runs={OWN_CODE: self.saved, **sources.runs}) if self.saved else sources
        )
