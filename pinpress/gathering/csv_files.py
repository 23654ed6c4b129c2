"""Reads a CSV or TSV file of results, as spreadsheets and pandas write them."""

import csv
import re
from collections.abc import Iterable
from itertools import accumulate

from pinpress.model.documents import Source
from pinpress.model.problems import Location
from pinpress.model.runs import Table
from pinpress.patterns import regex

_DECIMAL_COMMA = regex(r"-?(?:0,\d+|[\d.]+,(?:\d\d?|\d{4,}))%?")
_NUMERIC = regex(r"-?\.?\d")
_MISSING = regex(r"(?i)\W*|n/?a|nan|null|none|-?inf|failed|error|oom|timeout")
_DECIMAL = regex(r"-?\d*\.\d+(?:e-?\d+)?")


def read_csv(source: Source) -> Table:
    lines = [line for line in source.text.split("\n") if line.strip(" ,;\t")]
    stated = re.fullmatch(r"sep=(.)", lines[0]) if lines else None  # Excel's own first line
    lines = lines[bool(stated) :] or [""]
    delimiter = (
        stated[1]
        if stated
        else max(",;\t|", key=lambda d: (sum(d in x for x in lines[:50]), lines[0].count(d)))
    )
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows = [[" ".join(cell.split()) for cell in row] for row in reader]
    except csv.Error as error:
        raise Location(source.path).refuse(
            f"this is not valid CSV: {error}", "write it again"
        ) from None
    width = max(map(len, rows), default=0)
    rows = [row + [""] * (width - len(row)) for row in rows]
    while len(rows) > 2 and width > 1 and not any(rows[0][1:]):
        del rows[0]  # a title above the headers
    _refuse_decimal_commas(source, rows, delimiter)
    head, body = _headers(rows)
    return Table(tuple(head), tuple(map(tuple, body)), 0, tuple(range(len(body))))


def _refuse_decimal_commas(source: Source, rows: list[list[str]], delimiter: str) -> None:
    """Beside decimal points, a quoted "64,32" is a list of sizes."""
    cells = [cell for row in rows for cell in row]
    if delimiter == "," and any(map(_DECIMAL.fullmatch, cells)):
        return
    for cell in filter(_DECIMAL_COMMA.fullmatch, cells):
        at = source.text.index(cell)
        raise source.at(at, at + len(cell)).refuse(
            f"{cell} has a decimal comma", "save the file with decimal points"
        )


def _headers(rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """pandas writes grouped columns as a row for each level, and then the index's names. A
    spreadsheet writes a header that spans several columns only over the first."""
    head, *body = rows or [[]]
    if any(map(_DECIMAL.fullmatch, head)):
        return [""] * len(head), rows
    while len(body) > 1 and _is_a_header(head, body[0], body[1:]):
        under = body.pop(0)
        spanned: Iterable[str] = accumulate(head[1:], lambda left, own: own or left)
        tops = [
            head[0],
            *(
                top if low else own
                for top, own, low in zip(spanned, head[1:], under[1:], strict=True)
            ),
        ]
        head = [f"{top} {low}".strip() for top, low in zip(tops, under, strict=True)]
    return head, body


def _is_a_header(head: list[str], row: list[str], below: list[list[str]]) -> bool:
    """It has no number, and either has only words over numbers, or fills a gap in the headers."""
    if any(map(_NUMERIC.match, row)):
        return False
    numeric = [n for n, cell in enumerate(below[-1]) if _NUMERIC.match(cell)]
    if numeric and all(row[n] and not _MISSING.fullmatch(row[n]) for n in numeric):
        return True
    named = [cell for cell in head if cell]
    return (not head[0] or len(set(named)) < len(named)) and not (row[0] and row[-1])
