"""Reads a `.pins` file. docs/snapshots.md describes the format."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pinpress import limits
from pinpress.documents.text import decode, read_bytes
from pinpress.model.documents import Source
from pinpress.model.plots import Plotted
from pinpress.model.problems import COMMAND, Location, SiteError
from pinpress.model.snapshots import Change, Plot, Reread, Results, Snapshot, Tie, Wording
from pinpress.patterns import regex
from pinpress.snapshots.old_formats import OldSnapshot, old_snapshot
from pinpress.snapshots.sources import column, sources
from pinpress.snapshots.syntax import TEXT, Damaged, Line, entries, matched, text
from pinpress.snapshots.writing import FORMAT, HEADER

T = TypeVar("T")
_TIE = regex(
    rf"(bound|traced|worked|unsure|given) ({TEXT}) in ({TEXT})"
    rf"(?: words ({TEXT}))?(?: was ({TEXT}))?"
)
_REREAD = regex(
    rf"(?:by itself|(with the rest)) because ({TEXT})(?: with ({TEXT}))?"
    r"(?: number ([1-9]\d{0,8}) of (\d{1,9}))?"
)
_ONE_TEXT = regex(rf"\s*({TEXT})")
_OWNER = regex(rf"of ({TEXT})")
_OWN_SECTIONS = (
    *("ties", "results", "reread", "words", "figures", "dates"),
    *("changes", "independent", "against"),
)


def read_snapshot(root: Path, path: str) -> Snapshot | OldSnapshot | None:
    if not os.path.isfile(os.path.join(root, path)):
        return None
    return parse_snapshot(decode(path, read_bytes(root, path, limits.SNAPSHOT_BYTES)))


def parse_snapshot(source: Source) -> Snapshot | OldSnapshot:
    rows = enumerate(map(str.rstrip, source.text.split("\n")), 1)
    lines = [Line(number, row) for number, row in rows if row]
    for line in lines:
        if line.text.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise _damaged(Location(source.path, line.number), "holds a merge conflict")
    try:
        version = _format(lines[0], source.path) if lines else 0
        if "end" not in (line.text for line in lines):
            raise _damaged(source.at(len(source.text)), "is cut short")
        if lines[-1].text != "end":
            raise Damaged(lines[-1])
        owner = _OWNER.fullmatch(lines[1].text)
        return _snapshot(
            version, text(owner, 1) if owner else "", _sections(lines[1 + bool(owner) : -1])
        )
    except Damaged as error:
        raise _damaged(Location(source.path, error.args[0].number), "is damaged here") from None


def _format(line: Line, path: str) -> int:
    version = int(matched(re.compile(rf"{HEADER} (\d{{1,9}})"), line)[1])
    if not 1 <= version <= FORMAT:
        raise Location(path, line.number).refuse(
            f"the snapshot has format {version}, and this pinpress reads formats up to {FORMAT}",
            "upgrade pinpress",
        )
    return version


def _sections(lines: list[Line]) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {}
    name = None
    for line in lines:
        heads = line.text[0] + line.text[-1] == "[]" and not line.text.startswith('["')
        if heads and line.text[1:-1] not in sections:
            sections[name := line.text[1:-1]] = []
        elif name is None or (name not in _OWN_SECTIONS and line.text[:2] not in ("|", "| ")):
            raise Damaged(line)
        else:
            sections[name].append(line)
    return sections


def _snapshot(version: int, owner: str, sections: dict[str, list[Line]]) -> Snapshot | OldSnapshot:
    own = {name: sections.pop(name, []) for name in _OWN_SECTIONS}
    outputs = {name: tuple(line.text[2:] for line in lines) for name, lines in sections.items()}
    if version < FORMAT:
        return old_snapshot(version, owner, outputs, own["ties"], own["results"], own["reread"])
    return Snapshot(
        outputs,
        tuple(_tie(*entry) for entry in entries(own["ties"])),
        Results(
            tuple(map(column, own["results"])),
            _lists(
                own["words"], lambda script, *lines: Wording(str(script), tuple(map(str, lines)))
            ),
            _lists(
                own["figures"],
                lambda script, *all: Plot(str(script), tuple(_plotted(*p) for p in all)),
            ),
            _texts(own["dates"]),
        ),
        tuple(_reread(*entry) for entry in entries(own["reread"])),
        owner,
        _lists(own["changes"], lambda *parts: Change(*map(str, parts))),
        _texts(own["independent"]),
        _texts(own["against"]),
    )


def _texts(lines: list[Line]) -> tuple[str, ...]:
    return tuple(text(matched(_ONE_TEXT, line), 1) for line in lines)


def _lists(lines: list[Line], make: Callable[..., T]) -> tuple[T, ...]:
    """Each line is a JSON list of what `make` takes."""

    def read(line: Line) -> T:
        try:
            return make(*json.loads(line.text))
        except (ValueError, TypeError, RecursionError):
            raise Damaged(line) from None

    return tuple(map(read, lines))


def _plotted(
    label: str, kind: Any, count: int, digest: str, marks: list[float], *sizes: float
) -> Plotted:
    return Plotted(
        str(label), kind, int(count), str(digest), tuple(map(float, marks)), *map(float, sizes)
    )


def _tie(line: Line, below: list[Line]) -> Tie:
    head = matched(_TIE, line)
    kind: Any = head[1]
    found = tuple(source for source, _ in sources(below))
    if not (found or kind in ("given", "unsure")):
        raise Damaged(line)
    sentence, _, output = text(head, 4).partition("/")
    return Tie(kind, text(head, 2), text(head, 3), found, sentence, output, text(head, 5))


def _reread(line: Line, below: list[Line]) -> Reread:
    head = matched(_REREAD, line)
    nth, of = int(head[4] or 1), int(head[5] or 1)
    return Reread(_texts(below), text(head, 2), text(head, 3), bool(head[1]), nth, of)


def _damaged(where: Location, how: str) -> SiteError:
    return where.refuse(
        f"the snapshot {how}",
        "restore it from version control; or delete it,"
        f" run `{COMMAND} pin` and reread the numbers",
    )
