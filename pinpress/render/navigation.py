"""Orders the posts, and groups them by tag and by series."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from pinpress.files import digest
from pinpress.model.posts import Card


class Tag(NamedTuple):
    name: str
    address: str
    posts: list[Card]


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
    def __init__(self, cards: Iterable[Card]) -> None:
        ordered = sorted(
            cards, key=lambda c: (c.date is not None, c.date or 0, c.series, c.part or 0, c.name)
        )
        self.pages = [card for card in ordered if card.is_page and "/" not in card.name]
        self.oldest_first = [card for card in ordered if not card.is_page]
        self.posts = self.oldest_first[::-1]
        self._slugs: dict[str, str] = {}
        self._tags: dict[str, Tag] = {}
        self.series: dict[str, list[Card]] = {}
        for card in self.oldest_first:
            for tag in self.tags_of(card):
                tag.posts.append(card)
            if card.series:
                self.series.setdefault(card.series.casefold(), []).append(card)
        for tag in self._tags.values():
            tag.posts.reverse()
        for parts in self.series.values():
            parts.sort(key=lambda card: (card.part is None, card.part or 0))
        self.tags = [self._tags[slug] for slug in sorted(self._tags)]

    def tags_of(self, card: Card) -> list[Tag]:
        """A tag is spelled as in the oldest post that has it."""
        for name in card.tags:
            if name not in self._slugs:
                slug = self._slugs[name] = tag_slug(name)
                self._tags.setdefault(slug, Tag(name, f"tags/{slug}/index.html", []))
        return [self._tags[slug] for slug in dict.fromkeys(self._slugs[name] for name in card.tags)]
