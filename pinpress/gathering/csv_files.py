"""Reads a CSV or TSV file of results, as spreadsheets and pandas write them."""

import csv
import re

from pinpress.model.documents import Source
from pinpress.model.problems import Location
from pinpress.model.runs import Table
from pinpress.patterns import regex

_DECIMAL_COMMA = regex(r"-?(?:0,\d+|[\d.]+,(?:\d\d?|\d{4,}))%?")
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
    """pandas writes grouped columns as a row for each level, and then the index's names."""
    head, *body = rows or [[]]
    if any(map(_DECIMAL.fullmatch, head)):
        return [""] * len(head), rows
    named = [cell for cell in head if cell]
    is_grouped = not head[0] or len(set(named)) < len(named) if head else False
    while is_grouped and len(body) > 1 and not any(re.match(r"-?\.?\d", cell) for cell in body[0]):
        if body[0][0] and body[0][-1]:
            break  # a row of words is a row all the same
        head = [f"{top} {under}".strip() for top, under in zip(head, body.pop(0), strict=True)]
    return head, body
