"""Decides which passages are to be reread: those that rest on a change that could matter."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from enum import IntEnum
from functools import cache
from itertools import combinations, islice, product
from typing import NamedTuple

from pinpress.checks.comparing.columns import Move, Shift, has_moved
from pinpress.checks.comparing.grounds import Ground, Unchecked
from pinpress.checks.explaining.subjects import factor
from pinpress.english.words import words
from pinpress.facts.series import Series
from pinpress.model.facts import Fact

_LEVELS = tuple(map(Decimal, ("0.1", "0.05", "0.01", "0.001")))  # that a p-value is read against
_ALIKE = 4  # values of no one column are compared only within this factor
_MOST_PAIRED = 40


class Event(IntEnum):
    """What has happened to results, the most telling first."""

    ORDER = 1
    SIGN = 2
    ROLE = 3
    CAME = 4
    WENT = 5
    BOUND = 6
    UNEXPLAINED = 7  # an exempt or given number has lost its explanation
    REPLACED = 8
    VERY_FAR = 9
    FAR = 10
    MOVED = 11


_SHARES = ((Decimal("0.25"), Event.VERY_FAR), (Decimal("0.1"), Event.FAR))


class Reason(NamedTuple):
    event: Event
    moves: tuple[Move, ...]
    subject: str = ""  # a role, a row's name, or a number


class Own(NamedTuple):
    """A passage's numbers, before and after."""

    moves: Sequence[Move] = ()
    facts: Sequence[Fact] = ()
    lapsed: Sequence[Reason] = ()
    limits: Sequence[Decimal] = ()  # those that are no results, and so may be thresholds
    is_in_doubt: bool = False  # one of them is left for a person, who is there anyway


class Happenings:
    """What has happened to the rows of each column. Many passages ask about the same ones."""

    def __init__(
        self, shifts: Mapping[Series, Shift], series_of: Mapping[Fact, Series], tolerance: float
    ) -> None:
        self._shifts, self._series_of, self.tolerance = shifts, series_of, tolerance
        self._of = cache(self._first_of_each_kind)

    def _first_of_each_kind(self, series: Series, rows: tuple[str, ...] | None) -> list[Reason]:
        asked = series.rows if rows is None else rows
        first: dict[Event, Reason] = {}
        for reason in _of_column(series, self._shifts[series], asked, self.tolerance):
            first.setdefault(reason.event, reason)
        return list(first.values())

    def of_rows(self, facts: Iterable[Fact]) -> Iterator[Reason]:
        rows: dict[Series, list[str]] = {}
        for fact in facts:
            if (series := self._series_of.get(fact)) in self._shifts and series:
                rows.setdefault(series, []).append(series.names[fact])
        for series, names in rows.items():
            yield from self._of(series, tuple(names))

    def of_columns(self, columns: Iterable[Series]) -> Iterator[Reason]:
        for series in columns:
            if series in self._shifts:
                yield from self._of(series, None)


def reason_to_reread(
    unchecked: Unchecked, own: Own, ground: Ground, happenings: Happenings
) -> Reason | None:
    """The more that a passage leaves unchecked, the less has to happen for it to be reread."""
    of_rows, of_columns = happenings.of_rows, happenings.of_columns
    has_open_number = bool(unchecked.numbers or unchecked.small)
    mine = [*_of_values(own.moves, happenings.tolerance, alike=_ALIKE), *of_rows(own.facts)]
    mine += _crossings(own)
    named = [*of_rows(ground.named), *of_columns(ground.columns)]
    beside = list(of_columns(ground.beside))
    about_the_output = not (own.moves or ground.named or ground.columns)
    judged = (*mine, *named, *(beside if about_the_output else ()))
    rows = (r for r in (*mine, *named, *beside) if r.event in (Event.CAME, Event.WENT))
    # For each kind of content: the changes that bear on it, and the least of them that matters.
    table = (
        (True, own.lapsed, Event.MOVED),
        (has_open_number, (*mine, *named, *beside), Event.MOVED),
        (own.is_in_doubt and any(unchecked), mine, Event.MOVED),
        (unchecked.sizing, judged, Event.FAR),
        (unchecked.ranking or ground.comments, judged, Event.REPLACED),
        (unchecked.counting, rows, Event.WENT),
        (unchecked.says_more, mine, Event.VERY_FAR),
    )
    found = [r for applies, reasons, least in table if applies for r in reasons if r.event <= least]
    own_first = set(map(id, (*own.lapsed, *mine)))
    return min(
        found, key=lambda r: (r.event == Event.MOVED, id(r) not in own_first, r.event), default=None
    )


