"""Makes the text of a `.pins` file. docs/snapshots.md describes the format."""

import json
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from pinpress.model.facts import Place
from pinpress.model.snapshots import Column, Explanation, Operand, Reread, Row, Snapshot, Tie

HEADER = "pinpress snapshot, format"
FORMAT = 4
_json = json.JSONEncoder(ensure_ascii=False).encode


def format_snapshot(snapshot: Snapshot) -> str:
    results = snapshot.results
    optional = {
        "against": list(map(_json, snapshot.against)),
        "results": list(map(_column, results.columns)),
        "words": [_json([script, *lines]) for script, lines in results.wordings],
        "figures": [_json([script, *plotted]) for script, plotted in results.plots],
        "dates": list(map(_json, results.moments)),
        "reread": [line for reread in snapshot.rereads for line in _reread(reread)],
        "changes": list(map(_json, snapshot.changes)),
        "independent": list(map(_json, snapshot.independent)),
    }
    sections = {
        **{name: [f"| {x}".rstrip() for x in lines] for name, lines in snapshot.outputs.items()},
        "ties": [line for tie in snapshot.ties for line in _tie(tie)],
        **{name: lines for name, lines in optional.items() if lines},
    }
    owner = [f"of {_json(snapshot.document)}"] if snapshot.document else []
    lines = (line for name, body in sections.items() for line in ("", f"[{name}]", *body))
    return "\n".join([f"{HEADER} {FORMAT}", *owner, *lines, "", "end", ""])


def _words(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _tie(tie: Tie) -> Iterator[str]:
    digests = f"{tie.sentence}/{tie.output}"
    yield _words(
        f"{tie.kind} {_json(tie.text)} in {_json(tie.context)}",
        f"words {_json(digests)}" * (digests != "/"),
        f"was {_json(tie.was)}" * bool(tie.was),
    )
    yield from (line for source in tie.sources for line in _explanation(source))


def _explanation(explanation: Explanation) -> Iterator[str]:
    operation, operands, reading = explanation
    yield "    " + _words(
        "limit of" * reading.limit,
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
        _json(place.script),
        _json(place.key),
        f"under {_json(place.under)}" if place.under else "",
        f"number {place.nth} of {place.of}" if (place.nth, place.of) != (1, 1) else "",
    )


def _value(value: Decimal, unit: str) -> str:
    return _words(str(value), f"in {_json(unit)}" if unit else "")


def _operand(operand: Operand) -> str:
    rank = f"rank {operand.rank}" if operand.rank else ""
    return _words(_place(operand.place), "=", _value(operand.value, operand.unit), rank)


def _row(row: Row) -> str:
    earlier = (f"after {value}" for value in row.earlier)
    return _words(_json(row.name), _value(row.value, row.unit), *earlier)


def _column(column: Column) -> str:
    size = f"; {column.size} rows" if column.size != len(column.rows) else ""
    return f"{_place(column.place)}: {', '.join(map(_row, column.rows))}{size}"


def _reread(reread: Reread) -> Iterator[str]:
    yield _words(
        "with the rest" if reread.minor else "by itself",
        f"because {_json(reread.reason)}",
        f"with {_json(reread.changes)}" * bool(reread.changes),
        f"number {reread.nth} of {reread.of}" * (reread.of > 1),
    )
    yield from (f"    {_json(sentence)}" for sentence in reread.sentences)
