"""A run's result as JSON and files, and back. docs/freezing.md describes the format."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pinpress.model.outputs import IMAGE_ENDINGS, Output
from pinpress.model.plots import Plotted
from pinpress.model.runs import Figure, RunResult, Table
from pinpress.site.freezing.folder import file_name

Files = dict[str, bytes]
Read = Callable[[str], bytes]
_SVG = "image/svg+xml"
_EXACT_INTEGERS = 2**53  # JSON's readers may round a larger one


def encode_value(value: Any) -> Any:
    """What JSON lacks is an object whose one key names the type."""
    match value:
        case Table():
            return {"table": [encode_value(field) for field in value]}
        case tuple():
            return list(map(encode_value, value))
        case Decimal():
            return {"decimal": str(value)}
        case Fraction():
            return {"fraction": [encode_value(value.numerator), encode_value(value.denominator)]}
        case float() if value - value != 0:
            return {"float": str(value)}
        case int() if abs(value) > _EXACT_INTEGERS:
            return {"integer": str(Decimal(value))}
    return value


def decode_value(value: Any) -> Any:
    match value:
        case list():
            return tuple(map(decode_value, value))
        case {"table": fields}:
            return Table(*decode_value(fields))
        case {"decimal": text}:
            return Decimal(text)
        case {"fraction": parts}:
            return Fraction(*decode_value(parts))
        case {"float": text}:
            return float(text)
        case {"integer": text}:
            return int(Decimal(text))
    return value


def _stored(files: Files, kind: str, data: bytes, ending: str) -> str:
    name = file_name(kind, data, ending)
    files[name] = data
    return name


def encode_file(data: bytes, files: Files) -> str:
    """One of the download's. What is no text is kept as text, so that nothing opens it."""
    with suppress(UnicodeDecodeError):
        if "\0" not in data.decode():
            return _stored(files, "download", data, "txt")
    return _stored(files, "download", b64encode(data), "base64")


def decode_file(name: str, read: Read) -> bytes:
    return b64decode(read(name)) if name.endswith(".base64") else read(name)


def _encode_plotted(plotted: Iterable[Plotted]) -> list[dict[str, Any]]:
    return [{name: encode_value(part) for name, part in one._asdict().items()} for one in plotted]


def _decode_plotted(owner: dict[str, Any]) -> tuple[Plotted, ...]:
    """Results that an earlier release froze have none."""
    return tuple(
        Plotted(**{name: decode_value(part) for name, part in one.items()})
        for one in owner.get("plotted", ())
    )


def _encode_output(output: Output, files: Files) -> dict[str, Any]:
    images = {}
    for kind in output.forms.keys() & IMAGE_ENDINGS:
        with suppress(ValueError):  # a damaged one stays as it is
            text = "".join(output.forms[kind])
            data = text.encode() if kind == _SVG and "<" in text else b64decode(text)
            images[kind] = _stored(files, "figure", data, IMAGE_ENDINGS[kind])
    parts = {
        "kind": output.kind,
        "forms": {kind: form for kind, form in output.forms.items() if kind not in images},
        "images": dict(sorted(images.items())),
        "metadata": output.metadata,
        "plotted": _encode_plotted(output.plotted),
    }
    return {name: part for name, part in parts.items() if part}


def _decode_output(stored: dict[str, Any], read: Read) -> Output:
    images = {
        kind: b64encode(read(name)).decode() for kind, name in stored.get("images", {}).items()
    }
    forms = stored.get("forms", {}) | images
    return Output(stored["kind"], forms, stored.get("metadata", {}), _decode_plotted(stored))


def encode_result(result: RunResult, files: Files) -> dict[str, Any]:
    return {
        "python": result.python,
        "packages": dict(result.packages),
        "cells": [[_encode_output(output, files) for output in cell] for cell in result.cells],
        "figures": [
            figure._asdict()
            | {
                "svg": _stored(files, "figure", figure.svg, "svg"),
                "plotted": _encode_plotted(figure.plotted),
            }
            for figure in result.figures
        ],
        "values": {name: encode_value(leaves) for name, leaves in result.small.items()},
        "tables": {name: encode_value(table) for name, table in result.tables.items()},
        "shapes": dict(result.shapes),
        "writes": result.writes,
    }


def decode_result(stored: dict[str, Any], read: Read) -> RunResult:
    return RunResult(
        python=stored["python"],
        packages=tuple(stored["packages"].items()),
        cells=tuple(tuple(_decode_output(o, read) for o in cell) for cell in stored["cells"]),
        figures=tuple(
            Figure(tuple(f["names"]), read(f["svg"]), f["cell"], f["animated"], _decode_plotted(f))
            for f in stored["figures"]
        ),
        small={name: decode_value(leaves) for name, leaves in stored["values"].items()},
        tables={name: decode_value(table) for name, table in stored["tables"].items()},
        shapes={name: tuple(shape) for name, shape in stored["shapes"].items()},
        writes=tuple(stored["writes"]),
    )
