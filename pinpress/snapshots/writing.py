"""Writes a `.pins` file. docs/numbers.md describes the format."""

import json
from pathlib import Path

from pinpress.files import replace_file
from pinpress.model.accounts import SNAPSHOT_FORMAT, SNAPSHOT_HEADER, Place, Snapshot


def write_snapshot(path: Path, snapshot: Snapshot | None) -> None:
    if snapshot is None:
        path.unlink(missing_ok=True)
    else:
        replace_file(path, format_snapshot(snapshot).encode(errors="replace"), durable=True)


def format_snapshot(snapshot: Snapshot) -> str:
    lines = [f"{SNAPSHOT_HEADER} {SNAPSHOT_FORMAT}"]
    for name, output in snapshot.outputs.items():
        lines += ["", f"[{name}]", *(f"| {line}".rstrip() for line in output)]
    lines += ["", "[ties]"]
    for tie in snapshot.ties:
        lines += [f"{_quoted(tie.text)} in {_quoted(tie.context)}", *map(_place, tie.places)]
    return "\n".join([*lines, "", "end", ""])


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _place(place: Place) -> str:
    return (
        f"    {'minus ' * place.negated}{_quoted(place.script)} {_quoted(place.key)}"
        + f" column {place.column}" * bool(place.column)
        + f" under {_quoted(place.under)}" * bool(place.under)
        + f" row {place.row}" * bool(place.row)
        + f" of {place.of}" * (place.of != 1)
    )
