"""Records the columns that passages rest on, and says how each has changed."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from pinpress.facts.index import Facts
from pinpress.facts.series import TOTALS, Series, in_unit
from pinpress.model.facts import Fact, Place
from pinpress.model.snapshots import Column, Row
from pinpress.numbers.agreement import brief, kept_digits

_MOST_ROWS = 24
_NOISE = Decimal("2e-9")


class Move(NamedTuple):
    """One value, before and after."""

    name: str
    old: Decimal
    new: Decimal

    def __str__(self) -> str:
        return f"{self.name}: {brief(self.old)} → {brief(self.new)}"


class Shift(NamedTuple):
    """One column, before and after. `moves` has each row that both have, moved or not."""

    moves: Mapping[str, Move] = {}
    came: tuple[str, ...] = ()
    went: tuple[str, ...] = ()
    mean: Move | None = None  # of a long one
    replaced: bool = False  # it has no past, and a column that had one is gone


def has_moved(move: Move, tolerance: float = 0) -> bool:
    if not (move.old.is_finite() and move.new.is_finite()):
        return str(move.old) != str(move.new)
    size, gap = max(abs(move.old), abs(move.new)), abs(move.old - move.new)
    allowed = max(size * _NOISE, Decimal(repr(tolerance)) * max(size, Decimal(1)), Decimal("1e-12"))
    return gap > allowed


def record(facts: Facts, series: Series, wanted: Collection[Fact]) -> Column:
    """Of a long column: the `wanted` rows, and those with a role."""
    long = len(series.rows) > _MOST_ROWS
    roles = series.holders.values() if long else ()
    rows = tuple(
        Row(name, kept_digits(fact.value), fact.unit)
        for name, fact in series.rows.items()
        if not long or fact in wanted or fact in roles
    )
    mean = kept_digits(TOTALS["mean"](series.values)) if long else None
    return Column(facts.columns.place(series), rows, len(series.rows), mean)


def record_claim(claim: Fact) -> Column:
    return Column(Place("", claim.key), (Row("", kept_digits(claim.value)),), 1)


def shifts(facts: Facts, before: Iterable[Column]) -> dict[Series, Shift]:
    """Of the columns that are still there."""
    found = ((facts.columns.find(column.place), column) for column in before)
    return {now.item: _shift(column, now.item) for now, column in found if now}


def _shift(column: Column, series: Series) -> Shift:
    unit, whole = series.facts[0].unit, len(column.rows) == column.size
    moves = {
        row.name: Move(
            _name(row.name, series),
            in_unit(row.value, row.unit, unit),
            in_unit(kept_digits(fact.value), fact.unit, unit),
        )
        for row in column.rows
        if (fact := series.rows.get(row.name))
    }
    went = tuple(row.name for row in column.rows if row.name not in moves)
    came = tuple(name for name in series.rows if name not in moves) if whole else ()
    if not whole and len(series.rows) != column.size:
        came, went = (("a row",), went) if len(series.rows) > column.size else ((), ("a row",))
    mean = None
    if column.mean is not None:
        now = kept_digits(TOTALS["mean"](series.values))
        mean = Move(f"the mean of {series.name}", column.mean, now)
    return Shift(moves, came, went, mean)


def _name(row: str, series: Series) -> str:
    if row[0] == "#" or "(" in row:  # known only by its position, or by its code
        row = row if row[0] == "#" else ""
        name = "a value in the output" if series.name in ("the column", "values") else series.name
        return name if len(series.rows) == 1 else f"{name} {row}".strip()
    return (
        f"{series.name} of {row}"
        if series.is_a_column and series.facts[0].slot and series.facts[0].slot.column
        else row
    )
