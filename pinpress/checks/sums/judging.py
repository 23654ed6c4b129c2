"""Works each step of a post's sums again, in reading order, remembering their results."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal, Overflow, Underflow, localcontext
from typing import NamedTuple

from pinpress import limits
from pinpress.checks.sums.equality import (
    as_written,
    equal,
    familiar_values,
    holds_loosely,
    numbers_in,
    ordered,
    same_shape,
    unsigned,
)
from pinpress.checks.sums.sides import Term, TooLarge
from pinpress.checks.sums.steps import Step, read_steps
from pinpress.checks.sums.working import Readings, Value, scalars, work
from pinpress.model.documents import Passage
from pinpress.numbers.agreement import Values, agrees, brief, rewrite
from pinpress.numbers.prose import numbers_of
from pinpress.numbers.reading import EXACT, Number


class Worked(NamedTuple):
    """A step that was checked. `fault` is empty if it holds."""

    step: Step
    text: str
    fault: str = ""
    right_value: str = ""
    result: Decimal | None = None
    guard: str = ""  # if it is passed over, the rule that found its reading uncertain
    corrected: str = ""  # what its right side should be, if that is one number


class Sums:
    def __init__(self, shown: Callable[[Number], list[Decimal]]) -> None:
        """`shown` gives the results that a number may be rounded from."""
        self._shown = shown
        self._unrounded: dict[tuple[Decimal, Decimal], list[Decimal]] = {}
        self._results: Values[tuple[int, Decimal, str]] = Values()

    def check(self, passage: Passage) -> Iterator[Worked]:
        """Raises TooLarge for arithmetic past a limit."""
        carried: list[Value] = []
        computed = False
        steps = read_steps(passage.text, numbers_of(passage), passage.kind == "pre", passage.math)
        self._note_unworked(passage, steps)
        for step in steps:
            if not step.continues:
                carried, computed = [], False
            claim = passage.claim_at(step.relation.start)
            computed = computed or step.left.computed or not step.right.bare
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

    def _note_unworked(self, passage: Passage, steps: tuple[Step, ...]) -> None:
        """`sigmoid(2) = 0.881` can't be worked again, but is a rounded result all the same."""
        text = passage.text
        if "=" not in text and "≈" not in text:
            return
        worked = {step.right_span[1] for step in steps}
        for number in numbers_of(passage):
            result = text[max(number.start - 3, 0) : number.start].rstrip().endswith(("=", "≈"))
            digits = number.value.as_tuple().digits if result and not number.whole else ()
            if len(digits) > 2 and digits[-1] % 5 and number.end not in worked:
                if not re.match(r" ?[-+−*×x·/^)]", text[number.end : number.end + 2]):
                    size, slack = number.value.copy_abs(), number.quantum * Decimal("0.49")
                    self._unrounded.setdefault((size, number.quantum), [size - slack, size + slack])

    def _compare(self, step: Step, text: str, left: str, values: list[Value]) -> Worked | None:
        """For `<`, `>` and their kin."""
        others = work(step.right, self._readings([]), [])
        if any(ordered(a, step.relation.text, b) for a in values for b in others):
            return Worked(step, text)
        if step.doubt() or not isinstance(values[0], Decimal):
            return None
        why = "" if step.left.bare else f": {left} is {_show(values[0])}"
        return Worked(step, text, f"{text} is false{why}")

    def _held(self, step: Step, values: list[Value], seen: list[Decimal]) -> Value | None:
        """The value that both sides have. Its result may be written first."""
        readings, rough = self._readings(seen), step.relation.text == "≈"
        held = next((v for v in values if equal(v, step.right, readings, rough)), None)
        if held is None and step.left.bare and not step.right.bare:
            turned = work(step.right, readings, [])
            return next((v for v in turned if equal(v, step.left, readings, rough)), None)
        return held

    def _work(
        self, step: Step, passage: Passage, carried: list[Value]
    ) -> tuple[Worked | None, list[Value]]:
        seen: list[Decimal] = []
        values = work(step.left, self._readings([]), seen)
        candidates = [*values, *carried][:200]
        literal = work(step.right, as_written, [])
        left, right = (
            " ".join(passage.text[slice(*span)].split())
            for span in (step.left_span, step.right_span)
        )
        text = f"{left} {step.relation.text} {right}"
        if not any(same_shape(value, other) for value in values for other in literal):
            return None, []
        if step.relation.text not in "=≈":
            return self._compare(step, text, left, candidates), []
        held = self._held(step, candidates, seen)
        if held is not None:
            self._remember(step, held, seen, passage, text)
            result = held if isinstance(held, Decimal) else None
            return Worked(step, text, result=result), [held, *carried][:8]
        if holds_loosely(step, values) or self._holds_on_results(step, values[0]):
            return Worked(step, text), []
        if guard := step.doubt():
            return Worked(step, text, guard=guard), []
        self._remember(step, literal[0], [], passage, text)  # so that one slip is one problem
        wanted, wrong = (left, right), step.right
        if step.left.bare and not step.right.bare and not step.continues:
            wanted, wrong, values = (right, left), step.left, literal
        shown = _in_style(values[0], wrong, passage.text)
        is_one_number = step.right.bare and len(numbers_in(step.right)) == 1
        fault = f"{wanted[0]} is {shown}, not {wanted[1]}"
        worked = Worked(step, text, fault, _show(values[0]), corrected=shown * is_one_number)
        return worked, candidates[:8]

    def _holds_on_results(self, step: Step, value: Value) -> bool:
        """Its author may have worked with a result's further digits, or compare with one by `≈`."""

        def readings(number: Number) -> list[Decimal]:
            return [abs(number.value), *(() if number.whole else self._shown(number)[:2])]

        numbers, rough = numbers_in(step.right), step.relation.text == "≈"
        if rough and step.right.bare and len(numbers) == 1 and isinstance(value, Decimal):
            if abs(value - numbers[0].value) <= abs(value) / 20 and self._shown(numbers[0]):
                return True
        return any(equal(v, step.right, as_written, rough) for v in work(step.left, readings, []))

    def _readings(self, seen: list[Decimal]) -> Readings:
        near = Values([(value, None) for value in seen]) if seen else None

        def readings(number: Number) -> list[Decimal]:
            size = abs(number.value)
            # A small whole number on the right of a step is exact, and not rounded in passing.
            exact = number.whole and not number.percent and size < 1000
            quoted = [] if exact or not near else near.matching(unsigned(number))
            earlier = self._unrounded.get((size, number.quantum), [])
            if not (earlier or number.whole):  # the 1.176 that is 1 + a rounded 0.176
                part = self._unrounded.get((size % 1, number.quantum), [])
                earlier = [size // 1 + value for value in part] or familiar_values(number)
            if not (earlier or quoted):
                return [size]
            return list(
                dict.fromkeys([size, *earlier[-2:], *(abs(value) for value, _ in quoted[:3])])
            )

        return readings

    def _remember(
        self, step: Step, value: Value, seen: list[Decimal], passage: Passage, text: str
    ) -> None:
        side = step.left if step.left.bare and not step.right.bare else step.right
        own = scalars([value])
        known = Values((item, None) for item in (*own, *seen))
        for token in side.leaves():
            number = token.number
            assert number
            matches = [v for v in own if agrees(abs(v), unsigned(number))] or [
                v for v, _ in known.matching(unsigned(number))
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


def _is_comparison(step: Step) -> bool:
    """Two bare numbers make a sum only as `0.27 > 0.26` or `0.75 = 75%`."""
    if step.relation.text not in "=≈":
        return True
    numbers = numbers_in(step.left) + numbers_in(step.right)
    plain = [number for number in numbers if not number.percent]
    return (
        len(numbers) == 2
        and len(plain) == 1
        and not plain[0].whole
        and abs(plain[0].value) < 1
        and not plain[0].unit
    )


def _show(value: Value) -> str:
    return brief(value) if isinstance(value, Decimal) else f"({', '.join(map(brief, value))})"


def _in_style(value: Value, term: Term, text: str) -> str:
    numbers = numbers_in(term)
    if isinstance(value, Decimal) and term.bare and len(numbers) == 1:
        number = numbers[0]
        size = unsigned(number)._replace(start=number.start + len(number.sign), hedged=False)
        return ("-" if value < 0 else "") + rewrite(size, text, abs(value)).text
    return _show(value)
