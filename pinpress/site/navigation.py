"""Orders the posts, and groups them by tag and by series."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from pinpress.files import digest
from pinpress.site.post_types import PostInfo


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
        if slug == folded.replace("+", "-plus").replace("#", "-sharp") and slug
        else f"{slug}-{digest(folded)[:6]}".lstrip("-")
    )


class Navigation:
    def __init__(self, posts: Iterable[PostInfo]) -> None:
        ordered = sorted(
            posts, key=lambda c: (c.date is not None, c.date or 0, c.series, c.part or 0, c.name)
        )
        self.pages = [info for info in ordered if info.is_page and "/" not in info.name]
        self.oldest_first = [info for info in ordered if not info.is_page]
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
            parts.sort(key=lambda info: (info.part is None, info.part or 0))
        self.tags = [self._tags[slug] for slug in sorted(self._tags)]

    def tags_of(self, info: PostInfo) -> list[Tag]:
        """A tag is spelled as in the oldest post that has it."""
        for name in info.tags:
            if name not in self._slugs:
                slug = self._slugs[name] = tag_slug(name)
                self._tags.setdefault(slug, Tag(name, f"tags/{slug}/index.html", []))
        return [self._tags[slug] for slug in dict.fromkeys(self._slugs[name] for name in info.tags)]
