"""The operators and functions that a claim may use, each bounded in time and memory."""

import ast
import math
import operator
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pinpress import limits
from pinpress.model.runs import Columns, Record, Unusable

_MOST_BITS = limits.EXPONENT * math.log2(10)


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


def call_method(owner: Any, name: str) -> Any:
    """With its own library's meaning: pandas passes over a NaN here, as it would in the script."""
    if not hasattr(owner, "dtype") and not is_array(owner):
        if name == "item" and isinstance(owner, int | float):
            return owner  # a numpy scalar arrives as a plain number
        raise ClaimError(
            f"only an array or a table has .{name}()",
            f"write {name}(…), as for a list" if name in FUNCTIONS else "compute it in the script",
        )
    return getattr(owner.to_numpy() if name == "item" and hasattr(owner, "loc") else owner, name)()


METHODS = ("mean", "median", "sum", "min", "max", "std", "var", "count", "nunique", "item")
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": _reduce("min", min),
    "max": _reduce("max", max),
    "sum": _reduce("sum", sum),
    "len": lambda value: len(items(value)),
    "round": _round,
    "mean": _reduce("mean", lambda values: sum(values) / len(values)),
    **{name: _elementwise(name) for name in ("sqrt", "log", "exp")},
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
