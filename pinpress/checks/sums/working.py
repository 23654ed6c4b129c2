"""Works out a term. It may have several values, since a rounded number can stand for another."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Context, Decimal, DivisionByZero, InvalidOperation, Overflow, Underflow
from functools import reduce
from itertools import islice, product

from pinpress import limits
from pinpress.checks.sums.sides import Term
from pinpress.numbers.reading import Number

Value = Decimal | tuple[Decimal, ...]
Readings = Callable[[Number], Sequence[Decimal]]

PENCIL = Context(
    prec=60,
    Emax=limits.EXPONENT,
    Emin=-limits.EXPONENT,
    traps=[Overflow, Underflow, InvalidOperation, DivisionByZero],
)
_MOST = 64
_CONSTANTS = {
    "e": "2.71828182845904523536028747",
    **dict.fromkeys(("π", "pi"), "3.14159265358979323846264338"),
}
_OPERATIONS: dict[str, Callable[[Decimal, Decimal], Decimal]] = {
    "+": PENCIL.add,
    "-": PENCIL.subtract,
    **dict.fromkeys(("*", "·", ""), PENCIL.multiply),
    "/": PENCIL.divide,
    "^": PENCIL.power,
}


def _log2(x: Decimal) -> Decimal:
    return PENCIL.divide(PENCIL.ln(x), PENCIL.ln(2))


def _cube_root(x: Decimal) -> Decimal:
    return PENCIL.power(x.copy_abs(), PENCIL.divide(1, 3)).copy_sign(x)


_FUNCTIONS: dict[str, tuple[Callable[[Decimal], Decimal], ...]] = {
    "negative": (PENCIL.minus,),
    "abs": (PENCIL.abs,),
    "exp": (PENCIL.exp,),
    "ln": (PENCIL.ln,),
    "log": (PENCIL.ln, PENCIL.log10, _log2),  # fields differ on its base
    "log10": (PENCIL.log10,),
    **dict.fromkeys(("log2", "log₂"), (_log2,)),
    **dict.fromkeys(("sqrt", "√"), (PENCIL.sqrt,)),
    **dict.fromkeys(("cbrt", "∛"), (_cube_root,)),
}


def work(term: Term, readings: Readings, seen: list[Decimal]) -> list[Value]:
    """The term's values, the literal one first; none if it makes no sense. Raises past the limit.

    Every value met on the way goes into `seen`: the next step may quote any of them, rounded.
    """
    if term.token:
        if term.token.number:
            return list(readings(term.token.number))
        return [Decimal(_CONSTANTS.get(term.token.text, term.token.text))]
    parts = [work(part, readings, seen) for part in term.parts]
    if term.kind == "tuple":
        numbers = [[value for value in part if isinstance(value, Decimal)] for part in parts]
        return list(islice(product(*numbers), _MOST))
    values = parts[0]
    if term.kind != "chain":
        values = _distinct(result for value in values for result in _apply(term.kind, value))
    for operator, part in zip(term.operators, parts[1:], strict=True):
        values = _distinct(
            result for a in values for b in part for result in _combine(operator, a, b)
        )
        seen += scalars(values[:2])
    seen += scalars(values[:4])
    return values


def scalars(values: Iterable[Value]) -> list[Decimal]:
    return [item for value in values for item in (value if isinstance(value, tuple) else (value,))]


def _distinct(values: Iterable[Value]) -> list[Value]:
    distinct = list(dict.fromkeys(filter(_is_finite, values)))
    # The last is the one with every number unrounded.
    return distinct if len(distinct) <= _MOST else distinct[: _MOST - 1] + distinct[-1:]


def _is_finite(value: Value) -> bool:
    return value.is_finite() if isinstance(value, Decimal) else all(map(Decimal.is_finite, value))


def _total(values: Iterable[Decimal]) -> Decimal:
    return reduce(PENCIL.add, values)


def _apply(name: str, value: Value) -> list[Value]:
    with suppress(InvalidOperation, DivisionByZero):
        if isinstance(value, Decimal):
            return [function(value) for function in _FUNCTIONS.get(name, ())]
        if name in ("max", "min", "mean"):
            return [
                {
                    "max": max(value),
                    "min": min(value),
                    "mean": PENCIL.divide(_total(value), len(value)),
                }[name]
            ]
        each: list[Value] = [tuple(map(function, value)) for function in _FUNCTIONS[name]]
        return (
            [PENCIL.sqrt(_total(PENCIL.multiply(x, x) for x in value)), *each]
            if name == "abs"
            else each
        )
    return []


def _combine(operator: str, a: Value, b: Value) -> list[Value]:
    operation = _OPERATIONS[operator]
    with suppress(InvalidOperation, DivisionByZero):
        if isinstance(a, Decimal):
            if isinstance(b, Decimal):
                return [operation(a, b)]
            return [tuple(operation(a, x) for x in b)] if operator not in ("+", "-") else []
        if isinstance(b, Decimal):
            return [tuple(operation(x, b) for x in a)] if operator not in ("+", "-") else []
        if len(a) == len(b):
            each = tuple(map(operation, a, b))
            if operation == PENCIL.multiply:
                return [_total(each)]  # a dot product; any other product of tuples is unclear
            return [each]
    return []
