"""Writes a `.pins` file. docs/snapshots.md describes the format."""

import json
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from pinpress.files import replace_file
from pinpress.model.facts import Place
from pinpress.model.snapshots import Column, Explanation, Operand, Reread, Snapshot, Tie

HEADER = "pinpress snapshot, format"
FORMAT = 3


def write_snapshot(path: Path, snapshot: Snapshot | None) -> None:
    if snapshot is None:
        path.unlink(missing_ok=True)
    else:
        data = format_snapshot(snapshot).encode(errors="replace")
        replace_file(path.resolve(), data, durable=True)


def format_snapshot(snapshot: Snapshot) -> str:
    sections = {
        **{name: [f"| {x}".rstrip() for x in lines] for name, lines in snapshot.outputs.items()},
        "ties": [line for tie in snapshot.ties for line in _tie(tie)],
    }
    if snapshot.columns:
        sections["results"] = list(map(_column, snapshot.columns))
    if snapshot.rereads:
        sections["reread"] = list(map(_reread, snapshot.rereads))
    owner = [f"of {_quoted(snapshot.document)}"] if snapshot.document else []
    lines = (line for name, body in sections.items() for line in ("", f"[{name}]", *body))
    return "\n".join([f"{HEADER} {FORMAT}", *owner, *lines, "", "end", ""])


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _words(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _tie(tie: Tie) -> Iterator[str]:
    named = f"naming {_quoted(' '.join(tie.named))}" if tie.named else ""
    yield _words(tie.kind, _quoted(tie.text), "in", _quoted(tie.context), named)
    for position, explanation in enumerate(tie.explanations):
        yield from _explanation(explanation, rival=position >= len(tie.meant))


def _explanation(explanation: Explanation, *, rival: bool) -> Iterator[str]:
    operation, operands, reading = explanation
    yield "    " + _words(
        "or" * rival,
        "roughly" * reading.rough,
        "minus" * reading.negated,
        "one minus" * reading.complement,
        operation or _operand(operands[0]),
        f"times {_scale(reading.scale)}" * (reading.scale != 1),
    )
    yield from (f"        {_operand(operand)}" for operand in operands if operation)


def _scale(scale: Fraction) -> str:
    power = Decimal(scale.numerator).adjusted() - Decimal(scale.denominator).adjusted()
    return f"1e{power}" if scale == Fraction(10) ** power and abs(power) > 2 else str(scale)


def _place(place: Place) -> str:
    return _words(
        _quoted(place.script),
        _quoted(place.key),
        f"under {_quoted(place.under)}" if place.under else "",
        f"number {place.nth} of {place.of}" if (place.nth, place.of) != (1, 1) else "",
    )


def _value(value: Decimal, unit: str) -> str:
    return _words(str(value), f"in {_quoted(unit)}" if unit else "")


def _operand(operand: Operand) -> str:
    rank = f"rank {operand.rank}" if operand.rank else ""
    return _words(_place(operand.place), "=", _value(operand.value, operand.unit), rank)


def _column(column: Column) -> str:
    rows = ", ".join(f"{_quoted(row.name)} {_value(row.value, row.unit)}" for row in column.rows)
    rest = "" if column.mean is None else f"; {column.size} rows with mean {column.mean}"
    return f"{_place(column.place)}: {rows}{rest}"


def _reread(reread: Reread) -> str:
    changes = f"with {_quoted(reread.changes)}" if reread.changes else ""
    return _words(_quoted(reread.words), "because", _quoted(reread.reason), changes)
