"""The operators and functions that a claim may use, each bounded in time and memory."""

import ast
import math
import operator
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import partial
from inspect import signature
from typing import Any

from pinpress import limits
from pinpress.model.runs import Columns, Record, Unusable

_MOST_BITS = limits.EXPONENT * math.log2(10)
_MOST_CORRELATED = 200  # columns
_FROM_POLARS = "pinpress polars"


class ClaimError(Exception):
    """Carries a message and a help line."""


def usable(value: Any, node: ast.expr | None) -> Any:
    if isinstance(value, Unusable):
        name = f"`{ast.unparse(node)}`" if node else "a part of the value"
        raise ClaimError(
            f"{name} {value.reason}", "keep what the prose needs in a plain variable of its own"
        )
    if isinstance(value, Columns):
        import pandas

        frame = pandas.DataFrame(value.values)
        frame.attrs[_FROM_POLARS] = True
        return frame.iloc[:, 0] if value.series else frame
    return value


def items(value: Any) -> Any:
    return tuple(value.fields.values()) if isinstance(value, Record) else value


def is_array(value: object) -> bool:
    return type(value).__module__.startswith(("numpy", "pandas")) and bool(
        getattr(value, "ndim", 0)
    )


def _bounded(
    operation: Callable[[Any, Any], Any], *, arithmetic: bool = True
) -> Callable[[Any, Any], Any]:
    def apply(left: Any, right: Any) -> Any:
        too_large = ClaimError(
            f"a number in the claim is past the limit of 10^{limits.EXPONENT}",
            "compute it in the script",
        )
        if arithmetic and any(
            isinstance(side, str | bytes | list | tuple) for side in (left, right)
        ):
            raise ClaimError(
                "arithmetic in a claim needs numbers or arrays",
                "pick one value, or use sum() or mean()",
            )
        if (
            is_array(left)
            and is_array(right)
            and left.shape != right.shape
            and left.size * right.size > 10**7
        ):
            raise ClaimError(
                "the arrays in the claim are too large to combine", "compute it in the script"
            )
        left, right = (
            Fraction(side) if isinstance(side, Decimal) and side.is_finite() else side
            for side in (left, right)
        )
        if (
            operation is operator.pow
            and isinstance(right, int | Fraction)
            and abs(Fraction(right)) * (_bits(left) - 1) > _MOST_BITS
        ):
            raise too_large
        result = operation(left, right)
        if _bits(result) > _MOST_BITS:
            raise too_large
        return result

    return apply


def _bits(value: object) -> int:
    if isinstance(value, int | Fraction):
        return max(value.numerator.bit_length(), value.denominator.bit_length())
    return 0


def _reduce(name: str, plain: Callable[[Any], Any]) -> Callable[..., Any]:
    def apply(*arguments: Any) -> Any:
        values = items(arguments[0]) if len(arguments) == 1 else arguments
        if is_array(values):  # through numpy, because pandas would pass over a NaN
            return getattr(sys.modules["numpy"].asarray(values), name)()
        values = [usable(value, None) for value in values]
        return (
            math.nan
            if any(isinstance(v, float) and math.isnan(v) for v in values)
            else plain(values)
        )

    return apply


def _elementwise(name: str) -> Callable[..., Any]:
    return lambda x, *rest: getattr(
        sys.modules["numpy"] if is_array(x) and not rest else math, name
    )(x, *rest)


def _round(value: Any, digits: int | None = None) -> Any:
    if abs(digits or 0) > 100:
        raise ClaimError("round() takes at most 100 digits", "ask for fewer")
    return value.round(digits or 0) if is_array(value) else round(value, digits)


def call_method(owner: Any, name: str, /, *arguments: Any, **keywords: Any) -> Any:
    """With its own library's meaning: pandas passes over a NaN here, as it would in the script."""
    if not hasattr(owner, "dtype") and not is_array(owner):
        if name == "item" and isinstance(owner, int | float):
            return owner  # a numpy scalar arrives as a plain number
        raise ClaimError(
            f"only an array or a table has .{name}()",
            f"write {name}(…), as for a list" if name in FUNCTIONS else "compute it in the script",
        )
    if name in WITH_ARGUMENTS:
        return _call(name, owner, *arguments, **keywords)
    return getattr(owner.to_numpy() if name == "item" and hasattr(owner, "loc") else owner, name)()


def _call(name: str, values: Any, /, *arguments: Any, **keywords: Any) -> Any:
    function, usage = WITH_ARGUMENTS[name]
    try:
        signature(function).bind(values, *arguments, **keywords)
    except TypeError:
        raise ClaimError(
            f"`{name}` can't take these arguments in a claim", f"write {usage}"
        ) from None
    return function(values, *arguments, **keywords)


def _as_array(values: Any) -> Any:
    """A list is read as numpy would read it, and a dict or a record as a column with labels."""
    import pandas

    if isinstance(values, Record | dict):
        fields = values.fields if isinstance(values, Record) else values
        return pandas.Series({key: usable(value, None) for key, value in fields.items()})
    return values if is_array(values) else sys.modules["numpy"].asarray(values, dtype=float)


