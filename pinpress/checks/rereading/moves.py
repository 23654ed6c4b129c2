"""One value before and after, and whether the difference could make a sentence false."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from pinpress.checks.explaining.candidates import factor
from pinpress.english.bounds import LEVELS
from pinpress.english.words import words
from pinpress.model.snapshots import Change
from pinpress.numbers.agreement import brief, in_full

_NOISE = Decimal("2e-9")
_FAR = Decimal("0.05")
_LANDMARKS = tuple(map(Decimal, ("0", "1", "0.5", "50")))
_ALIKE = 4  # values of no one column are compared only within this factor
_MOST_PAIRED = 60


class Reason(NamedTuple):
    """Why a passage is shown by itself."""

    words: str
    changes: tuple[Change, ...] = ()


class Move(NamedTuple):
    name: str
    old: Decimal
    new: Decimal  # the same as `old`, if they differ only by noise
    earlier: tuple[Decimal, ...] = ()  # what it has been since a passage was last shown for it

    @property
    def has_moved(self) -> bool:
        return str(self.old) != str(self.new)

    @property
    def change(self) -> Change:
        shown = brief if brief(self.old) != brief(self.new) else in_full
        return Change(self.name, shown(self.old), shown(self.new))


def move(
    name: str, old: Decimal, new: Decimal, earlier: tuple[Decimal, ...], tolerance: float
) -> Move:
    if old.is_finite() and new.is_finite():
        size = max(abs(old), abs(new))
        wider = Decimal(repr(tolerance)) * max(size, Decimal(1))
        new = old if abs(old - new) <= max(size * _NOISE, wider, Decimal("1e-12")) else new
    return Move(name, old, new, earlier)


def by_itself(one: Move) -> Reason | None:
    """It has crossed a landmark, or has moved by a twentieth."""
    if not one.has_moved:
        return None
    levels = LEVELS if "p" in words(one.name) else ()
    if reason := crossing(one, (*_LANDMARKS, *sorted(levels))):
        return reason
    for since in (one.old, *one.earlier):
        if not abs(one.new - since) < abs(since) * _FAR:
            little = "" if since is one.old else ", in several small steps"
            change = one._replace(old=since).change
            return Reason(f"{one.name} has moved by 5% or more{little}", (change,))
    return None


def crossing(one: Move, limits: Iterable[Decimal]) -> Reason | None:
    for limit in limits if one.has_moved and one.old.is_finite() and one.new.is_finite() else ():
        if one.old.compare(limit) != one.new.compare(limit):
            through = limit not in (one.old, one.new)
            verb = "has crossed" if through else "is now" if limit == one.new else "is no longer"
            what = "has changed sign" if through and not limit else f"{verb} {brief(limit)}"
            return Reason(f"{one.name} {what}", (one.change,))
    return None


def changes_of_order(
    moves: Sequence[Move], *, of_a_kind: bool
) -> Iterator[tuple[Move, Move, Reason]]:
    finite = [m for m in moves[:_MOST_PAIRED] if m.old.is_finite() and m.new.is_finite()]
    for a, b in combinations(finite, 2) if any(m.has_moved for m in finite) else ():
        alike = of_a_kind or min(factor(a.old, b.old), factor(a.new, b.new)) <= _ALIKE
        if alike and a.name != b.name and a.old.compare(b.old) != a.new.compare(b.new):
            changes = tuple(m.change for m in (a, b) if m.has_moved)
            yield a, b, Reason(f"the order of {a.name} and {b.name} has changed", changes)
