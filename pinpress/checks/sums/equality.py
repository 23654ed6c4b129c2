"""Says whether a value and a written side are equal, as a reader with a pencil would judge."""

import math
import re
from decimal import Decimal

from pinpress.checks.sums.sides import Term
from pinpress.checks.sums.steps import Step
from pinpress.checks.sums.working import Readings, Value, work
from pinpress.numbers.agreement import agrees
from pinpress.numbers.reading import EXACT, UNITS, Number

_CONVERTED = UNITS | frozenset(
    """thousand million billion trillion percent percentage points point cents dollars hour
    hours minute minutes second seconds day days week weeks month months year years byte
    bytes bit bits dozen kilobytes megabytes gigabytes metres meters grams litres liters
    degrees bn mn basis nanoseconds microseconds milliseconds""".split()
)
_CONSTANTS = [Decimal(n) for n in (math.pi, math.e, math.sqrt(2), math.log(2))]
_FACTORS = [
    *(Decimal(10) ** n for n in (2, 3, 4, 6, 9, 12)),
    *(Decimal(1024) ** n for n in (1, 2, 3, 4)),
    *map(Decimal, (7, 8, 12, 24, 60, 365, 1440, 3600, 86400)),
]


def unsigned(number: Number) -> Number:
    return number._replace(value=abs(number.value), sign="") if number.sign else number


def as_written(number: Number) -> list[Decimal]:
    return [abs(number.value)]


def familiar_values(number: Number) -> list[Decimal]:
    """What a reader takes 3.142 or 0.667 to stand for."""
    if len(number.value.as_tuple().digits) < 3 or not 0 < abs(number.value) < 100:
        return []
    size = abs(number.value)
    fractions = (EXACT.divide(round(size * n), n) for n in (3, 6, 7, 9))
    return [v for v in (*_CONSTANTS, *fractions) if v != size and agrees(v, unsigned(number))][:1]


def numbers_in(term: Term) -> list[Number]:
    return [token.number for token in term.leaves() if token.number]


def same_shape(a: Value, b: Value) -> bool:
    return len(a) == len(b) if isinstance(a, tuple) and isinstance(b, tuple) else type(a) is type(b)


def ordered(a: Value, relation: str, b: Value) -> bool:
    if not (isinstance(a, Decimal) and isinstance(b, Decimal)):
        return False
    if _close(a, b):
        return relation in "≤≥"
    return a < b if relation in "<≤" else a > b


def _close(a: Decimal, b: Decimal) -> bool:
    return abs(a - b) <= max(abs(a), abs(b)) * Decimal("1e-45")


def equal(value: Value, term: Term, readings: Readings, rough: bool) -> bool:
    if isinstance(value, tuple):
        if term.kind == "tuple":
            return len(value) == len(term.parts) and all(
                equal(item, part, readings, rough)
                for item, part in zip(value, term.parts, strict=True)
            )
        others = (other for other in work(term, readings, []) if isinstance(other, tuple))
        return any(len(other) == len(value) and all(map(_close, value, other)) for other in others)
    if term.kind == "negative":
        return equal(-value, term.parts[0], readings, rough)
    if term.token and term.token.number:
        return _equals_number(value, unsigned(term.token.number), rough)
    scalars = [other for other in work(term, readings, []) if isinstance(other, Decimal)]
    if any(
        _close(value, other) or (rough and abs(value - other) <= abs(value) / 10)
        for other in scalars
    ):
        return True
    return bool(scalars) and _within_rounding(value, term, scalars[0])


def _within_rounding(value: Decimal, term: Term, literal: Decimal) -> bool:
    """`2(1/3 + 1/7) = 0.667 + 0.286`: the decimals round values that were never written down."""
    decimals = [number for number in numbers_in(term) if not number.whole]
    if (
        not 0 < len(decimals) <= 20
        or value % min(number.quantum for number in decimals).scaleb(-3) == 0
    ):
        return False

    def shift(moved: Number) -> Decimal:
        nudged = work(term, lambda n: [abs(n.value) + (n is moved) * n.quantum / 2], [])
        return abs(nudged[0] - literal) if nudged and isinstance(nudged[0], Decimal) else Decimal(0)

    return abs(value - literal) < sum(map(shift, decimals))


def _equals_number(value: Decimal, number: Number, rough: bool) -> bool:
    if number.digits[0] == number.digits[1]:  # "= 10^3" is exact, and "≈ 10^3" a magnitude
        near = value > 0 and abs((value / number.value).log10()) <= Decimal("0.5")
        return _close(value, number.value) or (rough and near)
    as_a_float = abs(value - number.value) <= abs(value) * Decimal("1e-14") and not number.whole
    return as_a_float or agrees(value, number._replace(hedged=number.hedged or rough))


def holds_loosely(step: Step, values: list[Value]) -> bool:
    """Ways of writing that are not strictly equations, and that no reader would call wrong."""
    result, value = step.right, values[0]
    while result.kind == "chain" and step.goes_on:  # "2 + 3 = 5 × 2 = 10" carries its result along
        result = result.parts[0]
    if not (result.bare and isinstance(value, Decimal) and len(numbers_in(result)) == 1):
        return False
    [number], carried = numbers_in(result), result is not step.right
    if not carried and step.after == "!" and number.whole and 0 <= number.value < 50:
        return value == math.factorial(int(number.value))
    others = [value] if carried else _as_the_next_word_says(step, value, number)
    others += _with_loose_percent_signs(step, number)
    return bool(number.value or carried) and any(
        equal(other, result, as_written, step.relation.text == "≈") for other in others
    )


def _as_the_next_word_says(step: Step, value: Decimal, number: Number) -> list[Decimal]:
    units = {token.unit for token in step.left.leaves()}
    if step.after in _CONVERTED and step.after not in units:
        # A plain count is not turned into a larger one: "3 × 4 = 84 days" names no weeks.
        larger = [value * factor for factor in _FACTORS] if value % 1 or any(units) else []
        return [value / factor for factor in _FACTORS] + larger
    divides = step.relation.text == "≈" and "/" in step.left.operators
    if divides and re.fullmatch(r"[a-z]+s", step.after):
        return [Decimal(math.ceil(value))] if number.whole else []  # the last batch counts
    if re.fullmatch(r"\.\.+|…", step.after):
        return [value - (number.quantum / 2).copy_sign(value)]
    return []


def _with_loose_percent_signs(step: Step, number: Number) -> list[Decimal]:
    """The sign may be a mere label, and left off in places. "80 + 10%" may add a tenth."""
    left, operators = numbers_in(step.left), step.left.operators
    if not (number.percent or any(n.percent for n in left)):
        return []
    in_percent = any(n.percent or abs(n.value) == 100 for n in left)
    found = [
        plain.scaleb(-2 * number.percent)
        for plain in work(step.left, lambda n: [abs(n.value).scaleb(2 * n.percent)], [])
        if isinstance(plain, Decimal) and (abs(plain) > 1 or in_percent)
    ]
    if operators in (("+",), ("-",)) and [n.percent for n in left] == [False, True]:
        share = left[1].value.copy_abs() * (1 if operators == ("+",) else -1)
        found.append(left[0].value * (1 + share))
    return found
