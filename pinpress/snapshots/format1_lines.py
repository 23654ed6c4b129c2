"""Names each number in a script's output by its line's words, its row's label and its column."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from pinpress.model.accounts import Place
from pinpress.numbers.agreement import agrees
from pinpress.numbers.reading import Number, read_numbers


class Line(NamedTuple):
    text: str
    pieces: tuple[str, ...]  # the text around the numbers
    numbers: tuple[Number, ...]
    words: str

    def key(self, labels: int) -> str:
        slots = [number.text if n < labels else "#" for n, number in enumerate(self.numbers)]
        return _join(self.pieces, slots)


def read_line(text: str) -> Line:
    numbers = tuple(number for number in read_numbers(text) if not number.notation)
    starts = [0, *(number.end for number in numbers)]
    ends = [*(number.start for number in numbers), len(text)]
    pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    pieces[1:] = [piece.removeprefix(".") for piece in pieces[1:]]  # numpy prints 1.0 as "1."
    return Line(text, tuple(pieces), numbers, _join(pieces, ["#"] * len(numbers)))


def readable(key: str) -> str:
    """A key without the spaces that it puts between numbers and punctuation."""
    return re.sub(r" (?=[,;:)\]])|(?<=[(\[]) ", "", key)


def _join(pieces: Sequence[str], slots: Sequence[str]) -> str:
    """Padding follows the width of the numbers, so it can't be part of a line's identity."""
    parts = [part for pair in zip(pieces, [*slots, ""], strict=True) for part in pair]
    return " ".join(" ".join(parts).split())


class Found(NamedTuple):
    """What stands at a place now. It is not `certain` if the rows around it have shifted."""

    values: tuple[Decimal, ...]
    certain: bool = True
    rows: Sequence[int] = ()


class Printout:
    def __init__(self, script: str, lines: Sequence[str]) -> None:
        self._script = script
        self.lines = [read_line(line) for line in lines]
        self._alike: dict[str, list[int]] = {}
        for row, line in enumerate(self.lines):
            self._alike.setdefault(line.words, []).append(row)
        self._identities: dict[str, dict[int, tuple[int, str, int]]] = {}
        self._by_label: dict[tuple[str, int], dict[tuple[Decimal, ...], list[int]]] = {}
        # A title is a line unlike any other; a counter is one like "epoch 3".
        worded = [
            (row, line) for row, line in enumerate(self.lines) if re.search(r"[^\W\d]", line.words)
        ]
        self._titles = [row for row, line in worded if len(self._alike[line.words]) == 1]
        self._counters = [row for row, line in worded if line.numbers and line.numbers[0].whole]

    def values(self) -> Iterator[tuple[Decimal, int, int]]:
        for row, line in enumerate(self.lines):
            for column, number in enumerate(line.numbers, 1):
                yield number.value, row, column

    def place(self, row: int, column: int) -> Place:
        line = self.lines[row]
        alike = self._alike[line.words]
        if line.words not in self._identities:
            self._identities[line.words] = dict(zip(alike, self._tell_apart(alike), strict=True))
        labels, under, position = self._identities[line.words][row]
        return Place(self._script, line.key(labels), column, under, position, len(alike))

    def find(self, place: Place) -> Found:
        wanted = read_line(place.key)
        alike = self._alike.get(wanted.words, [])
        rows, certain = alike, True
        if place.row:
            rows, certain = alike[place.row - 1 : place.row], len(alike) == place.of
        elif alike and (place.of > 1 or len(alike) > 1):
            label = tuple(number.value for number in wanted.numbers)
            rows = self._labelled(wanted.words, len(label)).get(label, [])
        if place.under:
            heading = read_line(place.under)
            label = tuple(number.value for number in heading.numbers)
            tops = self._labelled(heading.words, len(label)).get(label, [])
            rows = [rows[n] for top in tops if (n := bisect_right(rows, top)) < len(rows)]
            certain = len(alike) >= place.of
        values = tuple(
            n.value
            for row in rows
            for n in self.lines[row].numbers[place.column - 1 : place.column]
        )
        return Found(values, certain, rows)

    def has_moved_nearby(self, place: Place, number: Number) -> bool:
        """For a row known only by position: is the old value on one of its neighbours?"""
        rows = self._alike.get(read_line(place.key).words, []) if place.row else []
        return any(
            agrees(abs(n.value), number) or agrees(n.value, number)
            for row in rows
            for n in self.lines[row].numbers[place.column - 1 : place.column]
        )

    def _labelled(self, words: str, count: int) -> dict[tuple[Decimal, ...], list[int]]:
        if (words, count) not in self._by_label:
            found = self._by_label[words, count] = {}
            for row in self._alike.get(words, []):
                found.setdefault(
                    tuple(n.value for n in self.lines[row].numbers[:count]), []
                ).append(row)
        return self._by_label[words, count]

    def _tell_apart(self, rows: list[int]) -> list[tuple[int, str, int]]:
        """The least that tells lines alike apart: labels, a heading, or position."""
        columns = len(self.lines[rows[0]].numbers)
        if len(rows) == 1:
            return [(int(columns > 1), "", 0)]
        words = self.lines[rows[0]].words
        none = [""] * len(rows)
        titles = [self._above(row, self._titles, 0) for row in rows]
        others = [row for row in self._counters if self.lines[row].words != words]
        counters = [self._above(row, others, 1) for row in rows]
        plain_titles = [(0, titles)] if not any("#" in title for title in titles) else []
        ways = [
            *plain_titles,
            (1, none),
            (0, titles),
            (1, titles),
            (0, counters),
            (1, counters),
            (2, none),
            (2, titles),
            (3, none),
        ]
        for labels, headings in ways:
            identities = {
                (h, *(n.value for n in self.lines[row].numbers[:labels]))
                for row, h in zip(rows, headings, strict=True)
            }
            if (
                labels < columns
                and len(identities) == len(rows)
                and (headings is none or all(headings))
            ):
                return [(labels, heading, 0) for heading in headings]
        return [(0, "", position) for position in range(1, len(rows) + 1)]

    def _above(self, row: int, headings: list[int], labels: int) -> str:
        count = bisect_right(headings, row - 1)
        return self.lines[headings[count - 1]].key(labels) if count else ""