def _crossings(own: Own) -> Iterator[Reason]:
    for move in own.moves:
        limits = (*own.limits, *(_LEVELS if "p" in words(move.name) else ()))
        for limit in (limit for limit in limits if (move.old < limit) != (move.new < limit)):
            yield Reason(Event.BOUND, (move,), str(limit))


def _of_values(moves: Sequence[Move], tolerance: float, alike: float = 0) -> Iterator[Reason]:
    moved = [move for move in moves if has_moved(move, tolerance)]
    for move in moved:
        if not (move.old.is_finite() and move.new.is_finite()):
            yield Reason(Event.FAR, (move,))
        elif (move.old < 0) != (move.new < 0):
            yield Reason(Event.SIGN, (move,))
        else:
            events = (e for share, e in _SHARES if abs(move.new - move.old) > abs(move.old) * share)
            yield Reason(next(events, Event.MOVED), (move,))
    for a, b in combinations(moves[:_MOST_PAIRED], 2) if moved else ():
        if _changed_order(a, b, alike, tolerance):
            yield Reason(Event.ORDER, (a, b))


def _changed_order(a: Move, b: Move, alike: float, tolerance: float) -> bool:
    if not all(value.is_finite() for value in (a.old, a.new, b.old, b.new)):
        return False
    if alike and min(factor(a.old, abs(b.old)), factor(a.new, abs(b.new))) > alike:
        return False
    moved = has_moved(a, tolerance) or has_moved(b, tolerance)
    return moved and a.old.compare(b.old) != a.new.compare(b.new)


def _of_column(
    series: Series, shift: Shift, rows: Collection[str], tolerance: float
) -> Iterator[Reason]:
    """What has happened to some rows: by themselves, and among the others."""
    if shift.replaced:
        yield Reason(Event.REPLACED, (), series.name)
    mine = [shift.moves[row] for row in rows if row in shift.moves]
    alike = 0 if series.is_a_column else _ALIKE
    whole = [shift.mean] if shift.mean and len(rows) == len(series.rows) else []
    yield from _of_values(mine, tolerance, alike)
    yield from _of_values(whole, tolerance)
    asked = set(rows)
    others = (move for row, move in shift.moves.items() if row not in asked)
    pairs = product(mine[:_MOST_PAIRED], others)
    swapped = (pair for pair in pairs if _changed_order(*pair, alike, tolerance))
    yield from (Reason(Event.ORDER, pair) for pair in islice(swapped, 1))
    for role in ("largest", "smallest") if shift.mean else ():
        if (holder := series.names[series.holders[role]]) not in shift.moves:
            yield Reason(Event.ROLE, (), f"the {role} of {series.name} is now {holder}")
    yield from _of_rows(series, shift, [abs(move.new) for move in mine], alike)


def _of_rows(series: Series, shift: Shift, sizes: list[Decimal], alike: float) -> Iterator[Reason]:
    """Among lines that are no column, a new one is another result, unless it is of like size."""
    for name in shift.came:
        fact = series.rows.get(name)
        if not (alike and fact) or any(factor(fact.value, size) <= alike for size in sizes):
            yield Reason(Event.CAME, (), f"{series.name}: {name}")
    yield from (Reason(Event.WENT, (), f"{series.name}: {name}") for name in shift.went)
