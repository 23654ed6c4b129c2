"""Names each number in printed text by the words beside it, or by its table's headers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from pinpress.english.words import words
from pinpress.facts.tables import Entry, entries, unit_of
from pinpress.facts.text_tables import TextTable, table_at
from pinpress.model.facts import Slot, Words
from pinpress.numbers.reading import Number, read_numbers
from pinpress.numbers.units import unit_in_header
from pinpress.patterns import regex

_WORDED = regex(r"[^\W\d_]")
_IN_A_LIST = regex(r"[\s,;.()\[\]]*")
_BREAK = regex(r"[,;|()\[\]{}]|\s{2,}| - ")
_RANK = regex(r"(?i)\s*(?:#|rank|no\.)?\s*")
_IS_INDEXED = regex(r"\d+%? {3,}-?[\d.]+(?:e[-+]\d+)?")
_FIGURE = regex(r"-?\d[\d.,]*(?:e[-+]?\d+)?")
_LONG_LINE = 2000


class Printed(NamedTuple):
    """A number in printed text."""

    line: int
    position: int  # among the numbers of its line
    number: Number
    key: str
    labels: tuple[Words, ...]
    headings: tuple[str, ...]
    firm: bool
    slot: Slot | None
    unit: str


def printed_numbers(lines: Sequence[str]) -> Iterator[Printed]:
    shapes = list(map(_shape, lines))
    counts = Counter(shapes)
    titles: list[str] = []
    at, spent = 0, False  # a title is spent once numbers stand under it
    while at < len(lines):
        line = lines[at]
        if len(line) < _LONG_LINE and (table := table_at(lines, at)):
            yield from _in_table(table, lines, tuple(titles))
            at, spent = table.end, True
            continue
        numbers = [number for number in read_numbers(line) if not number.notation]
        repeated = counts[shapes[at]] > 1
        if numbers:
            yield from _in_line(at, line, numbers, tuple(titles), repeated)
        # "epoch 3" heads the lines below it.
        counter = repeated and len(numbers) in (1, 2) and numbers[0].whole and numbers[-1].whole
        if _WORDED.search(line) and len(line) < 100 and (counter or not numbers):
            title = " ".join((line[: numbers[0].end] if numbers else line).split())
            above = titles[1:] if spent and not numbers else titles
            titles, spent = [title, *(t for t in above if _shape(t) != _shape(title))][:3], False
        elif numbers:
            spent = True
        at += 1


def _shape(line: str) -> str:
    return " ".join(_FIGURE.sub(" # ", line[:300]).split())


def _in_table(table: TextTable, lines: Sequence[str], titles: tuple[str, ...]) -> Iterator[Printed]:
    row, taken = -1, 0
    numbers: list[Number] = []
    entry: Entry
    for entry in entries(table.grid):
        line = table.lines[entry.row]
        if entry.row != row:
            row, taken = entry.row, 0
            numbers = [number for number in read_numbers(lines[line]) if not number.notation]
        later = (n for n in range(taken, len(numbers)) if numbers[n].text == entry.number.text)
        taken = next(later, taken) + 1
        slot = entry.slot._replace(table=table.lines[0])
        yield Printed(
            line,
            taken - 1,
            entry.number,
            entry.key,
            entry.labels,
            titles,
            entry.firm,
            slot,
            entry.unit,
        )


def _opens_with_a_rank(numbers: list[Number], gaps: list[str], repeated: bool) -> bool:
    marked = len(numbers) > 1 and numbers[0].whole and _RANK.fullmatch(gaps[0])
    return bool(marked and _is_rank(gaps, repeated))


def _next_label(own: str, firm: bool, gap: str, previous: Number) -> tuple[str, bool]:
    """That of a line's next number, and whether it tells it from the others."""
    if _WORDED.search(gap):
        return _clean(_BREAK.split(gap.rstrip(" :=([{"))[-1]) or _clean(gap), True
    if gap.strip(" '\"") == ":":
        return previous.text, True  # a dict's key
    if _IN_A_LIST.fullmatch(gap):
        return own, False
    return f"{own} {gap.strip()}"[:100], firm


