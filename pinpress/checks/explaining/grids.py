"""The tables that a document has typed, with the names of their rows and columns."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

from pinpress.checks.prose.mentions import Mention
from pinpress.facts.text_tables import table_at
from pinpress.model.documents import OPAQUE, Document
from pinpress.model.nodes import HeadingNode
from pinpress.patterns import regex

_PLUS_MINUS = regex(r"(?:±|\+/?[-−]|\()\s*\Z")
_CITES = regex(r"(?i)\b(?:et al|reported|literature|published|paper)\b")
_NAME = regex(r"\D*?[^\W\d]{2}|[^\W\d].{0,40}?[^\W\d]{2}|\d+-[^\W\d]{2}")
_LABEL = regex(r"(?:\A|[\n,;|·])([^\n,;|·:=]{1,40}?) ?[:=] *[~≈]? ?\Z")
_UP_TO = regex(r" ?(?:to|[–-]|/) ?\d|-[a-z]")
_INTERVAL = regex(r"(?i)\b(?:CI|interval)\b[\s:=]*(?:of |is )?[\[(]?\s*\Z")
_BETWEEN_ENDS = regex(r"\s*(?:[,;–-]|to)\s*")
_ENDS = [
    [f"{interval} {end}" for end in ends for interval in ("ci", "ci95", "ci 95")]
    for ends in (("lo", "low", "lower"), ("hi", "high", "upper"))
]


class Row(NamedTuple):
    name: str
    readings: Sequence[str]  # other ways to read its name, the fullest first
    cells: Sequence[Sequence[Mention]]


class TypedTable(NamedTuple):
    start: int
    headers: Sequence[str]
    rows: Sequence[Row]
    title: str  # its headings, and the words that lead to it
    is_quoted: bool  # those say that it is from elsewhere
    is_prose: bool = False  # it is a list, or an interval


def all_tables(document: Document, mentions: Sequence[Mention]) -> Iterator[TypedTable]:
    """With what only reads like one."""
    for kind in (typed_lists, typed_tables, pasted_tables):
        yield from kind(document, mentions)


def is_a_spread(second: Mention) -> bool:
    return bool(_PLUS_MINUS.search(second.passage.text, 0, second.number.start))


def typed_tables(document: Document, mentions: Sequence[Mention]) -> Iterator[TypedTable]:
    inside, headings = [m for m in mentions if m.passage.headers], Headings(document)
    by_table = defaultdict(list)
    for mention in inside:
        by_table[mention.passage.table].append(mention)
    for node in document.tree.walk() if inside else ():
        if node.kind != "table" or node.start not in by_table:
            continue
        waiting, (head, *body) = by_table[node.start][::-1], node.children
        headers, rows = [cell.plain() for cell in head.children], []
        for row in body:
            cells: list[list[Mention]] = [[] for _ in headers]
            for cell, numbers in zip(row.children, cells, strict=False):
                while waiting and waiting[-1].start < cell.end:
                    numbers.append(waiting.pop())
            rows.append(_row(headers, [cell.plain() for cell in row.children], cells))
        yield TypedTable(node.start, headers, rows, *headings.lead(node.start))


def _row(headers: Sequence[str], texts: Sequence[str], cells: list[list[Mention]]) -> Row:
    """A number in a name, as in "Precision@10" or "5-fold CV", is no cell of its own. The name
    may stand second, after a rank."""
    if _NAME.match(texts[0]):
        cells[0] = []
    elif any(cells[2:]) and _NAME.match(texts[1]) and not texts[1][0].isdigit():
        cells[1] = []
    worded = [text for text, numbers in zip(texts, cells, strict=False) if text and not numbers]
    with_headers = [
        f"{header} {text}" if numbers else text
        for header, text, numbers in zip(headers, texts, cells, strict=False)
    ]
    longer = [" ".join(with_headers[:count]) for count in (3, 2) if len(texts) > count]
    first = next((n for n, numbers in enumerate(cells) if numbers and n), len(texts))
    leading = [text for text, numbers in zip(texts[:first], cells, strict=False) if not numbers]
    name = " ".join(leading) or with_headers[0]
    return Row(
        name, [*longer, " ".join(worded), name, with_headers[0], texts[0], *worded[:1]], cells
    )


class Headings:
    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _all(self) -> list[HeadingNode]:
        return [node for node in self._document.tree.walk() if isinstance(node, HeadingNode)]

    def above(self, start: int) -> list[str]:
        """The nearest, and the one over that unless it is the document's title."""
        above = self._all[: bisect_left(self._all, start, key=lambda node: node.start)][::-1]
        outer = (node for node in above if 1 < node.level < above[0].level)
        return [node.plain() for node in (*above[:1], *islice(outer, 1))]

    def lead(self, start: int) -> tuple[str, bool]:
        """Those with the last words before it, and whether these cite a source."""
        text = self._document.source.text
        lead = re.split(r"\n\n|[.!?] ", text[max(start - 200, 0) : start].rstrip())[-1]
        return " ".join([*self.above(start), lead]), bool(_CITES.search(lead))


