"""Works each step of a post's sums again, in reading order, remembering their results."""

import re
from collections.abc import Iterator
from decimal import Decimal, Overflow, Underflow, localcontext
from math import factorial
from typing import NamedTuple

from pinpress import limits
from pinpress.checks.agreement import Values, agrees, brief, rewrite
from pinpress.checks.numbers import EXACT, UNITS, Number
from pinpress.checks.sums.sides import Term, TooLarge
from pinpress.checks.sums.steps import Step, read_steps
from pinpress.checks.sums.working import Readings, Value, work
from pinpress.model.posts import Passage

_CONVERTED = UNITS | frozenset(
    """thousand million billion trillion percent percentage points point cents dollars hour
    hours minute minutes second seconds day days week weeks month months year years byte
    bytes bit bits dozen kilobytes megabytes gigabytes metres meters grams litres liters
    degrees bn mn basis""".split()
)
_FACTORS = [
    *(Decimal(10) ** n for n in (2, 3, 4, 6, 9, 12)),
    *(Decimal(1024) ** n for n in (1, 2, 3, 4)),
    *map(Decimal, (7, 8, 12, 24, 60, 365, 1440, 3600, 86400)),
]


class Worked(NamedTuple):
    """A step that was checked. `fault` is empty if it holds."""

    step: Step
    text: str
    fault: str = ""
    right_value: str = ""


class Sums:
    def __init__(self) -> None:
        self._unrounded: dict[tuple[Decimal, Decimal], list[Decimal]] = {}
        self._results: Values[tuple[int, Decimal, str]] = Values()

    def check(self, passage: Passage) -> Iterator[Worked]:
        """Raises TooLarge for arithmetic past a limit."""
        carried: list[Value] = []
        computed = False
        for step in read_steps(passage.text, passage.kind == "pre", passage.math):
            if not step.continues:
                carried, computed = [], False
            claim = passage.claim_at(step.relation.start)
            computed = computed or _is_computed(step.left) or not step.right.bare
            if (claim and claim.expression == "given") or not (computed or _is_comparison(step)):
                continue
            try:
                with localcontext(EXACT):
                    worked, carried = self._work(step, passage, carried)
            except (Overflow, Underflow):
                raise TooLarge(
                    f"has a number past the limit of 10^{limits.EXPONENT}", step.left_span[0]
                ) from None
            if worked:
                yield worked

    def mentioned(self, number: Number, offset: int) -> tuple[Decimal, str] | None:
        """The value and the sum, if this number repeats the result of one above it."""
        for value, (at, written, text) in self._results.matching(number):
            if at < offset and (
                not number.whole or number.percent or number.hedged or written == abs(number.value)
            ):
                return value, text
        return None

    def _work(
        self, step: Step, passage: Passage, carried: list[Value]
    ) -> tuple[Worked | None, list[Value]]:
        seen: list[Decimal] = []
        values = work(step.left, self._readings([]), seen)
        candidates = [*values, *carried][:200]
        literal = work(step.right, _as_written, [])
        left, right = (
            " ".join(passage.text[slice(*span)].split())
            for span in (step.left_span, step.right_span)
        )
        text = f"{left} {step.relation.text} {right}"
        if not any(_same_shape(value, other) for value in values for other in literal):
            return None, []
        if step.relation.text not in "=≈":
            others = work(step.right, self._readings([]), [])
            if any(_ordered(a, step.relation.text, b) for a in candidates for b in others):
                return Worked(step, text), []
            fault = f"{text} is false" + (
                "" if step.left.bare else f": {left} is {_show(values[0])}"
            )
            return (
                Worked(step, text, fault) if step.sure and isinstance(values[0], Decimal) else None
            ), []

        readings = self._readings(seen)
        rough = step.relation.text == "≈"
        held = next(
            (value for value in candidates if _equal(value, step.right, readings, rough)), None
        )
        if held is None and step.left.bare and not step.right.bare:
            held = next(
                (
                    v
                    for v in work(step.right, readings, [])
                    if _equal(v, step.left, readings, rough)
                ),
                None,
            )
        if held is not None:
            self._remember(step, held, seen, passage, text)
            return Worked(step, text), [held, *carried][:8]
        if _holds_loosely(step, values):
            return Worked(step, text), []
        if not step.sure:
            return None, []
        self._remember(step, literal[0], [], passage, text)  # so that one slip is one problem
        wanted, wrong = (left, right), step.right
        if step.left.bare and not step.right.bare and not step.continues:
            wanted, wrong, values = (right, left), step.left, literal
        shown = _in_style(values[0], wrong, passage.text)
        return Worked(
            step, text, f"{wanted[0]} is {shown}, not {wanted[1]}", _show(values[0])
        ), candidates[:8]

    def _readings(self, seen: list[Decimal]) -> Readings:
        near = Values((value, None) for value in seen)

        def readings(number: Number) -> list[Decimal]:
            size = abs(number.value)
            # A whole number on the right of a step is exact; only decimals get rounded in passing.
            quoted = [] if number.whole and not number.percent else near.matching(_unsigned(number))
            earlier = self._unrounded.get((size, number.quantum), [])
            return list(
                dict.fromkeys([size, *earlier[-2:], *(abs(value) for value, _ in quoted[:3])])
            )

        return readings

    def _remember(
        self, step: Step, value: Value, seen: list[Decimal], passage: Passage, text: str
    ) -> None:
        side = step.left if step.left.bare and not step.right.bare else step.right
        known = Values(
            (item, None) for item in (*(value if isinstance(value, tuple) else (value,)), *seen)
        )
        own = value if isinstance(value, tuple) else (value,)
        for token in side.leaves():
            number = token.number
            assert number
            matches = [v for v in own if agrees(abs(v), _unsigned(number))] or [
                v for v, _ in known.matching(_unsigned(number))
            ]
            true = abs(matches[0]).copy_sign(number.value) if matches else number.value
            # "10/3 = 3" does not make every later 3 a third of ten.
            if abs(true) != abs(number.value) and (
                not number.whole or number.percent or abs(true) > 10
            ):
                self._unrounded.setdefault((abs(number.value), number.quantum), []).append(
                    abs(true)
                )
            if matches or side.bare:
                self._results.add(true, (passage.offsets[token.start], abs(number.value), text))


