"""Names each number of a table by its column and its row, wherever the table comes from."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pinpress.english.words import words
from pinpress.model.facts import Slot, Words
from pinpress.numbers.reading import Number, read_numbers
from pinpress.numbers.units import unit_after, unit_in_header
from pinpress.patterns import regex

_RANK = regex(r"(?i)\s*(?:rank|ranking|#|no\.?|nr\.?|pos|position|place|index|idx|unnamed.*)?\s*")
_LETTER = regex(r"[^\W\d_]")
_WHOLE = regex(r"-?\d+\.?")

_QUANTILES = {"25%": "quartile", "50%": "median", "75%": "quartile"}  # as pandas names them


class Grid(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


class Entry(NamedTuple):
    """A number in a table."""

    row: int
    column: int
    number: Number
    position: int  # among the numbers of its cell
    key: str
    labels: tuple[Words, ...]
    firm: bool
    slot: Slot
    unit: str


def _row_names(
    headers: Sequence[str], row: Sequence[str], naming: Sequence[int], textual: Sequence[int]
) -> tuple[str, frozenset[str], str]:
    """Its name, all the words that it goes by, and the group that it is in."""
    name = ", ".join(row[n] if n in textual else f"{headers[n]} {row[n]}".strip() for n in naming)
    others = [*(row[n][:60] for n in textual[:4] if n not in naming), _QUANTILES.get(name, "")]
    return name, words(" ".join([name, *others])), ", ".join(row[n] for n in textual[:3])


def entries(grid: Grid) -> Iterator[Entry]:
    """A rank or a running index is no label, and its numbers are no facts."""
    columns = list(zip(*grid.rows, strict=True))
    counting = {n for n, cells in enumerate(columns) if _counts(grid.headers[n], cells)}
    textual = [n for n, cells in enumerate(columns) if _is_text(cells) and n not in counting]
    naming = _naming_columns(grid, columns, textual, counting)
    for at, row in enumerate(grid.rows):
        name, of_row, group = _row_names(grid.headers, row, naming or (), textual)
        for column, (header, cell) in enumerate(zip(grid.headers, row, strict=False)):
            numbers = (
                [] if column in counting else [n for n in read_numbers(cell) if not n.notation]
            )
            own_label = column in (naming or ()) and column not in textual
            for position, number in enumerate(numbers):
                key = " of ".join(filter(None, (header, name.rstrip(":")))) or "the value"
                nth = f", number {position + 1}" * bool(position)
                yield Entry(
                    at,
                    column,
                    number,
                    position,
                    key + nth,
                    tuple(filter(None, (words(header), None if own_label else of_row))),
                    naming is not None and bool(header or len(columns) == len(naming) + 1),
                    Slot(header + nth, name, 0, group),
                    unit_of(number, cell) or unit_in_header(header),
                )


def unit_of(number: Number, text: str) -> str:
    return unit_after(text[number.end : number.end + 24]) or number.unit


def _counts(header: str, cells: Sequence[str]) -> bool:
    """A sorted frame keeps its old positions as its index, so any whole numbers will do."""
    whole = all(_WHOLE.fullmatch(cell) or cell in ("...", "…", "") for cell in cells)
    years = all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in cells)
    return bool(_RANK.fullmatch(header)) and whole and not years


def _is_text(cells: Sequence[str]) -> bool:
    worded = [cell for cell in cells if _LETTER.search(cell) and cell.lower() not in ("nan", "inf")]
    return 2 * sum(
        not re.match(r"[-−+$]?\.?\d[\d.,e+-]*( ?\S{1,4})?$", cell) for cell in worded
    ) >= len(cells)


def _naming_columns(
    grid: Grid, columns: list[tuple[str, ...]], textual: list[int], counting: set[int]
) -> list[int] | None:
    """The fewest columns that tell the rows apart: words if they do, then settings like a depth."""
    if len(grid.rows) == 1:
        return textual[:1]
    others = [n for n in range(len(columns)) if n not in counting and n not in textual]
    whole = [n for n in others[:-1] if all(map(_WHOLE.fullmatch, columns[n]))]
    # The last column of numbers is a result, if any is.
    settings = list(dict.fromkeys([*others[:-1][:1], *whole]))
    for chosen in (
        textual[:1],
        textual[:2],
        textual[:1] + settings[:1],
        textual[:2] + settings[:2],
        textual,
    ):
        if chosen and len({tuple(row[n] for n in chosen) for row in grid.rows}) == len(grid.rows):
            return chosen
    return None