def pasted_tables(document: Document, mentions: Sequence[Mention]) -> Iterator[TypedTable]:
    """Those that a program printed, like a classification report in a fence."""
    headings = Headings(document)
    fenced = (mention for mention in mentions if mention.passage.kind == "pre")
    for _, group in groupby(fenced, lambda mention: id(mention.passage)):
        inside = list(group)
        lines, by_line = inside[0].passage.text.split("\n"), defaultdict(list)
        ends = list(accumulate(len(line) + 1 for line in lines))
        for mention in inside:
            by_line[bisect_right(ends, mention.number.start)].append(mention)
        at, start = 0, inside[0].passage.offsets[0]
        while at < len(lines):
            if table := table_at(lines, at):
                headers, texts = table.grid
                pairs = zip(texts, table.lines, strict=True)
                rows = [_row(headers, row, _in_cells(row, by_line[n])) for row, n in pairs]
                yield TypedTable(start, headers, rows, *headings.lead(start))
            at = table.end if table else at + 1


def _in_cells(texts: Sequence[str], on_line: Sequence[Mention]) -> list[list[Mention]]:
    if not on_line:
        return [[] for _ in texts]
    text, found = on_line[0].passage.text, []
    end = text.rfind("\n", 0, on_line[0].number.start) + 1
    for cell in texts:
        start = end
        for word in cell.split():
            end = text.find(word, end) + len(word)
        found.append([m for m in on_line if start <= m.number.start < end])
    return found


def typed_lists(document: Document, mentions: Sequence[Mention]) -> Iterator[TypedTable]:
    """Prose that is a table of one column: items like "Accuracy: 0.91", and an interval's ends."""
    prose = [mention for mention in mentions if mention.passage.table < 0]
    for low, high in pairwise(prose):
        text, (first, second) = low.passage.text, (low.number, high.number)
        if low.passage is high.passage and _INTERVAL.search(text[: first.start][-40:]):
            if _BETWEEN_ENDS.fullmatch(text[first.end : second.start]):
                ends = [Row(n[0], n, [[], [m]]) for n, m in zip(_ENDS, (low, high), strict=True)]
                yield TypedTable(low.start, ["", ""], ends, low.sentence.before, False, True)
    labelled = [(m, name) for m in prose if not m.is_surely_exempt and (name := _label(m))]
    lists = (
        sorted((n.start, n.end) for n in document.tree.walk() if n.kind == "list")
        if labelled
        else []
    )

    def block(item: tuple[Mention, str]) -> int:
        """The innermost list, or else the paragraph."""
        before = lists[: bisect_right(lists, (item[0].start, 0))][::-1][:20]
        return next((a for a, b in before if item[0].start < b), item[0].passage.offsets[0])

    starts, headings = [mention.start for mention in prose], Headings(document)
    for start, items in groupby(labelled, block):
        rows = []
        for mention, name in items:
            after = prose[bisect_left(starts, mention.start) + 1 :][:1]
            spread = [
                m
                for m in after
                if m.passage is mention.passage and m.number.start - mention.number.end < 6
            ]
            rows.append(Row(name, [name], [[], [mention, *spread]]))
        if len({row.name for row in rows}) == len(rows):
            yield TypedTable(start, ["", ""], rows, *headings.lead(start), True)


def _label(mention: Mention) -> str:
    start = mention.number.start
    found = _LABEL.search(mention.passage.text[max(start - 60, 0) : start])
    is_a_range = _UP_TO.match(mention.passage.text, mention.number.end)
    return found[1].replace(OPAQUE, "").strip() if found and not is_a_range else ""