def _unsigned(number: Number) -> Number:
    return number._replace(value=abs(number.value), sign="")


def _as_written(number: Number) -> list[Decimal]:
    return [abs(number.value)]


def _numbers(term: Term) -> list[Number]:
    return [token.number for token in term.leaves() if token.number]


def _is_computed(term: Term) -> bool:
    return not term.bare or any(number.exponent for number in _numbers(term))


def _is_comparison(step: Step) -> bool:
    """Two bare numbers make a sum only as `0.27 > 0.26` or `0.75 = 75%`."""
    if step.relation.text not in "=≈":
        return True
    numbers = _numbers(step.left) + _numbers(step.right)
    plain = [number for number in numbers if not number.percent]
    return (
        len(numbers) == 2
        and len(plain) == 1
        and not plain[0].whole
        and abs(plain[0].value) < 1
        and not plain[0].unit
    )


def _same_shape(a: Value, b: Value) -> bool:
    return len(a) == len(b) if isinstance(a, tuple) and isinstance(b, tuple) else type(a) is type(b)


def _ordered(a: Value, relation: str, b: Value) -> bool:
    if not (isinstance(a, Decimal) and isinstance(b, Decimal)):
        return False
    if _close(a, b):
        return relation in "≤≥"
    return a < b if relation in "<≤" else a > b


def _close(a: Decimal, b: Decimal) -> bool:
    return abs(a - b) <= max(abs(a), abs(b)) * Decimal("1e-45")


