"""Evaluates a claim's expression: a small part of Python that can't call, import or change anything."""

import ast
import math
import operator
import pickle
import sys
import warnings
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from simpleeval import SimpleEval

from pinpress import limits
from pinpress.checks.agreement import as_decimal
from pinpress.model.problems import did_you_mean
from pinpress.model.runs import Record, RunResult, Unusable

Value = Decimal | bool | str

_MOST_VALUES = 1000
_MOST_BITS = limits.EXPONENT * math.log2(10)
_SYNTAX = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Tuple, ast.List),
    *(ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.Call, ast.Load, ast.boolop),
)
_ARRAY_ATTRIBUTES = (
    "shape",
    "size",
    "ndim",
    "T",
    "loc",
    "iloc",
    "at",
    "iat",
    "index",
    "columns",
    "values",
)


class ClaimError(Exception):
    """Carries a message and a help line."""


def evaluate(expression: str, results: Mapping[str, RunResult]) -> tuple[Value, ...]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(expression, mode="eval").body
            _vet(tree)
            return tuple(_flatten(_Evaluator(results).eval(expression, tree)))
    except ClaimError:
        raise
    except SyntaxError as error:
        raise ClaimError(
            f"the expression is not Python: {error.msg}",
            "write it like =sweep.best_loss, with straight quotes",
        ) from None
    except (RecursionError, MemoryError):
        raise ClaimError(
            "the expression is too deep or too large", "compute it in the script"
        ) from None
    except Exception as error:  # whatever numpy or pandas raise is a fault of the claim
        raise ClaimError(
            f"the expression fails with {type(error).__name__}: {error}",
            "correct it, or compute the value in the script",
        ) from None


def _vet(tree: ast.expr) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and (
            node.keywords or getattr(node.func, "id", "") not in _FUNCTIONS
        ):
            raise ClaimError(
                f"a claim can't call `{ast.unparse(node.func)}` like this",
                f"it may call {', '.join(_FUNCTIONS)}, with no keywords",
            )
        if not isinstance(node, _SYNTAX) and type(node) not in _OPERATORS:
            raise ClaimError(
                f"a claim can't use {type(node).__name__} syntax",
                "compute the value in the script, and name its variable",
            )


class _Evaluator(SimpleEval):  # type: ignore[misc]
    def __init__(self, results: Mapping[str, RunResult]) -> None:
        super().__init__(operators=_OPERATORS, functions=_FUNCTIONS, names={})
        self._results = results
        self.nodes.update(
            {
                ast.Name: self._name,
                ast.Attribute: self._attribute,
                ast.Subscript: self._subscript,
                ast.Tuple: lambda node: tuple(map(self._eval, node.elts)),
                ast.List: lambda node: list(map(self._eval, node.elts)),
            }
        )

    def _name(self, node: ast.Name) -> Any:
        owners = [
            f"{name}.{node.id}"
            for name, result in self._results.items()
            if node.id in result.variables
        ]
        help = did_you_mean(node.id, ["given"], "name the script first, like =sweep.best_loss")
        raise ClaimError(
            f"`{node.id}` by itself is no variable",
            f"did you mean `{owners[0]}`?" if owners else help,
        )

    def _attribute(self, node: ast.Attribute) -> Any:
        if isinstance(node.value, ast.Name):
            script = node.value.id
            if script not in self._results:
                help = did_you_mean(
                    script,
                    self._results,
                    f"claims read code/{script}.py by that name, and `run` fences as `post`",
                )
                raise ClaimError(f"the post has no script `{script}`", help)
            variables = self._results[script].variables
            if node.attr not in variables:
                help = did_you_mean(
                    node.attr,
                    variables,
                    "keep the value in a top-level variable with no leading underscore",
                )
                raise ClaimError(f"`{script}` leaves no variable `{node.attr}`", help)
            return _usable(pickle.loads(variables[node.attr]), node)
        owner = self._eval(node.value)
        known: list[Any] = []
        if isinstance(owner, Record | dict):
            fields = owner.fields if isinstance(owner, Record) else owner
            if node.attr in fields:
                return _usable(fields[node.attr], node)
            known = list(fields)
        elif _is_array(owner):
            known = [name for name in _ARRAY_ATTRIBUTES if hasattr(owner, name)]
            if node.attr in known:
                return getattr(owner, node.attr)
            labels = list(owner.keys()) if hasattr(owner, "loc") else []
            if node.attr in labels:
                return owner[node.attr]
            known += labels
        help = did_you_mean(
            node.attr, map(str, known), "keep the value in a variable or a field of its own"
        )
        raise ClaimError(
            f"`{ast.unparse(node.value)}` has no `{node.attr}` that a claim can read", help
        )

    def _subscript(self, node: ast.Subscript) -> Any:
        owner, key = _items(self._eval(node.value)), self._eval(node.slice)
        try:
            return _usable(owner[key], node)
        except LookupError:
            keys = [repr(known) for known in list(owner)[:8]] if isinstance(owner, dict) else []
            help = (
                f"its keys include {', '.join(keys)}"
                if keys
                else "check the key against the script"
            )
            raise ClaimError(f"`{ast.unparse(node.value)}` has no {key!r}", help) from None


