"""Reads the ties of formats 1 to 3, for `upgrades` to take from there."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from pinpress.model.facts import Place
from pinpress.model.snapshots import Column, Explanation, Reading
from pinpress.patterns import regex
from pinpress.snapshots.sources import column, sources
from pinpress.snapshots.syntax import PLACE, TEXT, Damaged, Line, entries, matched, place, text

_TIE_1 = regex(rf"({TEXT}) in ({TEXT})")
_PLACE_1 = regex(
    rf"\s+(?P<negated>minus )?(?P<script>{TEXT}) (?P<key>{TEXT})(?: column (?P<column>\d{{1,9}}))?"
    rf"(?: under (?P<under>{TEXT}))?(?: row (?P<row>\d{{1,9}}))?(?: of (?P<of>\d{{1,9}}))?"
)
_TIE_2 = regex(rf"(traced|unsure|limit|given) ({TEXT}) in ({TEXT})(?: naming ({TEXT}))?")
_PLACE_2 = regex(
    rf"\s+(?P<negated>minus )?(?P<complement>one minus )?{PLACE}(?: times 1e(?P<shift>-?\d\d?))?"
)
_TIE_3 = regex(
    rf"(traced|worked|unsure|limit|given|watched) ({TEXT}) in ({TEXT})(?: naming {TEXT})?"
)
_REREAD_3 = regex(rf"({TEXT}) because ({TEXT})(?: with ({TEXT}))?")
# A `limit` is a bound, like p < 0.05. A `watched` number is exempt, or marked as given.
TieKind = Literal["traced", "worked", "unsure", "limit", "given", "watched"]


class Place1(NamedTuple):
    """In printed output, `key` is the line with `#` for its numbers."""

    script: str
    key: str
    column: int = 0  # which number of the line; 0 for a variable or cell
    under: str = ""  # the line above that tells like rows apart
    row: int = 0  # the position among like rows, where nothing else tells them apart
    of: int = 1  # how many lines had these words
    negated: bool = False


class Tie1(NamedTuple):
    text: str
    context: str
    places: tuple[Place1, ...]


class Tie2(NamedTuple):
    kind: TieKind
    text: str
    context: str
    places: tuple[tuple[Place, Reading], ...]


class Tie3(NamedTuple):
    kind: TieKind
    text: str
    context: str
    meant: tuple[Explanation, ...]
    others: tuple[Explanation, ...] = ()  # whatever else might explain it


class Reread3(NamedTuple):
    words: str  # the passage's first
    reason: str
    changes: str


class OldSnapshot(NamedTuple):
    format: int
    outputs: Mapping[str, tuple[str, ...]]
    ties_1: tuple[Tie1, ...] = ()
    ties_2: tuple[Tie2, ...] = ()
    ties_3: tuple[Tie3, ...] = ()
    columns: tuple[Column, ...] = ()
    rereads: tuple[Reread3, ...] = ()
    document: str = ""

    @property
    def ties(self) -> tuple[Tie1 | Tie2 | Tie3, ...]:
        return (*self.ties_1, *self.ties_2, *self.ties_3)


def old_snapshot(
    version: int,
    document: str,
    outputs: Mapping[str, tuple[str, ...]],
    ties: list[Line],
    results: list[Line],
    rereads: list[Line],
) -> OldSnapshot:
    if version == 1:
        return OldSnapshot(1, outputs, ties_1=tuple(_tie_1(*entry) for entry in entries(ties)))
    if version == 2:
        return OldSnapshot(2, outputs, ties_2=tuple(_tie_2(*entry) for entry in entries(ties)))
    pending = (matched(_REREAD_3, line) for line in rereads)
    return OldSnapshot(
        3,
        outputs,
        ties_3=tuple(_tie_3(*entry) for entry in entries(ties)),
        columns=tuple(map(column, results)),
        rereads=tuple(Reread3(text(found, 1), text(found, 2), text(found, 3)) for found in pending),
        document=document,
    )


def _tie_3(line: Line, below: list[Line]) -> Tie3:
    head, found = matched(_TIE_3, line), list(sources(below))
    kind: Any = head[1]
    meant, others = (tuple(s for s, other in found if other == side) for side in (False, True))
    if not (meant if kind in ("traced", "worked", "limit") else others or kind == "given"):
        raise Damaged(line)
    return Tie3(kind, text(head, 2), text(head, 3), meant, others)


def _tie_1(line: Line, below: list[Line]) -> Tie1:
    head = matched(_TIE_1, line)
    places = tuple(
        Place1(
            text(found, "script"),
            text(found, "key"),
            int(found["column"] or 0),
            text(found, "under"),
            int(found["row"] or 0),
            int(found["of"] or 1),
            bool(found["negated"]),
        )
        for found in (matched(_PLACE_1, under) for under in below)
    )
    if not places:
        raise Damaged(line)
    return Tie1(text(head, 1), text(head, 2), places)


def _tie_2(line: Line, below: list[Line]) -> Tie2:
    head = matched(_TIE_2, line)
    kind: Any = head[1]
    places = tuple(
        (
            place(f),
            Reading(
                bool(f["negated"]), bool(f["complement"]), Fraction(10) ** int(f["shift"] or 0)
            ),
        )
        for f in (matched(_PLACE_2, under) for under in below)
    )
    if not places and kind != "given":
        raise Damaged(line)
    return Tie2(kind, text(head, 2), text(head, 3), places)
