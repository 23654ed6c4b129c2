"""Copies a script's top-level variables into forms that outlive its process."""

import dataclasses
import pickle
import warnings
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import ModuleType
from typing import Any

from pinpress import limits
from pinpress.model.runs import Columns, Record, Table, Unusable
from pinpress.run.child.frames import as_table, is_a, pandas_table, plain_cell, scalar

_PLAIN = (type(None), bool, int, float, str, Decimal, Fraction, date, time, timedelta)
_TOO_LARGE = (
    f"is over the limit of {limits.VARIABLE_BYTES // limits.MB}"
    f" MB or {limits.VARIABLE_ITEMS:,} items"
)


_OF_A_FIT = """params bse tvalues pvalues rsquared rsquared_adj prsquared fvalue f_pvalue llf aic
    bic nobs df_model df_resid""".split()


class _Refused(Exception):
    pass


def export(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """The `variables`, `small`, `tables` and `shapes` of a result."""
    variables, small, tables, shapes = {}, {}, {}, {}
    sizes = {}
    for name, value in list(namespace.items()):
        if name.startswith("_") or isinstance(value, ModuleType):
            continue
        try:
            if shape := _shape(value):
                shapes[name] = shape
            if table := as_table(value, name):
                tables[name] = table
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
    return {"variables": variables, "small": small, "tables": tables, "shapes": shapes}


def _shape(value: Any) -> tuple[int, ...]:
    if is_a(value, "numpy", "ndarray") or _is_frame(value):
        return tuple(value.shape)
    return (len(value),) if isinstance(value, list | dict | set) else ()


def _is_frame(value: object) -> bool:
    return any(is_a(value, package, "DataFrame", "Series") for package in ("pandas", "polars"))


def _fit_results(fit: Any) -> Iterator[tuple[str, Any]]:
    for name in _OF_A_FIT:
        with (
            suppress(Exception),
            warnings.catch_warnings(action="ignore"),
        ):  # not every model has all
            yield name, getattr(fit, name)


class _Copier:
    def __init__(self) -> None:
        self.items = 0
        self.size = 0

    def copy(self, value: Any, depth: int) -> Any:
        value = scalar(value)
        self.items += 1
        if depth > limits.NESTING:
            raise _Refused(f"is nested deeper than the limit of {limits.NESTING}")
        if is_a(value, "numpy", "ndarray") and value.ndim == 0:
            return self.copy(value[()], depth + 1)
        packed = is_a(value, "numpy", "ndarray") or is_a(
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
        return self._object(value, depth)

    def _object(self, value: Any, depth: int) -> Any:
        if is_a(value, "polars", "DataFrame", "Series"):
            if value.estimated_size() > limits.VARIABLE_BYTES:
                raise _Refused(_TOO_LARGE)
            frame = value.to_frame() if (series := len(value.shape) == 1) else value
            return Columns(frame.to_dict(as_series=False), series)
        if type(value).__module__.startswith("statsmodels") and hasattr(value, "params"):
            return Record({name: self.copy(part, depth + 1) for name, part in _fit_results(value)})
        if isinstance(value, Enum):
            return self.copy(value.value, depth + 1)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return self._record(value, [field.name for field in dataclasses.fields(value)], depth)
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return self._record(value, value._fields, depth)
        if is_a(value, "types", "SimpleNamespace") or is_a(value, "argparse", "Namespace"):
            return self._record(value, list(vars(value)), depth)
        return self._builtin(value, depth)

    def _builtin(self, value: Any, depth: int) -> Any:
        """A container, or a subclass of a plain value."""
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


def _few_numbers(value: Any) -> tuple[tuple[str, Any], ...]:
    """Each number with the subscripts that reach it, or nothing if the values are too many."""
    try:
        leaves = []
        most = limits.KEYED_VALUES if isinstance(value, dict | Record) else limits.TRACED_VALUES
        for leaf in _leaves(value, ""):
            leaves.append(leaf)
            if len(leaves) > most:
                return ()
    except _Refused:
        return ()
    return tuple(
        (key, leaf) for key, leaf in leaves if type(leaf) in (int, float, Decimal, Fraction, Table)
    )


def _leaves(value: Any, key: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Columns):
        return
    if getattr(value, "size", len(value) if type(value) is list else 0) > limits.TRACED_VALUES:
        if key:
            return  # the rest of its dict or record still counts
        raise _Refused
    if isinstance(value, Record):
        children = [(f".{name}", item) for name, item in value.fields.items()]
    elif isinstance(value, dict):
        children = [(f"[{plain_cell(name)!r}]", item) for name, item in value.items()]
    elif is_a(value, "pandas", "DataFrame"):
        yield key, pandas_table(value)
        yield from [(key, None)] * (value.size - 1)
        return
    elif is_a(value, "pandas", "Series"):
        children = [
            (f".loc[{plain_cell(name)!r}]", item)
            for name, item in zip(value.index, value.array, strict=True)
        ]
    elif type(value) in (list, tuple) or (
        is_a(value, "numpy", "ndarray") and not is_a(value, "numpy", "matrix")
    ):
        children = [(f"[{position}]", item) for position, item in enumerate(value)]
    else:
        yield key, scalar(value)
        return
    for step, child in children:
        yield from _leaves(child, key + step)
