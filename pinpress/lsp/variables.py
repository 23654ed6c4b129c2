"""Lists what a claim can read of a script: each expression, with its value."""

import json
import pickle
from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, product
from keyword import iskeyword
from typing import Any, NamedTuple

from pinpress.checks.claims.operations import is_array, usable
from pinpress.model.runs import Record, Unusable
from pinpress.numbers.agreement import as_decimal

_FEW, _MANY = 40, 1000  # of one variable's parts, before and after its name has been typed
_SHORT_LIST = 10
_MOST_LABELS = 100  # of a table, along each of its axes


class Readable(NamedTuple):
    expression: str
    value: Decimal | str | bool | None  # None for what holds others
    shape: str = ""  # of what holds others


def readables(name: str, pickled: bytes, typed: str) -> Iterator[Readable]:
    """The variable, and then its parts. What has been `typed` leads into a large one."""
    is_named = typed.startswith((f"{name}.", f"{name}["))
    pending, room = deque([(name, pickle.loads(pickled))]), _MANY if is_named else _FEW
    while pending:
        expression, value = pending.popleft()
        if isinstance(value, Unusable):
            continue
        value = usable(value, None)
        if (plain := _plain(value)) is not None:
            yield Readable(expression, plain)
            continue
        if not (shape := _shape(value)):
            continue
        yield Readable(expression, None, shape)
        has_labels = isinstance(value, Record | dict) or hasattr(value, "loc")
        if not (has_labels or len(value) <= _SHORT_LIST or typed.startswith(f"{expression}[")):
            continue
        parts = ((expression + step, part) for step, part in _parts(value))
        if typed.startswith(expression) and typed != expression:
            leading = (p for p in parts if p[0].startswith(typed) or typed.startswith(p[0]))
            if found := list(islice(leading, _MANY)):
                pending += found
                continue
            parts = ((expression + step, part) for step, part in _parts(value))
        taken = list(islice(parts, room))
        pending += taken
        room -= len(taken)


def _plain(value: Any) -> Decimal | str | bool | None:
    if type(value).__module__ == "numpy" and not is_array(value):
        value = float(str(value)) if value.dtype.kind == "f" else value.item()
    return value if isinstance(value, bool | str) else as_decimal(value)


def _shape(value: Any) -> str:
    if is_array(value):
        return f"{type(value).__name__}, {' × '.join(map(str, value.shape))}"
    if isinstance(value, Record):
        return f"record of {len(value.fields)}"
    return (
        f"{type(value).__name__} of {len(value):,}"
        if isinstance(value, dict | list | tuple)
        else ""
    )


def _parts(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Record):
        yield from ((f".{name}", part) for name, part in value.fields.items() if is_a_name(name))
    elif isinstance(value, dict):
        yield from ((f"[{key}]", part) for k, part in value.items() if (key := _literal(k)))
    elif hasattr(value, "loc"):
        yield from _cells(value)
    else:
        yield from ((f"[{position}]", part) for position, part in enumerate(value))


def _cells(table: Any) -> Iterator[tuple[str, Any]]:
    """Of a frame or a series: by label, unless a label is not unique or can't be typed."""
    axes = [
        list(map(_literal, axis[:_MOST_LABELS])) if axis.is_unique else [""] for axis in table.axes
    ]
    by_label = all(map(all, axes))
    for at in product(*(range(min(size, _MOST_LABELS)) for size in table.shape)):
        keys = (axis[n] for axis, n in zip(axes, at, strict=True)) if by_label else map(str, at)
        yield (
            f".{'loc' if by_label else 'iloc'}[{', '.join(keys)}]",
            table.iat[at if at[1:] else at[0]],
        )


def _literal(key: Any) -> str:
    """Empty for a key that a claim can't spell. In a table's cell, `|` would end the claim."""
    key = key.item() if type(key).__module__ == "numpy" else key
    if isinstance(key, tuple):
        parts = list(map(_literal, key))
        return f"({', '.join(parts)}{',' * (len(parts) == 1)})" if parts and all(parts) else ""
    if isinstance(key, str):
        return json.dumps(key, ensure_ascii=False).replace("|", r"\x7c").replace("`", r"\x60")
    return repr(key) if isinstance(key, int | float) and key - key == 0 else ""


def is_a_name(text: str) -> bool:
    return text.isidentifier() and not iskeyword(text)
