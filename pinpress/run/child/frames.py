"""Copies a pandas or polars table into plain values."""

import math
import sys
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pinpress import limits
from pinpress.model.runs import Table


def is_a(value: object, module: str, *classes: str) -> bool:
    """`isinstance`, without importing a package that the script didn't."""
    return isinstance(value, tuple(getattr(sys.modules.get(module), name, ()) for name in classes))


def scalar(value: Any) -> Any:
    if is_a(value, "numpy", "floating"):
        return float(str(value))  # float32's own shortest digits, not those of its widening
    return value.item() if is_a(value, "numpy", "generic") else value


def plain_cell(value: Any) -> Any:
    value = scalar(value)
    if isinstance(value, tuple):
        return tuple(map(plain_cell, value))
    if type(value) in (type(None), bool, int, float, str, Decimal, Fraction):
        return value
    return None if str(value) in ("<NA>", "NaT") else str(value).removesuffix(" 00:00:00")


def pandas_table(frame: Any) -> Table:
    index = frame.index
    labels = tuple(map(plain_cell, index))
    counted = index.dtype.kind == "i" and (
        type(index).__name__ == "RangeIndex" or set(labels) == set(range(len(index)))
    )
    names = [] if counted and index.name is None else [name or "" for name in index.names]
    columns = [
        *(index.get_level_values(level) for level in range(len(names))),
        *(frame.iloc[:, position] for position in range(frame.shape[1])),
    ]
    rows = tuple(zip(*(map(plain_cell, column.array) for column in columns), strict=True))
    return Table(tuple(map(plain_cell, (*names, *frame.columns))), rows, len(names), labels)


def as_table(value: Any, name: str) -> Table | None:
    """None if it is no table, or too large."""
    if is_a(value, "pandas.io.formats.style", "Styler"):
        value = value.data
    if is_a(value, "pandas", "DataFrame", "Series") and value.size <= limits.TABLE_CELLS:
        series = value.ndim == 1
        frame = value.to_frame(value.name or name) if series else value
        return pandas_table(frame)._replace(series=series)
    if (
        is_a(value, "polars", "DataFrame", "Series")
        and math.prod(value.shape) <= limits.TABLE_CELLS
    ):
        series = len(value.shape) == 1
        frame = value.to_frame(value.name or name) if series else value
        rows = tuple(tuple(map(plain_cell, row)) for row in frame.rows())
        return Table(tuple(frame.columns), rows, 0, tuple(range(len(rows))), series)
    return None


def widen_frames(pandas: Any) -> None:
    """As in Jupyter. With no kernel, pandas would fit a notebook's frames to a terminal."""
    pandas.set_option("display.max_columns", 20)