def _equal(value: Value, term: Term, readings: Readings, rough: bool) -> bool:
    if isinstance(value, tuple):
        if term.kind == "tuple":
            return len(value) == len(term.parts) and all(
                _equal(item, part, readings, rough)
                for item, part in zip(value, term.parts, strict=True)
            )
        others = (other for other in work(term, readings, []) if isinstance(other, tuple))
        return any(len(other) == len(value) and all(map(_close, value, other)) for other in others)
    if term.kind == "negative":
        return _equal(-value, term.parts[0], readings, rough)
    if term.token and term.token.number:
        number = _unsigned(term.token.number)
        exact = number.digits[0] == number.digits[1] and not rough  # "= 10^3" is not "about 1000"
        return (
            _close(value, number.value)
            if exact
            else agrees(value, number._replace(hedged=number.hedged or rough))
        )
    scalars = [other for other in work(term, readings, []) if isinstance(other, Decimal)]
    if any(
        _close(value, other) or (rough and abs(value - other) <= abs(value) / 10)
        for other in scalars
    ):
        return True
    return bool(scalars) and _within_rounding(value, term, scalars[0])


def _within_rounding(value: Decimal, term: Term, literal: Decimal) -> bool:
    """`2(1/3 + 1/7) = 0.667 + 0.286`: the decimals round values that were never written down."""
    decimals = [number for number in _numbers(term) if not number.whole]
    if (
        not 0 < len(decimals) <= 20
        or value % min(number.quantum for number in decimals).scaleb(-3) == 0
    ):
        return False

    def shift(moved: Number) -> Decimal:
        nudged = work(term, lambda n: [abs(n.value) + (n is moved) * n.quantum / 2], [])
        return abs(nudged[0] - literal) if nudged and isinstance(nudged[0], Decimal) else Decimal(0)

    return abs(value - literal) < sum(map(shift, decimals))


def _holds_loosely(step: Step, values: list[Value]) -> bool:
    """Ways of writing that are not strictly equations, and that no reader would call wrong."""
    left, result = _numbers(step.left), step.right
    while result.kind == "chain" and step.goes_on:  # "2 + 3 = 5 × 2 = 10" carries its result along
        result = result.parts[0]
    if not (result.bare and isinstance(values[0], Decimal) and len(_numbers(result)) == 1):
        return False
    [number] = _numbers(result)
    value, others = values[0], []
    if result is not step.right:
        others.append(value)
    elif step.after in _CONVERTED and not any(
        token.unit == step.after for token in step.left.leaves()
    ):
        others += [scaled for factor in _FACTORS for scaled in (value * factor, value / factor)]
    elif re.fullmatch(r"\.\.+|…", step.after):
        others.append(value - (number.quantum / 2).copy_sign(value))
    elif step.after == "!" and number.whole and 0 <= number.value < 50:
        return value == factorial(int(number.value))
    if (
        any(n.percent for n in left) or number.percent
    ):  # the sign as a mere label, in places left off
        unscaled = work(step.left, lambda n: [abs(n.value).scaleb(2 * n.percent)], [])
        for plain in unscaled:
            if isinstance(plain, Decimal) and (
                abs(plain) > 1 or any(n.percent or abs(n.value) == 100 for n in left)
            ):
                others.append(plain.scaleb(-2 * number.percent))
        if (
            step.left.operators in (("+",), ("-",))
            and len(left) == 2
            and left[1].percent
            and not left[0].percent
        ):
            others.append(
                left[0].value
                * (1 + left[1].value.copy_abs() * (1 if step.left.operators == ("+",) else -1))
            )
    nonzero = number.value or result is not step.right
    return bool(nonzero) and any(
        _equal(other, result, _as_written, step.relation.text == "≈") for other in others
    )


def _show(value: Value) -> str:
    return brief(value) if isinstance(value, Decimal) else f"({', '.join(map(brief, value))})"


def _in_style(value: Value, term: Term, text: str) -> str:
    numbers = _numbers(term)
    if isinstance(value, Decimal) and term.bare and len(numbers) == 1:
        number = numbers[0]
        unsigned = _unsigned(number)._replace(start=number.start + len(number.sign), hedged=False)
        return "-" * (value < 0) + rewrite(unsigned, text, abs(value)).text
    return _show(value)
