"""Reads the sources under a tie, and the columns of results. Formats 3 and 4 share them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pinpress.model.snapshots import MEAN, Column, Explanation, Operand, Reading, Row
from pinpress.patterns import regex
from pinpress.snapshots.syntax import PLACE, TEXT, Damaged, Line, entries, matched, place, text

_NUMBER = r"-?(?:\d+(?:\.\d+)?(?:E[-+]?\d{1,6})?|NaN|Infinity)"
_VALUE = rf"(?P<value>{_NUMBER})(?: in (?P<unit>{TEXT}))?"
_OPERAND = rf"{PLACE} = {_VALUE}(?: rank (?P<rank>\d{{1,9}}))?"
_EXPLANATION = regex(
    r"\s+(?P<other>or )?(?P<limit>limit of )?"
    r"(?P<rough>roughly )?(?P<negated>minus )?(?P<complement>one minus )?"
    rf"(?:(?P<operation>sum|difference|ratio|change|share)|{_OPERAND})"
    r"(?: times (?P<scale>1e-?\d\d?|[1-9]\d{0,20}(?:/[1-9]\d{0,20})?))?"
)
_OF_A_STEP = regex(rf"\s+{_OPERAND}")
_EARLIER = rf"(?>(?: after {_NUMBER})*)"
_ROW = regex(rf"(?P<name>{TEXT}) {_VALUE}(?P<earlier>{_EARLIER})")
_ANY_ROW = rf"{TEXT} {_NUMBER}(?: in {TEXT})?{_EARLIER}"
_COLUMN = regex(
    rf"{PLACE}: (?P<rows>{_ANY_ROW}(?>(?:, {_ANY_ROW})*))"
    rf"(?:; (?P<size>\d{{1,9}}) rows(?: with mean (?P<mean>{_NUMBER}))?)?"
)


def sources(below: list[Line]) -> Iterator[tuple[Explanation, bool]]:
    """Each with whether format 3 has it after `or`, as one that only may be meant."""
    for first, operands in entries(below, indent=4):
        found = matched(_EXPLANATION, first)
        if len(operands) != (2 if found["operation"] else 0):
            raise Damaged(first)
        yield _explanation(found, operands), bool(found["other"])


def _explanation(found: re.Match[str], below: list[Line]) -> Explanation:
    operation: Any = found["operation"] or ""
    operands = [matched(_OF_A_STEP, line) for line in below] or [found]
    negated, complement, rough, limit = map(
        bool, found.group("negated", "complement", "rough", "limit")
    )
    return Explanation(
        operation,
        tuple(
            Operand(place(f), Decimal(f["value"]), text(f, "unit"), int(f["rank"] or 0))
            for f in operands
        ),
        Reading(negated, complement, Fraction(found["scale"] or 1), rough, limit),
    )


def column(line: Line) -> Column:
    found = matched(_COLUMN, line)
    rows = [
        Row(
            text(row, "name"),
            Decimal(row["value"]),
            text(row, "unit"),
            tuple(map(Decimal, row["earlier"].split(" after ")[1:])),
        )
        for row in _ROW.finditer(found["rows"])
    ]
    size = int(found["size"] or len(rows))
    rows += [Row(MEAN, Decimal(found["mean"]), rows[0].unit)] if found["mean"] else []
    return Column(place(found), tuple(rows), size)
