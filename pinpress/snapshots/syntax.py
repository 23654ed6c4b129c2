"""The pieces that every format of a `.pins` file is made of."""

import json
import re
from typing import NamedTuple

from pinpress.model.facts import Place

TEXT = r'"(?>(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*)"'  # as JSON has it
PLACE = (
    rf"(?P<script>{TEXT}) (?P<key>{TEXT})(?: under (?P<under>{TEXT}))?"
    r"(?: number (?P<nth>[1-9]\d{0,8}) of (?P<of>\d{1,9}))?"
)


class Line(NamedTuple):
    number: int
    text: str


class Damaged(ValueError):
    """Carries the line that can't be read."""


def matched(pattern: re.Pattern[str], line: Line) -> re.Match[str]:
    if found := pattern.fullmatch(line.text):
        return found
    raise Damaged(line)


def text(found: re.Match[str], name: str | int) -> str:
    return str(json.loads(found[name] or '""'))


def place(found: re.Match[str]) -> Place:
    script, key, under = (text(found, name) for name in ("script", "key", "under"))
    return Place(script, key, under, int(found["nth"] or 1), int(found["of"] or 1))


def entries(lines: list[Line], indent: int = 0) -> list[tuple[Line, list[Line]]]:
    """Each line, with those under it that are indented by more than `indent`."""
    found: list[tuple[Line, list[Line]]] = []
    for line in lines:
        if found and line.text.expandtabs(4).startswith(" " * (indent + 1)):
            found[-1][1].append(line)
        else:
            found.append((line, []))
    return found
