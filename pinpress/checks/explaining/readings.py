"""The ways in which prose restates a value: as a percentage, in points, or in another unit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import OPPOSITE, POINTS, SCALES
from pinpress.english.exemptions import Exemption
from pinpress.model.facts import Fact
from pinpress.model.snapshots import Reading
from pinpress.numbers.reading import EXACT, Number
from pinpress.numbers.units import conversion, units_like


@dataclass(frozen=True)
class Way:
    """A reading, and the facts that it is for."""

    reading: Reading
    unit: str = ""  # the fact's, if it has one that converts
    announced: bool = True  # by the prose, and not only tried

    @cached_property
    def factor(self) -> float:
        return self.reading.scale.numerator / self.reading.scale.denominator

    def suits(self, unit: str, percent: bool) -> bool:
        if unit in ("", "%"):
            return not (percent and self.factor < 1)
        return unit == self.unit if conversion(unit, self.unit) else not self.unit

    def stretch(self, unit: str) -> float:
        """1 where nothing but the digits speaks for it."""
        guessed = bool(self.unit) and self.factor != 1 and unit != self.unit
        return float(guessed or not self.announced)


_AS_IT_IS, _WITH_A_PERCENT_SIGN = Way(Reading()), Way(Reading(scale=Fraction(1, 100)))


def ways_to_read(mention: Mention) -> list[Way]:
    ways = list(_scales(mention))
    number = mention.number
    if (
        number.whole
        and not number.hedged
        and 2 <= mention.digits < len(number.value.as_tuple().digits)
    ):
        ways += [Way(Reading(rough=True), announced=False)] if number.value >= 1000 else []
    if 0 < number.value < 1 and mention.digits >= 2 and not mention.unit:
        ways.append(Way(Reading(complement=True), announced=bool(OPPOSITE.search(mention.context))))
    return ways


def closest_way(mention: Mention, fact: Fact) -> Way | None:
    """Of those that the prose announces, the one that brings the fact closest to the number."""
    ways = (
        way
        for way in ways_to_read(mention)
        if way.suits(fact.unit, fact.percent)
        and not (way.stretch(fact.unit) or way.reading.complement)
    )
    size = abs(mention.number.value)
    return min(
        ways, key=lambda way: abs(abs(restated(fact.value, way.reading)) - size), default=None
    )


def _scales(mention: Mention) -> Iterator[Way]:
    number, after, unit = mention.number, mention.sentence.after, mention.unit
    word = re.match(r"\s?([A-Za-z]+)\b", after)
    yield Way(Reading(), unit.strip("%")) if unit.strip("%") else _AS_IT_IS
    if number.percent:
        yield _WITH_A_PERCENT_SIGN
    elif unit == "%" or POINTS.match(after) or _is_a_split(mention):
        yield Way(Reading(scale=Fraction(100)))
    elif word and word[1] in SCALES:
        yield Way(Reading(scale=Fraction(1, 10 ** SCALES[word[1]])))
    for other in units_like(unit):
        yield Way(Reading(scale=conversion(other, unit) or Fraction(1)), other)


def _is_a_split(mention: Mention) -> bool:
    return mention.exempt == Exemption("split")


def restated(value: Decimal, reading: Reading) -> Decimal:
    """A fact's value in the prose's terms."""
    if not value.is_finite():
        return value
    value = EXACT.subtract(1, value) if reading.complement else value
    return scaled(value.copy_negate() if reading.negated else value, reading.scale)


def scaled(value: Decimal, scale: Fraction) -> Decimal:
    if scale == 1:
        return value
    return EXACT.divide(EXACT.multiply(value, scale.numerator), scale.denominator)


def as_read(number: Number, reading: Reading) -> Number:
    return number._replace(hedged=True) if reading.rough else number
