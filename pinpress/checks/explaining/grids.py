"""Typed tables and tables of results, each with the names of its rows and columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from pinpress.checks.prose.mentions import Mention
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.facts.series import Series
from pinpress.model.documents import Document
from pinpress.model.facts import Fact
from pinpress.numbers.units import without_unit
from pinpress.patterns import regex

T = TypeVar("T")
_MEAN = regex(r"(?i)(?<![a-z])(?:mean|avg|average)(?![a-z])")
_SPREAD = regex(r"(?i)(?<![a-z])(?:std|sd|stdev|stddev|std\.? ?dev|se|sem|stderr)(?![a-z])")
_PLUS_MINUS = regex(r"(?:±|\+/?[-−]|\()\s*\Z")
_CITES = regex(r"(?i)\b(?:et al|reported|literature|published|paper)\b")


class Names(Generic[T]):
    """Finds a thing by its name in any case and punctuation, or by the stems of its words."""

    def __init__(self, items: Iterable[tuple[str, T]]) -> None:
        self._known: dict[object, list[T]] = defaultdict(list)
        for name, item in items:
            for key in _keys(name):
                if item not in self._known[key][-1:]:
                    self._known[key].append(item)

    def find(self, *names: str) -> T | None:
        """None unless just one thing has such a name."""
        found = (self._known.get(key, ()) for name in names for key in _keys(name))
        return next((items[0] for items in found if len(items) == 1), None)


def _keys(name: str) -> Iterator[object]:
    text = name.casefold().replace("²", "2")
    if letters := "".join(re.findall(r"\d+(?:\.\d+)?|[^\W_]|\+", text.replace(",", ""))):
        yield letters
    if stems := words(name):
        yield stems


class Row(NamedTuple):
    names: Sequence[str]  # the ways to read its name, the fullest first
    cells: Sequence[Sequence[Mention]]


class TypedTable(NamedTuple):
    start: int
    headers: Sequence[str]
    rows: Sequence[Row]
    texts: Sequence[Sequence[str]]  # of each row's cells
    is_quoted: bool  # the words above it say that it is from elsewhere

    def transposed(self) -> "TypedTable | None":
        if len(self.headers) < 2:
            return None
        rows = [
            Row([header], [[], *(row.cells[n] for row in self.rows)])
            for n, header in enumerate(self.headers)
            if n
        ]
        return self._replace(headers=["", *(row[0] for row in self.texts)], rows=rows)

    @staticmethod
    def has_a_spread(second: Mention) -> bool:
        return bool(_PLUS_MINUS.search(second.passage.text, 0, second.number.start))


def typed_tables(document: Document, mentions: Sequence[Mention]) -> Iterator[TypedTable]:
    inside = [m for m in mentions if m.passage.headers]
    by_table = defaultdict(list)
    for mention in inside:
        by_table[mention.passage.table].append(mention)
    for node in document.tree.walk() if inside else ():
        if node.kind != "table" or node.start not in by_table:
            continue
        waiting, (head, *body) = by_table[node.start][::-1], node.children
        headers, rows, texts = [cell.plain() for cell in head.children], [], []
        for row in body:
            cells: list[list[Mention]] = [[] for _ in headers]
            for cell, numbers in zip(row.children, cells, strict=False):
                while waiting and waiting[-1].start < cell.end:
                    numbers.append(waiting.pop())
            texts.append([cell.plain() for cell in row.children])
            rows.append(Row(list(_row_names(headers, texts[-1], cells)), cells))
        above = document.source.text[max(node.start - 200, 0) : node.start].rstrip()
        lead = re.split(r"\n\n|[.!?] ", above)[-1]
        yield TypedTable(node.start, headers, rows, texts, bool(_CITES.search(lead)))


def _row_names(
    headers: Sequence[str], texts: Sequence[str], cells: Sequence[Sequence[Mention]]
) -> Iterator[str]:
    worded = [text for text, numbers in zip(texts, cells, strict=False) if text and not numbers]
    with_headers = [
        f"{header} {text}" if numbers else text
        for header, text, numbers in zip(headers, texts, cells, strict=False)
    ]
    for count in (3, 2):
        yield from [" ".join(with_headers[:count])] if len(texts) > count else []
    yield from (" ".join(worded), with_headers[0], texts[0], *worded[:1])


class Column(NamedTuple):
    value: Series
    spread: Series | None = None


class ResultTable:
    def __init__(self, facts: Facts, columns: Sequence[Series]) -> None:
        self._facts = facts
        named = [(without_unit(series.name.rpartition(": ")[2]), series) for series in columns]
        self._columns = Names(named)
        self._means = Names((_MEAN.sub("", n), s) for n, s in named if _MEAN.search(n))
        self._spreads = Names(
            (re.sub(", number 2$", "", _SPREAD.sub("", name)), series)
            for name, series in named
            if _SPREAD.search(name) or name.endswith(", number 2")
        )
        self._bare = [
            next((s for n, s in named if cue.fullmatch(n)), None) for cue in (_MEAN, _SPREAD)
        ]
        slots = (fact.slot for series in columns for fact in series.facts if fact.slot)
        groups = dict.fromkeys(slot.group for slot in slots if slot.group)
        names = dict.fromkeys(name for s in columns for name in s.rows if name[0] != "#")
        self._rows = Names((name, name) for name in (*names, *groups.keys() - names.keys()))
        self._last_words = Names((name.rpartition(" ")[2], name) for name in names)

    def column(self, header: str) -> Column | None:
        plain = without_unit(header)
        bare = (
            _SPREAD.sub("", _MEAN.sub("", plain))
            if "±" in plain or not _SPREAD.search(plain)
            else plain
        )
        found = self._columns.find(plain) or self._means.find(bare) or self._columns.find(bare)
        if found is None and _MEAN.search(plain) and not words(bare):
            found = self._bare[0]
        if found is None:
            return None
        return Column(found, self._bare[1] if found is self._bare[0] else self._spreads.find(bare))

    def row(self, names: Sequence[str]) -> str | None:
        return self._rows.find(*names) or self._last_words.find(*names)

    def facts(self, column: Column, row: str, *, spread: bool) -> list[Fact]:
        """What a cell stands for. Several rows of one name, as for seeds, give a summary."""
        series = column.spread if spread else column.value
        if series and row in series.rows:
            return [series.rows[row]]
        group = self._facts.groups.get((column.value, row))
        kinds = ("standard deviation", "population standard deviation") if spread else ("mean",)
        return [self._facts.summary(group, kind) for kind in kinds] if group else []


def result_tables(facts: Facts) -> Iterator[ResultTable]:
    tables = defaultdict(list)
    for series in facts.series:
        if slot := series.facts[0].slot:
            tables[
                series.facts[0].origin.output, slot.table, series.name.rpartition(": ")[0]
            ].append(series)
    return (ResultTable(facts, columns) for columns in tables.values())