def _position(name: str) -> Callable[..., Any]:
    def apply(values: Any, /, axis: int | None = None) -> Any:
        return getattr(_as_array(values), name)(axis=axis)

    return apply


def _label(name: str) -> Callable[..., Any]:
    def apply(values: Any, /, axis: int | str = 0, *, numeric_only: bool = False) -> Any:
        values = _as_array(values)
        if not hasattr(values, "loc"):
            raise ClaimError(
                f"`{name}` needs labels, as a table, a column or a dict has",
                f"`{name.replace('idx', 'arg')}` gives a position",
            )
        return getattr(_numeric(values, numeric_only), name)(axis=axis)

    return apply


def _numeric(values: Any, only: bool) -> Any:
    is_frame = hasattr(values, "columns")
    return values.select_dtypes(["number", "bool"]) if only and is_frame else values


def _quantile(
    values: Any, /, q: Any = 0.5, *, interpolation: str = "", numeric_only: bool = False
) -> Any:
    values, shares = (
        _as_array(values),
        list(map(float, q)) if type(q) in (list, tuple) else float(q),
    )
    if not hasattr(values, "loc"):
        return sys.modules["numpy"].quantile(values, shares, method=interpolation or "linear")
    values = _numeric(values, numeric_only)
    if values.attrs.get(_FROM_POLARS) and interpolation in ("", "nearest"):
        return _nearest(values, shares)
    return values.quantile(shares, interpolation=interpolation or "linear")


def _nearest(values: Any, shares: Any) -> Any:
    """polars' quantile: the nearest value, and the higher of two that are as near."""
    if values.ndim == 2:
        return values.apply(lambda column: _nearest(column, shares))
    numpy, ordered = sys.modules["numpy"], values.dropna().sort_values().to_numpy()
    if not numpy.all(abs(numpy.asarray(shares) - 0.5) <= 0.5):
        raise ValueError("a quantile is between 0 and 1")
    return ordered[numpy.floor(numpy.multiply(shares, len(ordered) - 1) + 0.5).astype(int)]


def _corr(
    values: Any, /, other: Any = None, *, method: str = "pearson", numeric_only: bool = False
) -> Any:
    import pandas

    values = _as_array(values)
    if hasattr(values, "columns") and isinstance(other, str | None):  # its first is the method
        if len(values.columns) > _MOST_CORRELATED:
            raise ClaimError(
                f"the table has over {_MOST_CORRELATED} columns to correlate", "pick two of them"
            )
        return _numeric(values, numeric_only).corr(other or method)
    pair: list[Any] = [values, None if other is None else _as_array(other)]
    if any(getattr(side, "ndim", 0) != 1 for side in pair):
        raise ClaimError(
            "`corr` needs a table, or two columns", f"write {WITH_ARGUMENTS['corr'][1]}"
        )
    if not all(hasattr(side, "loc") for side in pair):  # with labels, pandas pairs by those
        if len(values) != len(other):
            raise ClaimError("the two columns differ in length", "correlate values that are paired")
        pair = [pandas.Series(sys.modules["numpy"].asarray(side)) for side in pair]
    return pair[0].corr(pair[1], method)


METHODS = ("mean", "median", "sum", "min", "max", "std", "var", "count", "nunique", "item")
# Each is a method and a function, and is given here with how it is written.
WITH_ARGUMENTS: dict[str, tuple[Callable[..., Any], str]] = {
    **{n: (_label(n), f"x.{n}() or x.{n}(axis=1)") for n in ("idxmin", "idxmax")},
    **{
        name: (_position(name.replace("_", "")), f"x.{name}() or x.{name}(axis=1)")
        for name in ("argmin", "argmax", "arg_min", "arg_max")  # the last two are polars' names
    },
    "quantile": (_quantile, 'x.quantile(0.9) or x.quantile(0.9, interpolation="lower")'),
    "corr": (_corr, 'table.corr(), x.corr(y) or x.corr(y, method="spearman")'),
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": _reduce("min", min),
    "max": _reduce("max", max),
    "sum": _reduce("sum", sum),
    "len": lambda value: len(items(value)),
    "round": _round,
    "mean": _reduce("mean", lambda values: sum(values) / len(values)),
    **{name: _elementwise(name) for name in ("sqrt", "log", "exp")},
    **{name: partial(_call, name) for name in WITH_ARGUMENTS},
}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: _bounded(operator.add),
    ast.Sub: _bounded(operator.sub),
    ast.Mult: _bounded(operator.mul),
    ast.Div: _bounded(operator.truediv),
    ast.FloorDiv: _bounded(operator.floordiv),
    ast.Mod: _bounded(operator.mod),
    ast.Pow: _bounded(operator.pow),
    ast.Eq: _bounded(operator.eq, arithmetic=False),
    ast.NotEq: _bounded(operator.ne, arithmetic=False),
    ast.Lt: _bounded(operator.lt, arithmetic=False),
    ast.LtE: _bounded(operator.le, arithmetic=False),
    ast.Gt: _bounded(operator.gt, arithmetic=False),
    ast.GtE: _bounded(operator.ge, arithmetic=False),
    ast.In: lambda item, whole: item in whole,
    ast.NotIn: lambda item, whole: item not in whole,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
}
