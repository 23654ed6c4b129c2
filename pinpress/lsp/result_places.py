"""Finds where a value stands in the text of a file of results."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from pinpress.documents.reading import format_of
from pinpress.facts.index import Facts
from pinpress.model.documents import Source
from pinpress.model.facts import Exhibit
from pinpress.model.problems import Location
from pinpress.model.runs import Run, Table
from pinpress.numbers.agreement import in_full

_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_STRING_OR_NUMBER = re.compile(rf'"[^"\\]*(?:\\.[^"\\]*)*"|({_NUMBER})')


def places_in(source: Source, run: Run, exhibit: Exhibit, facts: Facts) -> list[Location]:
    if exhibit.origin.part == "output":
        return _on_line(source, exhibit.origin.line, exhibit.value)
    if format_of(source.path) == "json":
        with suppress(ValueError, RecursionError):
            return _in_json(source, exhibit)
        return []
    # CSV and JSON Lines have a row on each of their last lines.
    table = next((leaf for _, leaf in run.result.small.get("rows", ())), None)
    lines = [n for n, line in enumerate(source.text.split("\n"), 1) if line.strip(" ,;\t")]
    if not isinstance(table, Table) or len(lines) < len(table.rows):
        return []
    places = []
    for fact in facts.all:
        is_it = (fact.origin.script, fact.quote) == (run.script.label, exhibit.quote)
        if is_it and fact.cell and in_full(fact.value) == exhibit.value:
            row, column = fact.cell
            found = _on_line(source, lines[row - 1 - len(table.rows)], exhibit.value)
            cells = " ".join(map(str, table.rows[row - 1][: column - 1]))
            places += found[len(_matches(cells, exhibit.value)) :][:1] or found[:1]
    return places


def _matches(text: str, value: str) -> list[re.Match[str]]:
    return [m for m in re.finditer(rf"(?<![\w.]){_NUMBER}%?", text) if _is(m[0], value)]


def _is(number: str, value: str) -> bool:
    digits = number.removesuffix("%")
    with suppress(ArithmeticError):
        return in_full(Decimal(digits).scaleb(-2 * (digits != number))) == value
    return False


def _on_line(source: Source, line: int, value: str) -> list[Location]:
    found = _matches(source.line(line), value)
    places = [Location(source.path, line, m.start() + 1, len(m[0])) for m in found]
    return places or [Location(source.path, line)]


def _in_json(source: Source, exhibit: Exhibit) -> list[Location]:
    """The numbers that have its value, and of those the ones whose keys best spell its name."""
    numbers = (found for found in _STRING_OR_NUMBER.finditer(source.text) if found[1])

    def placed(_: str) -> re.Match[str]:
        return next(numbers)

    quote = exhibit.quote
    name = quote.partition("“")[2] or quote.partition(".")[2]
    wanted = re.findall(r"\w+", name)
    scores = {}
    for number, keys, beside in _numbers(
        json.loads(source.text, parse_int=placed, parse_float=placed), [], ""
    ):
        path = re.findall(r"\w+", " ".join(keys))
        if _is(number[0], exhibit.value) if exhibit.value else path == wanted:
            shared = {*path, *re.findall(r"\w+", beside)}.intersection(wanted)
            scores[number] = path == wanted, len(shared)
    best = max(scores.values(), default=None)
    return [source.at(*number.span()) for number, score in scores.items() if score == best]


def _numbers(
    value: Any, keys: list[str], beside: str
) -> Iterator[tuple[re.Match[str], list[str], str]]:
    """Each with the keys that lead to it, and the texts in its object, which may name its row."""
    if isinstance(value, re.Match):
        yield value, keys, beside
    elif isinstance(value, dict):
        texts = " ".join(item for item in value.values() if isinstance(item, str))
        for key, item in value.items():
            yield from _numbers(item, [*keys, key], texts)
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _numbers(item, [*keys, str(position)], beside)
