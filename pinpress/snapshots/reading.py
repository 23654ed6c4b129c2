"""Reads a `.pins` file. docs/numbers.md describes the format."""

import json
import os
import re
from pathlib import Path

from pinpress import limits
from pinpress.documents.text import decode, read_bytes
from pinpress.model.accounts import SNAPSHOT_FORMAT, SNAPSHOT_HEADER, Place, Snapshot, Tie
from pinpress.model.documents import Source
from pinpress.model.problems import COMMAND, Location

_TEXT = r'"(?:[^"\\]|\\.)*+"'
_TIE = re.compile(rf"({_TEXT}) in ({_TEXT})")
_PLACE = re.compile(
    rf"\s+(?P<negated>minus )?(?P<script>{_TEXT}) "
    rf"(?P<key>{_TEXT})(?: column (?P<column>\d{{1,9}}))?"
    rf"(?: under (?P<under>{_TEXT}))?(?: row (?P<row>\d{{1,9}}))?(?: of (?P<of>\d{{1,9}}))?"
)


def parse_snapshot(source: Source) -> Snapshot:
    outputs: dict[str, list[str]] = {}
    ties: list[Tie] = []
    section = None
    for number, written in enumerate(source.text.split("\n"), 1):
        line, where = written.rstrip(), Location(source.path, number)
        try:
            if not line:
                continue
            if section is None:
                _check_header(line, where)
                section = ""
            elif line.startswith("[") and line.endswith("]") and line[1:-1] not in outputs:
                section = line[1:-1]
                if section != "ties":
                    outputs[section] = []
            elif line.startswith("|") and line[1:2] in " " and section in outputs:
                outputs[section].append(line[2:])
            elif section == "ties" and (tie := _TIE.fullmatch(line)):
                ties.append(Tie(json.loads(tie[1]), json.loads(tie[2]), ()))
            elif section == "ties" and ties and (place := _PLACE.fullmatch(line)):
                ties[-1] = ties[-1]._replace(places=(*ties[-1].places, _place(place)))
            elif line == "end" and all(tie.places for tie in ties):
                if any(rest.strip() for rest in source.text.split("\n")[number:]):
                    raise ValueError(line)
                return Snapshot(
                    {name: tuple(lines) for name, lines in outputs.items()}, tuple(ties)
                )
            else:
                raise ValueError(line)
        except ValueError:
            merge = line.startswith(("<<<<<<<", "=======", ">>>>>>>"))
            raise _damaged(
                where, "holds a merge conflict" if merge else "is damaged here"
            ) from None
    raise _damaged(source.at(len(source.text)), "is cut short")


def _check_header(line: str, where: Location) -> None:
    version = int(line.removeprefix(SNAPSHOT_HEADER) if line.startswith(SNAPSHOT_HEADER) else "")
    if version != SNAPSHOT_FORMAT:
        raise where.refuse(
            f"the snapshot has format {version}, and this pinpress reads format {SNAPSHOT_FORMAT}",
            "upgrade pinpress",
        )


def _place(match: re.Match[str]) -> Place:
    script, key, under = (json.loads(match[name] or '""') for name in ("script", "key", "under"))
    column, row = int(match["column"] or 0), int(match["row"] or 0)
    return Place(script, key, column, under, row, int(match["of"] or 1), bool(match["negated"]))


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
