"""Says what a passage rests on, apart from its own numbers. What its words mean plays no part."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pinpress.checks.prose.blocks import Block
from pinpress.checks.rereading.recording import Recording
from pinpress.documents.prose import passages
from pinpress.english.words import prose_tokens
from pinpress.facts.index import Facts
from pinpress.facts.series import Series
from pinpress.facts.wordings import Shown, shown_in
from pinpress.model.documents import Document
from pinpress.model.facts import Fact, Words
from pinpress.model.nodes import CallNode, CellNode, Node
from pinpress.model.runs import OWN_CODE

_MOST_NAMED = 300  # a word that labels more results names none of them


class Exhibited(NamedTuple):
    """A cell or a call that shows something."""

    start: int
    end: int
    output: Shown | None
    figures: tuple[int, ...]  # by their place in `Recording.figures`


class Ground(NamedTuple):
    words: Words
    rows: Sequence[Fact]  # the results that it names
    columns: Sequence[Series]  # those that it names with none of their rows
    next_to: Sequence[Exhibited]


class Grounds:
    def __init__(
        self, document: Document, facts: Facts, today: Recording, blocks: Sequence[Block]
    ) -> None:
        self._document, self._facts, self._today = document, facts, today
        front = passages([document.title, document.summary])
        self._front = max((p.offsets[0] for p in front if p.offsets), default=-1)
        self._starts = sorted(block.span.start for block in blocks if not self._is_a_caption(block))

    def of(self, block: Block) -> Ground:
        words = frozenset(word for word, _, _ in prose_tokens(block.text) if not word[0].isdigit())
        if block.span.start <= self._front:  # a title or a summary is about all of the post
            return Ground(frozenset(), (), (), ())
        return Ground(words, *self._named(words, block), list(self._next_to(block)))

    def _named(self, words: Words, block: Block) -> tuple[list[Fact], list[Series]]:
        """In the outputs on either side of it, or anywhere if it names a row and its column."""
        lists = (self._facts.by_word.get(word, ()) for word in sorted(words))
        sharing = dict.fromkeys(fact for some in lists if len(some) <= _MOST_NAMED for fact in some)
        at = bisect_right(self._exhibited, block.span.start, key=_start)
        around = {shown.output for shown in self._exhibited[max(at - 1, 0) : at + 1]}
        by_series = defaultdict(list)
        for fact in sharing:
            if (series := self._facts.series_of.get(fact)) and self._today.is_seen(series):
                by_series[series].append(fact)
        rows, columns = list[Fact](), list[Series]()
        for series, facts in by_series.items():
            near = not self._exhibited or shown_in(facts[0].origin) in around
            labels = [(fact, *self._facts.column_and_row(fact)) for fact in facts]
            if not series.is_a_column:
                rows += (f for f, *_ in labels if 2 * len(f.words & words) > len(f.words))
            elif named := [
                f for f, column, row in labels if row & words and (near or column & words)
            ]:
                rows += named
            elif near and labels[0][1] and labels[0][1] <= words:
                columns.append(series)
        return rows, columns

    def _next_to(self, block: Block) -> Iterator[Exhibited]:
        """What is shown with no other passage between. A caption is next to its own cell."""
        if block.passages[0].kind == "heading":
            return
        if self._is_a_caption(block):
            yield self._exhibited[bisect_right(self._exhibited, block.span.start, key=_start) - 1]
            return
        at = bisect_left(self._starts, block.span.start)
        since = self._starts[at - 1] if at else -1
        until = (
            self._starts[at + 1] if at + 1 < len(self._starts) else len(self._document.source.text)
        )
        first, last = (bisect_right(self._exhibited, edge, key=_start) for edge in (since, until))
        yield from self._exhibited[first:last]

    def _is_a_caption(self, block: Block) -> bool:
        at = bisect_right(self._exhibited, block.span.start, key=_start)
        return at > 0 and block.span.start < self._exhibited[at - 1].end

    @cached_property
    def _exhibited(self) -> list[Exhibited]:
        found = (self._shown_by(node) for node in self._document.tree.walk())
        return sorted((shown for shown in found if shown), key=_start)

    def _shown_by(self, node: Node) -> Exhibited | None:
        call = node.call if isinstance(node, CallNode) else None
        cell = node.cell if isinstance(node, CellNode) and node.kind == "code-cell" else -1
        if not call and cell < 0:
            return None
        script = call.script if call else OWN_CODE
        own = [(n, f) for n, (label, f) in enumerate(self._today.figures) if label == script]
        output: Shown
        if call is None:
            output, figures = (script, cell), [n for n, f in own if f.cell == cell]
        elif call.name == "figure":
            wanted = call.target or 1
            called = (n for k, (n, f) in enumerate(own, 1) if wanted == k or wanted in f.names)
            output, figures = (script, ""), list(called)
        else:
            parts: dict[str, int | str] = {"table": str(call.target), "output": 0}
            output, figures = (script, parts.get(call.name, "")), []
        shown = output if output in self._today.wordings else None
        return Exhibited(node.start, node.end, shown, tuple(figures)) if shown or figures else None


def _start(shown: Exhibited) -> int:
    return shown.start
