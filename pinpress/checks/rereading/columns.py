"""Says what has happened to each column of results since the snapshot."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pinpress.checks.rereading.moves import Move, Reason, by_itself, changes_of_order, move
from pinpress.checks.rereading.recording import mean_of
from pinpress.facts.index import Facts
from pinpress.facts.series import Series, in_unit
from pinpress.model.snapshots import MEAN, Change, Column
from pinpress.numbers.agreement import brief, kept_digits


class Shift(NamedTuple):
    """One column, before and after."""

    moves: Mapping[str, Move] = {}  # each row that both have, moved or not, by its name today
    reasons: Mapping[str, Reason] = {}  # by row
    whole: Reason | None = None  # a row has come or gone
    changes: Sequence[Change] = ()  # all of them, for the author to see
    renames: Sequence[Change] = ()

    @property
    def reason(self) -> Reason | None:
        return self.whole or next(iter(self.reasons.values()), None)


def shifts(
    facts: Facts, today: Sequence[Series], before: Sequence[Column], tolerance: float
) -> dict[Series, Shift]:
    """A column that is new has no moves."""
    found = ((facts.columns.find(c.place), c) for c in before if c.place.script)
    known, lost = dict[Series, Column](), dict[object, list[Column]]()
    for now, column in found:
        if now and now.item not in known:
            known[now.item] = column
        else:
            for key in (tuple(r.value for r in column.rows), tuple(r.name for r in column.rows)):
                lost.setdefault((column.place.script, key), []).append(column)
    result = {series: _shift(column, series, tolerance) for series, column in known.items()}
    for series in today:
        if series not in known:
            keys = tuple(kept_digits(f.value) for f in series.facts), tuple(series.rows)
            twins = (lost.get((series.facts[0].origin.script, key), []) for key in keys)
            twin = next((columns[0] for columns in twins if len(columns) == 1), None)
            result[series] = _renamed(twin, series, tolerance) if twin else _new(series)
    return result


def _renamed(column: Column, series: Series, tolerance: float) -> Shift:
    shift, old = _shift(column, series, tolerance), column.place.key
    rename = [Change("a column", old, series.name, "renamed")] if old != series.name else []
    return shift._replace(renames=[*rename, *shift.renames])


def _new(series: Series) -> Shift:
    changes = [_came(series, row) for row in list(series.rows)[:12]]
    name = series.name if series.is_a_column else changes[0].name
    return Shift(
        whole=Reason(f"there is a new result, {name}", tuple(changes[:3])), changes=changes
    )


def _shift(column: Column, series: Series, tolerance: float) -> Shift:
    unit, old = series.facts[0].unit, {row.name: row for row in column.rows}
    now = {name: in_unit(kept_digits(f.value), f.unit, unit) for name, f in series.rows.items()}
    now |= {MEAN: mean_of(series)} if MEAN in old else {}
    went = [name for name in old if name not in now]
    came = [] if MEAN in old else [name for name in now if name not in old]
    renames = []
    for was, name in zip(list(went), list(came), strict=False) if len(went) == len(came) else ():
        if old[was].value == now[name]:
            went.remove(was)
            came.remove(name)
            old[name] = old.pop(was)
            renames.append(Change("a row", was, name, "renamed"))
    moves = {
        name: move(
            name_of(series, name),
            in_unit(row.value, row.unit, unit),
            now[name],
            row.earlier,
            tolerance,
        )
        for name, row in old.items()
        if name in now
    }
    rows = [
        *(_came(series, name) for name in came),
        *(Change(name_of(series, name), brief(old[name].value), "", "gone") for name in went),
    ]
    if MEAN in old and column.size != len(series.rows):
        rows.append(Change(f"the rows of {series.name}", str(column.size), str(len(series.rows))))
    moved = [_with_its_rank(series, name, moves) for name, one in moves.items() if one.has_moved]
    reasons = dict(_reasons(series, moves)) if moved else {}
    return Shift(
        moves, reasons, _of_rows(series, rows, moves, bool(came)), [*rows, *moved], renames
    )


def _of_rows(
    series: Series, rows: list[Change], moves: Mapping[str, Move], came: bool
) -> Reason | None:
    if rows:
        what = (
            "there is a new row,"
            if came
            else "a row is gone,"
            if not rows[0].new
            else "a change in"
        )
        remark = f", which is {rows[0].remark.removeprefix('new, and ')}" * (
            ", and " in rows[0].remark
        )
        return Reason(f"{what} {rows[0].name}{remark}", tuple(rows[:3]))
    for end in ("largest", "smallest") if MEAN in moves and moves[MEAN].has_moved else ():
        if (holder := series.names[series.ends[end]]) not in moves:
            return Reason(f"the {end} of {series.name} is now {holder}")
    return None


def _reasons(series: Series, moves: Mapping[str, Move]) -> Iterator[tuple[str, Reason]]:
    """A change of order comes first."""
    rows = {id(one): name for name, one in moves.items() if name != MEAN}
    found: dict[str, Reason] = {}
    ordered = [one for one in moves.values() if id(one) in rows]
    for a, b, reason in changes_of_order(ordered, of_a_kind=series.is_a_column):
        found.setdefault(rows[id(a)], reason)
        found.setdefault(rows[id(b)], reason)
    yield from found.items()
    alone = ((name, by_itself(one)) for name, one in moves.items() if name not in found)
    yield from ((name, reason) for name, reason in alone if reason)


def _end_held(series: Series, row: str) -> str:
    ends = ("largest", "smallest") if series.is_a_column else ()
    end = next((end for end in ends if series.ends[end] is series.rows.get(row)), "")
    is_tied = end and sum(fact.value == series.rows[row].value for fact in series.facts) > 1
    return "" if is_tied else end


def _came(series: Series, row: str) -> Change:
    end = _end_held(series, row)
    remark = f"new, and the {end}" if end else "new"
    return Change(name_of(series, row), "", brief(series.rows[row].value), remark)


def _with_its_rank(series: Series, row: str, moves: Mapping[str, Move]) -> Change:
    end, olds = _end_held(series, row), [one.old for name, one in moves.items() if name != MEAN]
    was_too = moves[row].old == (max if end == "largest" else min)(olds, default=None)
    return moves[row].change._replace(remark=f"now the {end}" if end and not was_too else "")


def name_of(series: Series, row: str) -> str:
    if row == MEAN:
        return f"the mean of {series.name}"
    column = "" if series.name in ("the column", "values", "counts") else series.name
    if row[0] == "#":  # known only by its position
        column = column or "a value in the output"
        return column if len(series.rows) == 1 else f"{column} {row}"
    return f"{column} of {row}" if column and series.facts[0].slot else f"{row} {column}".strip()
