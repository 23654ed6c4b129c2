"""Lines up the decimal points of a table's columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pinpress.patterns import regex

_NUMERIC = regex(
    r"[-−+~≈]?[$€£]?(?:\d[\d,]*|(?=\.\d))(?P<tail>(?:\.\d+)?"
    r"(?:e[-−+]?\d+)?(?: ?(?:%|×|[a-zA-Z]{1,3}))?(?: ± [\d.]+%?)?)"
)
_BLANK = ("", "-", "–", "—", "nan", "n/a")


class GridCell(NamedTuple):
    html: str
    align: str = ""
    pad: str = ""  # unseen text after the number, as wide as the digits that it lacks


def align_column(texts: Sequence[str], wanted: str) -> tuple[str, list[str]]:
    """The column's alignment, and each cell's padding."""
    numbers = [_NUMERIC.fullmatch(text) for text in texts]
    numeric = any(numbers) and all(
        number or text in _BLANK for number, text in zip(numbers, texts, strict=True)
    )
    if not numeric or wanted in ("left", "center"):
        return wanted, [""] * len(texts)
    longest = re.sub(r"\d", "0", max((number["tail"] for number in numbers if number), key=len))[
        :20
    ]
    return "right", [longest[len(number["tail"]) :] if number else "" for number in numbers]


def grid(
    head: Sequence[str], rows: Sequence[Sequence[tuple[str, str]]], wanted: Sequence[str]
) -> tuple[list[GridCell], list[list[GridCell]]]:
    """Each cell of `rows` is its HTML and its text."""
    columns = [align_column([row[n][1] for row in rows], side) for n, side in enumerate(wanted)]
    return (
        [GridCell(html, columns[n][0]) for n, html in enumerate(head)],
        [
            [GridCell(html, columns[n][0], columns[n][1][at]) for n, (html, _) in enumerate(row)]
            for at, row in enumerate(rows)
        ],
    )