def _label_after(before: str, after: str) -> str:
    """In "186 seconds, 106 Wh" the words before the comma belong to the first number."""
    is_listed = _WORDED.search(before) and before.rstrip()[-1] in ",;"
    return _clean(_BREAK.split(after[:40])[0]) if is_listed else ""


@lru_cache(maxsize=1024)  # the numbers of a list or a log share their names
def _naming(
    row: str, own: str, unit: str, setting: str
) -> tuple[str, tuple[frozenset[str], ...], Slot | None]:
    name = " ".join(filter(None, (row, own))) or (unit and f"# {unit}")
    labels = tuple(filter(None, (words(f"{own} {unit}"), words(f"{row} {setting}"))))
    of_line = " ".join(filter(None, (row, setting)))
    return name, labels, Slot(own, of_line) if own and of_line else None


def _in_line(
    at: int, line: str, numbers: list[Number], titles: tuple[str, ...], repeated: bool
) -> Iterator[Printed]:
    starts = [0, *(number.end for number in numbers)]
    gaps = [line[start : number.start] for start, number in zip(starts, numbers, strict=False)]
    gaps.append(line[starts[-1] :])
    first = int(_opens_with_a_rank(numbers, gaps, repeated))
    row, own = _row_and_label(gaps[first], list(filter(_WORDED.search, gaps[first + 1 : -1])))
    setting, firm = "", True
    for position in range(first, len(numbers)):
        number, before, after = numbers[position], gaps[position], gaps[position + 1]
        if position > first:
            own, firm = _next_label(own, firm, before, numbers[position - 1])
            if unit := _label_after(before, after):
                row, own = row or _clean(gaps[first]), unit
        last = position == len(numbers) - 1
        unit = _clean(_BREAK.split(after[:40])[0]) if last or not own or "," in after else ""
        listed = not last and _IN_A_LIST.fullmatch(after) and "%" not in numbers[position + 1].text
        name, labels, slot = _naming(row, own, unit, setting if repeated else "")
        alone = firm and not listed
        slot = slot if alone else None
        headings = (setting, *titles, *(f"{t}, {setting}" for t in titles)) if setting else titles
        if position == 1 and _IS_INDEXED.fullmatch(line):  # as pandas prints a Series
            slot, labels = Slot("", numbers[0].text), (words(numbers[0].text),)
            firm, alone = True, not listed
        measure = unit_of(number, line) or unit_in_header(before.rstrip(" :="))
        yield Printed(at, position, number, name, labels, headings, alone, slot, measure)
        if position == first and not last:
            setting = f"{own} {number.text}".strip()  # as in "depth 8 loss 0.354"


def _is_rank(gaps: list[str], repeated: bool) -> bool:
    """`1. ridge 0.81` has a rank, and `271 monkeys bought 16` does not."""
    return bool(
        gaps[0].strip()
        or re.match(r"[.):]\s|\s\s", gaps[1])
        or (repeated and _WORDED.search(gaps[1]))
    )


def _row_and_label(lead: str, more: list[str]) -> tuple[str, str]:
    """In "ridge precision 0.8 recall 0.7" the first word is about both numbers, and in
    "train loss 0.4 test loss 0.5" it is not. `more` has the words before the later numbers."""
    lead = lead.rstrip(" :=([{")
    if not more:
        return "", _clean(lead)
    parts = re.split(r":\s|\s{2,}|\s\|\s|[({]", lead.strip())
    if len(parts) == 1:
        parts = parts[0].rsplit(" ", 1)
        if len(parts) > 1 and _clean(more[0]).split()[1:] == parts[1:] and " " not in parts[0]:
            return "", _clean(lead)
    return _clean(" ".join(parts[:-1])), _clean(parts[-1])


@lru_cache(maxsize=1024)
def _clean(text: str) -> str:
    text = re.sub(r"\bnp\.\w+|\barray\b", "", text[-120:])
    return " ".join(text.split()).strip(" :=,;.'\"()[]{}|-…") if _WORDED.search(text) else ""
