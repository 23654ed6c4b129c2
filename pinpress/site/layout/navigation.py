"""Orders the posts, and groups them by tag and by series."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from pinpress.files import digest
from pinpress.site.content.post_types import PostInfo

# Windows can't make a folder of these names. Elsewhere their addresses are released, and stay.
_RESERVED = (
    re.compile(r"aux|con|nul|prn|(?:com|lpt)\d") if sys.platform == "win32" else re.compile("")
)


class Tag(NamedTuple):
    name: str
    address: str
    posts: list[PostInfo]


def tag_slug(name: str) -> str:
    """Tags that differ in case or spacing share a page; any other difference keeps them apart."""
    folded = re.sub(r"[\s_-]+", "-", normalize("NFC", name).casefold()).strip("-")
    slug = re.sub(r"[^\w-]+", "-", folded.replace("+", "-plus").replace("#", "-sharp")).strip("-")[
        :50
    ]
    return (
        slug
        if slug == folded.replace("+", "-plus").replace("#", "-sharp")
        and slug
        and not _RESERVED.fullmatch(slug)
        else f"{slug}-{digest(folded)[:6]}".lstrip("-")
    )


def tag_address(name: str) -> str:
    return f"tags/{tag_slug(name)}/index.html"


def in_reading_order(posts: Iterable[PostInfo]) -> list[PostInfo]:
    """The parts of a series stand together, from the first, where the first in the list stood."""
    groups = defaultdict(list)
    for post in posts:
        groups[post.series.casefold() or post.source].append(post)
    return [p for group in groups.values() for p in sorted(group, key=lambda p: p.series_position)]


def _placed_in_series(posts: list[PostInfo]) -> list[PostInfo]:
    series, placed = defaultdict(list), {}
    for info in sorted(
        (p for p in posts if p.series and p.listed), key=lambda p: (p.part is None, p.part or 0)
    ):
        series[info.series.casefold()].append(info)
    for parts in series.values():
        for position, info in enumerate(parts, 1):
            placed[info.source] = info._replace(
                series_position=position, series_length=len(parts), series_start=parts[0].address
            )
    return [placed.get(info.source, info) for info in posts]


class Navigation:
    def __init__(self, posts: Iterable[PostInfo]) -> None:
        ordered = sorted(
            posts, key=lambda c: (c.date is not None, c.date or 0, c.series, c.part or 0, c.name)
        )
        ordered = _placed_in_series(ordered)
        self.by_source = {info.source: info for info in ordered}
        listed = [info for info in ordered if info.listed]
        pages = (info for info in listed if info.is_page and info.address != "index.html")
        self.pages = [page for page in pages if "/" not in page.name and page.name != "404"]
        self.oldest_first = [info for info in listed if not info.is_page]
        self.posts = self.oldest_first[::-1]
        self._slugs: dict[str, str] = {}
        self._tags: dict[str, Tag] = {}
        self.series: dict[str, list[PostInfo]] = {}
        for info in self.oldest_first:
            for tag in self.tags_of(info):
                tag.posts.append(info)
            if info.series:
                self.series.setdefault(info.series.casefold(), []).append(info)
        for tag in self._tags.values():
            tag.posts.reverse()
        for parts in self.series.values():
            parts.sort(key=lambda info: info.series_position)
        self.tags = [self._tags[slug] for slug in sorted(self._tags)]

    def tags_of(self, info: PostInfo) -> list[Tag]:
        """A tag is spelled as in the oldest post that has it."""
        names = info.tags if info.listed else ()
        for name in names:
            if name not in self._slugs:
                slug = self._slugs[name] = tag_slug(name)
                self._tags.setdefault(slug, Tag(name, tag_address(name), []))
        return [self._tags[slug] for slug in dict.fromkeys(self._slugs[name] for name in names)]
