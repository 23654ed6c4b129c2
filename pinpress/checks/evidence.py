"""Gathers what a post's scripts gave: the snapshot's text, and the places a number can trace to."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cache, cached_property
from typing import Any

from pinpress.model.accounts import Place
from pinpress.model.documents import Document
from pinpress.model.runs import Run, Table
from pinpress.numbers.agreement import Values, agrees, as_decimal
from pinpress.numbers.reading import Number, read_numbers
from pinpress.snapshots.format1_lines import Found, Printout, readable

_Spot = tuple[str, int, int]  # script, row, column
_LONGEST_QUOTE = 120


class Evidence:
    def __init__(self, document: Document, runs: Mapping[str, Run]) -> None:
        self.runs = runs
        self.find = cache(self._find)
        self._calls = [call for call in document.calls if call.name == "table"]
        self._volatile = [re.compile(pattern) for pattern in document.rules.volatile]

    def steady(self, lines: list[str] | tuple[str, ...]) -> tuple[str, ...]:
        kept = [line.rstrip() for line in lines if not any(p.search(line) for p in self._volatile)]
        while kept and not kept[-1]:
            kept.pop()
        return tuple(kept)

    @cached_property
    def outputs(self) -> dict[str, tuple[str, ...]]:
        found = {}
        for _, (script, result) in sorted(self.runs.items()):
            found[f"output {script.label}"] = self.steady(result.stdout.split("\n"))
            for call in self._calls:
                if call.script == script.label and (table := result.tables.get(str(call.target))):
                    rows = [table.headings(), *table.shown(call.digits)]
                    found.setdefault(
                        f"table {script.label} {call.target}",
                        self.steady([" | ".join(row) for row in rows]),
                    )
        return found

    def trace(self, number: Number) -> tuple[Place, ...]:
        places = (
            self._as_place(source)._replace(negated=not agrees(value, number))
            for value, source in self._values.matching(number)
        )
        return tuple(sorted(set(places)))

    def _find(self, place: Place) -> Found:
        """The values now at a place, in the sign that the prose gives them."""
        if place.column:
            found = (
                self._printouts[place.script].find(place)
                if place.script in self._printouts
                else Found(())
            )
        else:
            cell = self._cells.get(Place(place.script, place.key))
            found = Found((cell[0],) if cell else ())
        return (
            found._replace(values=tuple(v.copy_negate() for v in found.values))
            if place.negated
            else found
        )

    def today(self, place: Place) -> list[Place]:
        """A place that still exists, as it would be named if it were traced now."""
        if not place.column:
            return [place]
        printout = self._printouts[place.script]
        return [
            printout.place(row, place.column)._replace(negated=place.negated)
            for row in self.find(place).rows
        ]

    def has_moved_nearby(self, place: Place, number: Number) -> bool:
        return place.script in self._printouts and self._printouts[place.script].has_moved_nearby(
            place, number
        )

    def nearest(self, number: Number) -> list[tuple[Decimal, Place]]:
        return [
            (value, self._as_place(source)) for value, source in self._values.nearest(number, 3)
        ]

    def nearest_variable(self, number: Number) -> str | None:
        """One near enough that the number may be a stale or mistyped copy of it."""
        size = abs(number.value)
        nearest = self._variables.nearest(number, 1)
        return next((self.describe(p) for v, p in nearest if abs(abs(v) - size) <= size / 20), None)

    def describe(self, place: Place) -> str:
        """For a variable or cell, the expression that a claim would use."""
        if not place.column:
            cell = self._cells.get(Place(place.script, place.key))
            return cell[1] if cell else f"{place.key} of {place.script}"
        column = (
            f", number {place.column}"
            if len(place.key.split("#")) + len(read_numbers(place.key)) > 2
            else ""
        )
        under = (
            f" under “{place.under}”" if place.under else f", row {place.row}" if place.row else ""
        )
        return f"{_printer(place)} prints “{readable(place.key)}”{under}{column}"

    def quote(self, place: Place) -> str:
        """For readers, who know a line by what it says and not by its pattern."""
        rows = self.find(place).rows
        if not rows:
            return self.describe(place)
        line = " ".join(self._printouts[place.script].lines[rows[0]].text.split())
        if len(line) > _LONGEST_QUOTE:
            return (
                f"number {place.column} where {_printer(place)} prints “{line[:_LONGEST_QUOTE]}…”"
            )
        return f"{_printer(place)} prints “{line}”"

    def _as_place(self, source: Place | _Spot) -> Place:
        return (
            source if isinstance(source, Place) else self._printouts[source[0]].place(*source[1:])
        )

    @cached_property
    def _printouts(self) -> dict[str, Printout]:
        labels = [run.script.label for run in self.runs.values()]
        return {label: Printout(label, self.outputs[f"output {label}"]) for label in labels}

    @cached_property
    def _variables(self) -> Values[Place]:
        return Values((value, place) for place, (value, _) in self._cells.items())

    @cached_property
    def _values(self) -> Values[Place | _Spot]:
        found: list[tuple[Decimal, Place | _Spot]] = [
            (value, place) for place, (value, _) in self._cells.items()
        ]
        for script, printout in self._printouts.items():
            found += [(value, (script, row, column)) for value, row, column in printout.values()]
        return Values(found)

    @cached_property
    def _cells(self) -> dict[Place, tuple[Decimal, str]]:
        cells = {}
        for name, (script, result) in self.runs.items():
            leaves = [
                (variable + key, leaf)
                for variable, found in result.small.items()
                for key, leaf in found
            ]
            shown = (str(call.target) for call in self._calls if call.script == script.label)
            leaves += [
                (variable, result.tables[variable])
                for variable in shown
                if variable in result.tables
            ]
            for key, leaf in leaves:
                for place, expression, cell in (
                    self._in_table(key, leaf) if isinstance(leaf, Table) else [(key, key, leaf)]
                ):
                    if (value := as_decimal(cell)) is not None:
                        cells[Place(script.label, place)] = value, f"{name}.{expression}"
        return cells

    def _in_table(self, name: str, table: Table) -> Iterator[tuple[str, str, Any]]:
        """Each cell by its row's label and its column's name, so that sorting moves no tie."""
        for position, column in enumerate(table.columns):
            yield (
                f"{name}.columns[{column!r}]",
                f"{name}.columns[{position - table.index_columns}]",
                column,
            )
        steady = (
            [bool(self.steady([" | ".join(row)])) for row in table.shown(None)]
            if self._volatile
            else None
        )
        for at, (label, row) in enumerate(zip(_row_labels(table), table.rows, strict=True)):
            if steady and not steady[at]:
                continue
            for position, (column, cell) in enumerate(zip(table.columns, row, strict=True)):
                key = f"{name}[{label}][{column!r}]"
                indexed = position < table.index_columns
                expression = (
                    f"{name}.index[{at}]"
                    if indexed
                    else f"{name}.loc[{table.labels[at]!r}, {column!r}]"
                )
                if isinstance(cell, str):
                    numbers = (number for number in read_numbers(cell) if not number.notation)
                    yield from (
                        (f"{key} number {n}", expression, number.value)
                        for n, number in enumerate(numbers, 1)
                    )
                else:
                    yield key, expression, cell


def _printer(place: Place) -> str:
    return "the post's code" if place.script == "post" else place.script


def _row_labels(table: Table) -> list[str]:
    width = len(table.columns)
    index = list(range(table.index_columns))
    words = [
        n
        for n in range(width)
        if all(isinstance(row[n], str) and not read_numbers(row[n][:1]) for row in table.rows)
    ]
    leading = [list(range(n)) for n in range(1, min(width, 4))] if len(table.rows) > 1 else []
    for columns in (index, words[:1], *leading[:2], words, *leading[2:]):
        labels = [", ".join(repr(row[n]) for n in columns) for row in table.rows]
        if columns and len(set(labels)) == len(labels):
            return labels
    return [f"row {label!r}" if not index else f"row {n}" for n, label in enumerate(table.labels)]
