"""Collects everything that a reader takes for the author's words."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from pinpress.documents.latex import as_plain
from pinpress.model.documents import OPAQUE, Claim, Passage
from pinpress.model.nodes import ClaimNode, FenceNode, MathNode, Node, TagNode
from pinpress.patterns import regex

_SPANS = ("em", "strong", "del", "link", "html-span")
_ASIDES = ("quote", "del")
_ASIDE_TAGS = ("blockquote", "q", "del", "s", "strike")
_CODE_TAGS = ("code", "kbd", "samp", "tt")
_INLINE_TAGS = (
    "a",
    "abbr",
    "b",
    "big",
    "del",
    "em",
    "font",
    "i",
    "ins",
    "mark",
    "s",
    "small",
    "span",
)
_DIGIT, _ANY = regex(r"\d"), regex(r"\S")


def passages(roots: Iterable[Node], *, with_numbers: bool = False) -> tuple[Passage, ...]:
    """In reading order: all, or only those with a digit or a claim."""
    found = _Found([], _DIGIT if with_numbers else _ANY, [])
    for root in roots:
        _Collector(found).block(root)
    return tuple(
        sorted(found.passages, key=lambda p: p.offsets[0] if p.offsets else p.claims[0].at)
    )


class _Found(NamedTuple):
    passages: list[Passage]
    wanted: re.Pattern[str]
    asides: list[str]  # those that are open. An HTML one may hold several blocks


class _Collector:
    def __init__(self, found: _Found, kind: str = "paragraph") -> None:
        self.found = found
        self.kind = kind
        self.in_code = False
        self.headers: tuple[str, ...] = ()
        self.table, self.first_in_row = -1, False
        self._block: Node | None = None
        self._clear()

    def block(self, node: Node) -> None:
        self._block = node
        self._add_children(node)
        self._flush()

    def _add_children(self, node: Node) -> None:
        if node.kind in _ASIDES:  # with a colon, so that a stray </del> can't close a ~~
            self.found.asides.append(f":{node.kind}")
        for child in node.children:
            self._add(child)
        if node.kind in _ASIDES:
            self.found.asides.remove(f":{node.kind}")

    def _add(self, node: Node) -> None:
        kind = node.kind
        if kind in ("text", "break"):
            if self.in_code:
                self._put(OPAQUE, (node.start,))
            else:
                self._put(node.text, node.offsets)
        elif kind in _SPANS:
            start = self.length
            self._add_children(node)
            if kind in ("strong", "em"):
                self.emphasis.append(range(min(start, self.length), self.length))
        elif isinstance(node, ClaimNode):
            start = self.length
            self._add_children(node)
            expression = node.expression
            self.claims.append(
                Claim(min(start, self.length), self.length, expression, node.start, node.end)
            )
        elif isinstance(node, MathNode):
            text, offsets = as_plain(node.text, node.offsets)
            edge = "\n" if node.display else ""
            self._put(edge, [node.start] * len(edge))
            self.math.append(range(self.length, self.length + len(text)))
            self._put(text + edge, offsets + [node.end - 1] * len(edge))
        elif kind in ("code", "inline-cell", "citation", "reference"):
            self._put(OPAQUE, (node.start,))
        elif kind in ("footnote-reference", "task"):
            self._put(" ", (node.start,))
        elif kind == "image":
            _Collector(self.found).block(node)
            self._put(OPAQUE, (node.start,))
        elif isinstance(node, TagNode):
            self._tag(node)
        elif kind == "table":
            self._flush()
            self._table(node)
        else:
            self._flush()
            if kind != "fence" or (isinstance(node, FenceNode) and node.is_prose):
                inner = {"fence": "pre", "heading": "heading"}.get(kind, "paragraph")
                _Collector(self.found, inner).block(node)

    def _table(self, table: Node) -> None:
        """Each cell is a passage, which knows its column's header and its row's label."""
        head = [cell.plain() for cell in table.children[0].children]
        for row in table.children:
            texts = [cell.plain() for cell in row.children]
            names = [text for text in texts[1:] if not _DIGIT.search(text)]
            for column, cell in enumerate(row.children):
                collector = _Collector(self.found)
                if row.kind != "head":
                    first = f"{head[0]} {texts[0]}" if _DIGIT.match(texts[0]) else texts[0]
                    label = " ".join([first, *names] if column else names)
                    collector.headers = (head[column], label)
                collector.table, collector.first_in_row = table.start, not column
                collector.block(cell)

    def _tag(self, tag: TagNode) -> None:
        name, closes = tag.name, tag.closes
        for attribute in tag.children:
            _Collector(self.found).block(attribute)
        if name in _ASIDE_TAGS and not closes:
            self.found.asides.append(name)
        elif name in self.found.asides:
            self.found.asides.remove(name)
        if name in _CODE_TAGS:
            # Like a fence, <pre><code> is a listing only if it names a language.
            listing = self.kind != "pre" or "language-" in tag.text
            self.in_code = not closes and listing and (self.kind == "pre" or self._is_closed(tag))
        elif name in ("sup", "sub", "br"):
            mark = "" if closes else {"sup": "^", "sub": "_", "br": "\n"}[name]
            if closes and name == "sup" and self.texts[-2:-1] == ["^"]:
                self._bracket_exponent()
            self._put(mark, [tag.start] * len(mark))
        elif name in ("b", "strong", "i", "em", "mark", "u") and not closes:
            self.emphasis.append(range(self.length, self.length + 1))
        elif name and name not in (*_INLINE_TAGS, "strong", "u"):
            self._flush()
            if name == "pre":
                self.kind = "paragraph" if closes else "pre"

    def _bracket_exponent(self) -> None:
        """All of 4<sup>32-24</sup> is raised."""
        text, offsets = self.texts[-1], self.offsets[-1]
        if re.search(r"\d ?[-+−×/] ?\d", text):
            self.texts[-1], self.offsets[-1] = f"({text})", [offsets[0], *offsets, offsets[-1]]
            self.length += 2

    def _is_closed(self, tag: TagNode) -> bool:
        """A tag that is never closed must not hide the rest of its paragraph from the checks."""
        closer = f"</{tag.name}"
        later = (n for n in (self._block or tag).walk() if n.start > tag.start)
        return any(node.text.lower().startswith(closer) for node in later)

    def _put(self, text: str, offsets: Sequence[int]) -> None:
        if self.found.asides:
            self.asides.append(range(self.length, self.length + len(text)))
        self.texts.append(text)
        self.offsets.append(offsets)
        self.length += len(text)

    def _flush(self) -> None:
        if not (self.texts or self.claims):
            return
        text = "".join(self.texts)
        if self.claims or self.found.wanted.search(text):
            offsets = self.offsets[0] if len(self.offsets) == 1 else list(chain(*self.offsets))
            self.found.passages.append(
                Passage(
                    text,
                    offsets,
                    self.kind,
                    tuple(self.claims),
                    tuple(self.math),
                    self.headers,
                    self.table,
                    self.first_in_row,
                    tuple(self.emphasis),
                    tuple(self.asides),
                )
            )
        self._clear()

    def _clear(self) -> None:
        self.texts: list[str] = []
        self.offsets: list[Sequence[int]] = []
        self.claims: list[Claim] = []
        self.math: list[range] = []
        self.emphasis: list[range] = []
        self.asides: list[range] = []
        self.length = 0
