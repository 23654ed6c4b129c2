"""What an author rereads as one: a passage, or all the cells of a table."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pinpress.documents.prose import passages
from pinpress.english.sentences import sentences
from pinpress.files import digest
from pinpress.model.documents import OPAQUE, Document, Passage


@dataclass(frozen=True, eq=False)
class Block:
    passages: tuple[Passage, ...]

    @property
    def is_table(self) -> bool:
        return self.passages[0].table >= 0

    @cached_property
    def span(self) -> range:
        first, last = self.passages[0], self.passages[-1]
        start = first.table if self.is_table else first.offsets[0]
        ends = [last.offsets[-1] + 1, *(claim.until for claim in last.claims)]
        return range(min([start, *(claim.at for claim in first.claims)]), max(ends))

    @cached_property
    def text(self) -> str:
        return _tidy(" ".join(passage.text for passage in self.passages))

    @cached_property
    def sentences(self) -> tuple[str, ...]:
        """A table is one sentence."""
        if self.is_table:
            return (self.text,)
        return tuple(_tidy(p.text[s.start : s.stop]) for p in self.passages for s in sentences(p))

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(map(as_key, self.sentences))

    @property
    def mark(self) -> str:
        """How a snapshot knows it until its words are edited."""
        words = " ".join(self.keys)
        return words if len(words) <= 60 else f"{words[:50]}… {digest(words)[:8]}"


def _tidy(text: str) -> str:
    return " ".join(text.replace(OPAQUE, "…").split())


def as_key(sentence: str) -> str:
    """Its words, which stay when its numbers are mended."""
    return " ".join(re.findall(r"(?<![\w.])[^\W\d]\w*", sentence)).lower()


class Blocks:
    def __init__(self, document: Document) -> None:
        groups: dict[tuple[int, int], list[Passage]] = {}
        for n, passage in enumerate(passages([document.title, document.summary, document.tree])):
            worded = passage.offsets and passage.text.strip(f"{OPAQUE} \n")
            if worded or _holds(passage, document):
                groups.setdefault(block_key(passage, n), []).append(passage)
        self.all: Sequence[Block] = [Block(tuple(group)) for group in groups.values()]
        self._starts = sorted((p.offsets[0], n) for n, b in enumerate(self.all) for p in b.passages)

    def at(self, offset: int) -> Block:
        """The one that has this character. An image's text may stand within another's span."""
        at = bisect_right(self._starts, (offset, len(self.all)))
        before = [self.all[n] for _, n in self._starts[max(at - 8, 0) : max(at, 1)][::-1]]
        return next((block for block in before if offset in block.span), before[0])


def _holds(passage: Passage, document: Document) -> bool:
    """Whether it has an inline value, and not only an image or some code."""
    return any(node.start in passage.offsets for node in document.inline)


def block_key(passage: Passage, own: int = 0) -> tuple[int, int]:
    """The same for the passages of one block."""
    return (passage.table, -1) if passage.table >= 0 else (passage.offsets[0], own)
