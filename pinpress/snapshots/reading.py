"""Reads a `.pins` file. docs/snapshots.md describes the format."""

import os
import re
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from pinpress import limits
from pinpress.documents.text import decode, read_bytes
from pinpress.model.documents import Source
from pinpress.model.problems import COMMAND, Location, SiteError
from pinpress.model.snapshots import (
    Column,
    Explanation,
    Operand,
    Reading,
    Reread,
    Row,
    Snapshot,
    Tie,
)
from pinpress.patterns import regex
from pinpress.snapshots.old_formats import OldSnapshot, old_snapshot
from pinpress.snapshots.syntax import PLACE, TEXT, Damaged, Line, entries, matched, place, text
from pinpress.snapshots.writing import FORMAT, HEADER

_NUMBER = r"-?(?:\d+(?:\.\d+)?(?:E[-+]?\d{1,6})?|NaN|Infinity)"
_VALUE = rf"(?P<value>{_NUMBER})(?: in (?P<unit>{TEXT}))?"
_OPERAND = rf"{PLACE} = {_VALUE}(?: rank (?P<rank>\d{{1,9}}))?"
_TIE = regex(
    rf"(traced|worked|unsure|limit|given|watched) ({TEXT}) in ({TEXT})(?: naming ({TEXT}))?"
)
_EXPLANATION = regex(
    r"\s+(?P<rival>or )?(?P<rough>roughly )?(?P<negated>minus )?(?P<complement>one minus )?"
    rf"(?:(?P<operation>sum|difference|ratio|change|share)|{_OPERAND})"
    r"(?: times (?P<scale>1e-?\d\d?|[1-9]\d{0,20}(?:/[1-9]\d{0,20})?))?"
)
_OF_A_STEP = regex(rf"\s+{_OPERAND}")
_ROW = regex(rf"(?P<name>{TEXT}) {_VALUE}")
_ANY_ROW = rf"{TEXT} {_NUMBER}(?: in {TEXT})?"
_COLUMN = regex(
    rf"{PLACE}: (?P<rows>{_ANY_ROW}(?:, {_ANY_ROW})*+)"
    rf"(?:; (?P<size>\d{{1,9}}) rows with mean (?P<mean>{_NUMBER}))?"
)
_REREAD = regex(rf"({TEXT}) because ({TEXT})(?: with ({TEXT}))?")
_OWNER = regex(rf"of ({TEXT})")
_OWN_SECTIONS = ("ties", "results", "reread")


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
        if line.text[0] + line.text[-1] == "[]" and line.text[1:-1] not in sections:
            sections[name := line.text[1:-1]] = []
        elif name is None or (name not in _OWN_SECTIONS and line.text[:2] not in ("|", "| ")):
            raise Damaged(line)
        else:
            sections[name].append(line)
    return sections


def _snapshot(version: int, owner: str, sections: dict[str, list[Line]]) -> Snapshot | OldSnapshot:
    ties, results, rereads = (sections.pop(name, []) for name in _OWN_SECTIONS)
    outputs = {name: tuple(line.text[2:] for line in lines) for name, lines in sections.items()}
    if version < FORMAT:
        return old_snapshot(version, outputs, ties)
    pending = (matched(_REREAD, line) for line in rereads)
    return Snapshot(
        outputs,
        tuple(_tie(*entry) for entry in entries(ties)),
        tuple(_column(matched(_COLUMN, line)) for line in results),
        tuple(Reread(text(found, 1), text(found, 2), text(found, 3)) for found in pending),
        owner,
    )


def _tie(line: Line, below: list[Line]) -> Tie:
    head = matched(_TIE, line)
    kind: Any = head[1]
    meant: list[Explanation] = []
    rivals: list[Explanation] = []
    for first, operands in entries(below, indent=4):
        found = matched(_EXPLANATION, first)
        if len(operands) != (2 if found["operation"] else 0):
            raise Damaged(first)
        (rivals if found["rival"] else meant).append(_explanation(found, operands))
    if not (meant if kind in ("traced", "worked", "limit") else rivals or kind == "given"):
        raise Damaged(line)
    named = tuple(text(head, 4).split())
    return Tie(kind, text(head, 2), text(head, 3), tuple(meant), tuple(rivals), named)


def _explanation(found: re.Match[str], below: list[Line]) -> Explanation:
    operation: Any = found["operation"] or ""
    operands = [matched(_OF_A_STEP, line) for line in below] or [found]
    scale = Fraction(found["scale"] or 1)
    return Explanation(
        operation,
        tuple(
            Operand(place(f), Decimal(f["value"]), text(f, "unit"), int(f["rank"] or 0))
            for f in operands
        ),
        Reading(bool(found["negated"]), bool(found["complement"]), scale, bool(found["rough"])),
    )


def _column(found: re.Match[str]) -> Column:
    rows = tuple(
        Row(text(row, "name"), Decimal(row["value"]), text(row, "unit"))
        for row in _ROW.finditer(found["rows"])
    )
    mean = Decimal(found["mean"]) if found["mean"] else None
    return Column(place(found), rows, int(found["size"] or len(rows)), mean)


def _damaged(where: Location, how: str) -> SiteError:
    return where.refuse(
        f"the snapshot {how}",
        "restore it from version control; or delete it,"
        f" run `{COMMAND} pin` and reread the numbers",
    )
