"""What an author rereads as one: a passage, or all the cells of a table."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pinpress.documents.prose import passages
from pinpress.english.sentences import sentences
from pinpress.english.words import prose_tokens
from pinpress.model.documents import OPAQUE, Document, Passage
from pinpress.model.facts import Words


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
        return " ".join(" ".join(p.text for p in self.passages).replace(OPAQUE, "…").split())

    def words_around(self, spans: Iterable[range]) -> Words:
        """Those of the sentences that hold these spans of the source. A table is one sentence."""
        spans, found = sorted(spans, key=lambda span: span.start), set[str]()
        for passage in self.passages if spans else ():
            for sentence in sentences(passage):
                first, last = passage.offsets[sentence.start], passage.offsets[sentence.stop - 1]
                before = bisect_right(spans, last, key=lambda span: span.start)
                if self.is_table or (before and spans[before - 1].stop > first):
                    text = passage.text[sentence.start : sentence.stop]
                    found |= {word for word, _ in prose_tokens(text)}
        return frozenset(found)


class Blocks:
    def __init__(self, document: Document) -> None:
        groups: dict[tuple[int, int], list[Passage]] = {}
        for n, passage in enumerate(passages([document.title, document.summary, document.tree])):
            if passage.offsets:
                groups.setdefault(block_key(passage, n), []).append(passage)
        self.all: Sequence[Block] = [Block(tuple(group)) for group in groups.values()]
        self._starts = sorted((p.offsets[0], n) for n, b in enumerate(self.all) for p in b.passages)

    def of(self, passage: Passage) -> Block:
        at = bisect_right(self._starts, (passage.offsets[0], len(self.all)))
        return self.all[self._starts[max(at - 1, 0)][1]]


def block_key(passage: Passage, own: int = 0) -> tuple[int, int]:
    """The same for the passages of one block."""
    return (passage.table, -1) if passage.table >= 0 else (passage.offsets[0], own)
