"""Reads a `.pins` file. docs/numbers.md describes the format."""

import json
import os
import re
from pathlib import Path
from typing import Any

from pinpress import limits
from pinpress.documents.text import decode, read_bytes
from pinpress.model.accounts import OldPlace, OldTie, Snapshot, Tie
from pinpress.model.documents import Source
from pinpress.model.facts import Place, Reading
from pinpress.model.problems import COMMAND, Location
from pinpress.snapshots.writing import FORMAT, HEADER

_TEXT = r'"(?:[^"\\]|\\.)*+"'
_TIE = re.compile(rf"(traced|unsure|limit|given) ({_TEXT}) in ({_TEXT})(?: naming ({_TEXT}))?")
_PLACE = re.compile(
    rf"\s+(?P<negated>minus )?(?P<complement>one minus )?(?P<script>{_TEXT}) (?P<key>{_TEXT})"
    rf"(?: under (?P<under>{_TEXT}))?(?: number (?P<nth>[1-9]\d{{0,8}}) of (?P<of>\d{{1,9}}))?"
    r"(?: times 1e(?P<shift>-?\d\d?))?"
)
_OLD_TIE = re.compile(rf"({_TEXT}) in ({_TEXT})")
_OLD_PLACE = re.compile(
    rf"\s+(?P<negated>minus )?(?P<script>{_TEXT}) "
    rf"(?P<key>{_TEXT})(?: column (?P<column>\d{{1,9}}))?"
    rf"(?: under (?P<under>{_TEXT}))?(?: row (?P<row>\d{{1,9}}))?(?: of (?P<of>\d{{1,9}}))?"
)


def parse_snapshot(source: Source) -> Snapshot:
    outputs: dict[str, list[str]] = {}
    ties: list[Any] = []
    section, old = None, False
    for number, written in enumerate(source.text.split("\n"), 1):
        line, where = written.rstrip(), Location(source.path, number)
        try:
            if not line:
                continue
            if section is None:
                section, old = "", _format(line, where) == 1
            elif line.startswith("[") and line.endswith("]") and line[1:-1] not in outputs:
                section = line[1:-1]
                if section != "ties":
                    outputs[section] = []
            elif line.startswith("|") and line[1:2] in " " and section in outputs:
                outputs[section].append(line[2:])
            elif section == "ties" and (tie := (_OLD_TIE if old else _TIE).fullmatch(line)):
                ties.append(
                    OldTie(json.loads(tie[1]), json.loads(tie[2]), ()) if old else _tie(tie)
                )
            elif (
                section == "ties"
                and ties
                and (place := (_OLD_PLACE if old else _PLACE).fullmatch(line))
            ):
                ties[-1] = ties[-1]._replace(
                    places=(*ties[-1].places, (_old_place if old else _place)(place))
                )
            elif line == "end" and all(
                tie.places or (not old and tie.kind == "given") for tie in ties
            ):
                if any(rest.strip() for rest in source.text.split("\n")[number:]):
                    raise ValueError(line)
                kept = {name: tuple(lines) for name, lines in outputs.items()}
                return Snapshot(kept, old_ties=tuple(ties)) if old else Snapshot(kept, tuple(ties))
            else:
                raise ValueError(line)
        except ValueError:
            merge = line.startswith(("<<<<<<<", "=======", ">>>>>>>"))
            raise _damaged(
                where, "holds a merge conflict" if merge else "is damaged here"
            ) from None
    raise _damaged(source.at(len(source.text)), "is cut short")


def _format(line: str, where: Location) -> int:
    version = int(line.removeprefix(HEADER) if line.startswith(HEADER) else "")
    if not 1 <= version <= FORMAT:
        raise where.refuse(
            f"the snapshot has format {version}, and this pinpress reads formats up to {FORMAT}",
            "upgrade pinpress",
        )
    return version


def _tie(match: re.Match[str]) -> Tie:
    text, context, named = (json.loads(match[n] or '""') for n in (2, 3, 4))
    kind: Any = match[1]
    return Tie(kind, text, context, (), tuple(named.split()))


def _place(match: re.Match[str]) -> Place:
    script, key, under = (json.loads(match[name] or '""') for name in ("script", "key", "under"))
    reading = Reading(bool(match["negated"]), bool(match["complement"]), int(match["shift"] or 0))
    return Place(script, key, under, int(match["nth"] or 1), int(match["of"] or 1), reading)


def _old_place(match: re.Match[str]) -> OldPlace:
    script, key, under = (json.loads(match[name] or '""') for name in ("script", "key", "under"))
    column, row = int(match["column"] or 0), int(match["row"] or 0)
    return OldPlace(script, key, column, under, row, int(match["of"] or 1), bool(match["negated"]))


def _damaged(where: Location, how: str) -> Exception:
    return where.refuse(
        f"the snapshot {how}",
        "restore it from version control; or delete it,"
        f" run `{COMMAND} pin` and reread the numbers",
    )


def read_snapshot(root: Path, path: str) -> Snapshot | None:
    if not os.path.isfile(os.path.join(root, path)):
        return None
    return parse_snapshot(decode(path, read_bytes(root, path, limits.SNAPSHOT_BYTES)))