def _usable(value: Any, node: ast.expr | None) -> Any:
    if isinstance(value, Unusable):
        name = f"`{ast.unparse(node)}`" if node else "a part of the value"
        raise ClaimError(
            f"{name} {value.reason}", "keep what the prose needs in a plain variable of its own"
        )
    return value


def _items(value: Any) -> Any:
    return tuple(value.fields.values()) if isinstance(value, Record) else value


def _is_array(value: object) -> bool:
    return type(value).__module__.startswith(("numpy", "pandas")) and bool(
        getattr(value, "ndim", 0)
    )


def _flatten(value: Any) -> list[Value]:
    value = _items(_usable(value, None))
    if isinstance(value, list | tuple) or _is_array(value):
        flat: list[Value] = []
        for item in value.to_numpy() if hasattr(value, "to_numpy") else getattr(value, "A", value):
            flat += _flatten(item)
            if len(flat) > _MOST_VALUES:
                raise ClaimError(
                    f"the expression gives over {_MOST_VALUES:,} values",
                    "pick the ones that the text quotes",
                )
        return flat
    if type(value).__module__ == "numpy":
        value = float(str(value)) if value.dtype.kind == "f" else value.item()
    if isinstance(value, bool | str):
        return [value]
    if (number := as_decimal(value)) is None:
        raise ClaimError(
            f"the expression gives a {type(value).__name__}",
            "make it give numbers, a string, or true or false",
        )
    return [number]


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
            _is_array(left)
            and _is_array(right)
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
        values = _items(arguments[0]) if len(arguments) == 1 else arguments
        if _is_array(values):  # through numpy, because pandas would pass over a NaN
            return getattr(sys.modules["numpy"].asarray(values), name)()
        values = [_usable(value, None) for value in values]
        return (
            math.nan
            if any(isinstance(v, float) and math.isnan(v) for v in values)
            else plain(values)
        )

    return apply


def _elementwise(name: str) -> Callable[..., Any]:
    return lambda x, *rest: getattr(
        sys.modules["numpy"] if _is_array(x) and not rest else math, name
    )(x, *rest)


def _round(value: Any, digits: int | None = None) -> Any:
    if abs(digits or 0) > 100:
        raise ClaimError("round() takes at most 100 digits", "ask for fewer")
    return value.round(digits or 0) if _is_array(value) else round(value, digits)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": _reduce("min", min),
    "max": _reduce("max", max),
    "sum": _reduce("sum", sum),
    "len": lambda value: len(_items(value)),
    "round": _round,
    "mean": _reduce("mean", lambda values: sum(values) / len(values)),
    **{name: _elementwise(name) for name in ("sqrt", "log", "exp")},
}
_OPERATORS: dict[type, Callable[..., Any]] = {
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
