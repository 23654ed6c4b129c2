"""Copies a script's top-level variables into forms that outlive its process."""

import dataclasses
import pickle
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import ModuleType
from typing import Any

from pinpress import limits
from pinpress.model.runs import Record, Table, Unusable

_PLAIN = (type(None), bool, int, float, str, Decimal, Fraction, date, time, timedelta)
_TOO_LARGE = (
    f"is over the limit of {limits.VARIABLE_BYTES // limits.MB}"
    f" MB or {limits.VARIABLE_ITEMS:,} items"
)


class _Refused(Exception):
    pass


def export(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """The `variables`, `small` and `tables` of a result."""
    variables, small, tables = {}, {}, {}
    sizes = {}
    for name, value in list(namespace.items()):
        if name.startswith("_") or isinstance(value, ModuleType):
            continue
        try:
            if _is(value, "pandas", "DataFrame", "Series") and value.size <= limits.TABLE_CELLS:
                tables[name] = _table(
                    value.to_frame(value.name or name) if value.ndim == 1 else value
                )
            copy = _Copier().copy(value, 0)
            variables[name] = pickle.dumps(copy, protocol=5)
            if len(variables[name]) > limits.VARIABLE_BYTES:
                raise _Refused(_TOO_LARGE)
            sizes[name] = len(variables[name])
            if leaves := _few_numbers(copy):
                small[name] = leaves
        except Exception as error:  # whatever a value does when read must not fail the script
            reason = str(error) if isinstance(error, _Refused) else f"can't be copied: {error}"
            variables[name] = pickle.dumps(Unusable(reason))
    total = 0
    for name in sorted(sizes, key=sizes.__getitem__):
        total += sizes[name]
        if total > limits.VARIABLES_BYTES:
            limit = limits.VARIABLES_BYTES // limits.MB
            variables[name] = pickle.dumps(
                Unusable(f"is past the limit of {limit} MB for one script's variables")
            )
    return {"variables": variables, "small": small, "tables": tables}


def _is(value: object, module: str, *classes: str) -> bool:
    """`isinstance`, without importing a package that the script didn't."""
    return isinstance(value, tuple(getattr(sys.modules.get(module), name, ()) for name in classes))


def _scalar(value: Any) -> Any:
    if _is(value, "numpy", "floating"):
        return float(str(value))  # float32's own shortest digits, not those of its widening
    return value.item() if _is(value, "numpy", "generic") else value


class _Copier:
    def __init__(self) -> None:
        self.items = 0
        self.size = 0

    def copy(self, value: Any, depth: int) -> Any:
        value = _scalar(value)
        self.items += 1
        if depth > limits.NESTING:
            raise _Refused(f"is nested deeper than the limit of {limits.NESTING}")
        if _is(value, "numpy", "ndarray") and value.ndim == 0:
            return self.copy(value[()], depth + 1)
        packed = _is(value, "numpy", "ndarray") or _is(
            value, "pandas", "DataFrame", "Series", "Index"
        )
        if packed or isinstance(value, str):
            self.size += (
                len(value) if isinstance(value, str) else getattr(value, "nbytes", value.size)
            )
        if self.items > limits.VARIABLE_ITEMS or self.size > limits.VARIABLE_BYTES:
            raise _Refused(_TOO_LARGE)
        if packed or type(value) in _PLAIN:
            return value
        if isinstance(value, Enum):
            return self.copy(value.value, depth + 1)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return self._record(value, [field.name for field in dataclasses.fields(value)], depth)
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return self._record(value, value._fields, depth)
        if _is(value, "types", "SimpleNamespace") or _is(value, "argparse", "Namespace"):
            return self._record(value, list(vars(value)), depth)
        if isinstance(value, dict):
            return {self._key(k, depth): self.copy(v, depth + 1) for k, v in value.items()}
        if isinstance(value, set | frozenset):
            return frozenset(self._key(item, depth) for item in value)
        if isinstance(value, list | tuple | range | deque):
            items = [self.copy(item, depth + 1) for item in value]
            return tuple(items) if isinstance(value, tuple) else items
        for base in (int, float, str):
            if isinstance(value, base):
                return base(value)
        if isinstance(value, date | timedelta) and type(value).__module__.startswith(
            ("datetime", "pandas")
        ):
            return value
        return Unusable(f"is a {type(value).__name__}, which a claim can't read")

    def _key(self, key: Any, depth: int) -> Any:
        if isinstance(key, tuple):
            return tuple(self._key(part, depth + 1) for part in key)
        copy = self.copy(key, depth + 1)
        # Such keys must stay distinct, or the length of their dict would change.
        return (
            Unusable(f"is key number {self.items}") if isinstance(copy, Unusable | Record) else copy
        )

    def _record(self, value: object, names: Any, depth: int) -> Record:
        return Record({n: self.copy(getattr(value, n), depth + 1) for n in names})


def _cell(value: Any) -> Any:
    value = _scalar(value)
    if isinstance(value, tuple):
        return tuple(map(_cell, value))
    if type(value) in (type(None), bool, int, float, str, Decimal, Fraction):
        return value
    return None if str(value) in ("<NA>", "NaT") else str(value).removesuffix(" 00:00:00")


def _table(frame: Any) -> Table:
    index = frame.index
    labels = tuple(map(_cell, index))
    counted = index.dtype.kind == "i" and (
        type(index).__name__ == "RangeIndex" or set(labels) == set(range(len(index)))
    )
    names = [] if counted and index.name is None else [name or "" for name in index.names]
    columns = [
        *(index.get_level_values(level) for level in range(len(names))),
        *(frame.iloc[:, position] for position in range(frame.shape[1])),
    ]
    rows = tuple(zip(*(map(_cell, column.array) for column in columns), strict=True))
    return Table(tuple(map(_cell, (*names, *frame.columns))), rows, len(names), labels)


def _few_numbers(value: Any) -> tuple[tuple[str, Any], ...]:
    """Each number with the subscripts that reach it, or nothing if the values are too many."""
    try:
        leaves = []
        for leaf in _leaves(value, ""):
            leaves.append(leaf)
            if len(leaves) > limits.TRACED_VALUES:
                return ()
    except _Refused:
        return ()
    return tuple(
        (key, leaf) for key, leaf in leaves if type(leaf) in (int, float, Decimal, Fraction, Table)
    )


def _leaves(value: Any, key: str) -> Iterator[tuple[str, Any]]:
    if getattr(value, "size", 0) > limits.TRACED_VALUES:
        raise _Refused
    if isinstance(value, Record):
        children = [(f".{name}", item) for name, item in value.fields.items()]
    elif isinstance(value, dict):
        children = [(f"[{_cell(name)!r}]", item) for name, item in value.items()]
    elif _is(value, "pandas", "DataFrame"):
        yield key, _table(value)
        yield from [(key, None)] * (value.size - 1)
        return
    elif _is(value, "pandas", "Series"):
        children = [
            (f".loc[{_cell(name)!r}]", item)
            for name, item in zip(value.index, value.array, strict=True)
        ]
    elif type(value) in (list, tuple) or (
        _is(value, "numpy", "ndarray") and not _is(value, "numpy", "matrix")
    ):
        children = [(f"[{position}]", item) for position, item in enumerate(value)]
    else:
        yield key, _scalar(value)
        return
    for step, child in children:
        yield from _leaves(child, key + step)
