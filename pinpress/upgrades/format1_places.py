"""Finds what a format 1 snapshot's places name."""

from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal

from pinpress.model.runs import Table
from pinpress.numbers.reading import read_numbers
from pinpress.snapshots.lines import Line, read_line
from pinpress.snapshots.old_formats import Place1


class OldPrintout:
    """The lines that a script printed, as format 1 told them apart."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = [read_line(line) for line in lines]
        self._alike: dict[str, list[int]] = {}
        for row, line in enumerate(self.lines):
            self._alike.setdefault(line.words, []).append(row)
        self._by_label: dict[tuple[str, int], dict[tuple[Decimal, ...], list[int]]] = {}

    def rows(self, place: Place1) -> list[int]:
        wanted = read_line(place.key)
        rows = self._alike.get(wanted.words, [])
        if place.row:
            rows = rows[place.row - 1 : place.row]
        elif place.of > 1 or len(rows) > 1:
            rows = self._labelled(wanted)
        if place.under:
            tops = self._labelled(read_line(place.under))
            rows = [rows[n] for top in tops if (n := bisect_right(rows, top)) < len(rows)]
        return rows

    def _labelled(self, key: Line) -> list[int]:
        """The lines with these words that start with these numbers."""
        kind = key.words, len(key.numbers)
        if kind not in self._by_label:
            found = self._by_label[kind] = {}
            for row in self._alike.get(key.words, []):
                found.setdefault(
                    tuple(n.value for n in self.lines[row].numbers[: kind[1]]), []
                ).append(row)
        return self._by_label[kind].get(tuple(number.value for number in key.numbers), [])


def old_cell_keys(name: str, table: Table) -> dict[str, tuple[int, int]]:
    """The row and column, from 1, of each cell of a table, by the key that format 1 gave it."""
    return {
        f"{name}.loc[{table.labels[row - 1]!r}]" if series else f"{name}[{label}][{heading!r}]": (
            row,
            column,
        )
        for row, label in enumerate(_row_labels(table), 1)
        for column, heading in enumerate(table.columns, 1)
        for series in {False, table.series}
    }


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
