"""Writes a `.pins` file. docs/numbers.md describes the format."""

import json
from pathlib import Path

from pinpress.files import replace_file
from pinpress.model.accounts import Snapshot
from pinpress.model.facts import Place

HEADER = "pinpress snapshot, format"
FORMAT = 2


def write_snapshot(path: Path, snapshot: Snapshot | None) -> None:
    if snapshot is None:
        path.unlink(missing_ok=True)
    else:
        replace_file(path, format_snapshot(snapshot).encode(errors="replace"), durable=True)


def format_snapshot(snapshot: Snapshot) -> str:
    lines = [f"{HEADER} {FORMAT}"]
    for name, output in snapshot.outputs.items():
        lines += ["", f"[{name}]", *(f"| {line}".rstrip() for line in output)]
    lines += ["", "[ties]"]
    for tie in snapshot.ties:
        named = f" naming {_quoted(' '.join(tie.named))}" if tie.named else ""
        lines += [
            f"{tie.kind} {_quoted(tie.text)} in {_quoted(tie.context)}{named}",
            *map(_place, tie.places),
        ]
    return "\n".join([*lines, "", "end", ""])


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _place(place: Place) -> str:
    negated, complement, shift = place.reading
    parts = [
        "minus" if negated else "",
        "one minus" if complement else "",
        _quoted(place.script),
        _quoted(place.key),
        f"under {_quoted(place.under)}" if place.under else "",
        f"number {place.nth} of {place.of}" if (place.nth, place.of) != (1, 1) else "",
        f"times 1e{shift}" if shift else "",
    ]
    return "    " + " ".join(filter(None, parts))
