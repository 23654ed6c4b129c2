"""A number in a document, and the accounts that the checks offer for it."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from pinpress.english.bounds import Bound, bound_of
from pinpress.english.cues import POINTS
from pinpress.english.exemptions import Exemption, exemption
from pinpress.english.sentences import Sentence, context_of, sentence_of
from pinpress.files import digest
from pinpress.model.accounts import Kind
from pinpress.model.documents import Passage, Source
from pinpress.model.facts import Exhibit, Origin
from pinpress.model.problems import Location
from pinpress.numbers.prose import numbers_of
from pinpress.numbers.reading import Number
from pinpress.numbers.units import unit_after, unit_in_header


@dataclass(frozen=True, eq=False)
class Mention:
    number: Number
    passage: Passage

    @cached_property
    def exempt(self) -> Exemption | None:
        return exemption(self.number, self.passage)

    @cached_property
    def sentence(self) -> Sentence:
        return sentence_of(self.number, self.passage)

    @cached_property
    def context(self) -> str:
        return context_of(self.sentence, self.passage)

    @cached_property
    def digits(self) -> int:
        """Its significant ones, but for a whole number's last zeros, which meet by chance."""
        number = self.number
        digits = "".join(map(str, number.value.as_tuple().digits)).lstrip("0")
        return max(len(digits.rstrip("0") if number.whole or number.exponent else digits), 1)

    @cached_property
    def precision(self) -> float:
        """Its digits as evidence: a last zero is worth half, and more than four add nothing."""
        zeros = len(self.number.value.as_tuple().digits) > self.digits and not self.number.hedged
        return min(self.digits + zeros / 2, 4)

    @cached_property
    def size(self) -> float:
        return abs(float(self.number.value))

    @cached_property
    def bound(self) -> Bound | None:
        return bound_of(self.sentence)

    @property
    def is_surely_exempt(self) -> bool:
        return bool(self.exempt and self.exempt.sure)

    @cached_property
    def is_a_share(self) -> bool:
        """In percent, or in points."""
        return self.number.percent or self.unit == "%" or bool(POINTS.match(self.sentence.after))

    @cached_property
    def wording(self) -> str:
        """A digest of its sentence, which stays the same when results in it are mended."""
        number, (before, after, _) = self.number, self.sentence
        start, end = number.start - len(before), number.end + len(after)
        parts, numbers = list(self.passage.headers), numbers_of(self.passage)
        for other in numbers[bisect_left(numbers, start, key=lambda n: n.start) :]:
            if other.end > end:
                break
            if other == number or not exemption(other, self.passage):
                parts, start = [*parts, self.passage.text[start : other.start]], other.end
        text = "#".join([*parts, self.passage.text[start:end]])
        return short_digest(" ".join(re.findall(r"\w+|[#<>≤≥]", text)))

    @cached_property
    def unit(self) -> str:
        """One that converts, after the number or in its column's header."""
        if self.number.percent or self.number.form == "duration":
            return self.number.unit
        after = self.passage.text[self.number.end : self.number.end + 24]
        return unit_after(after) or next(
            filter(None, map(unit_in_header, self.passage.headers)), ""
        )

    @cached_property
    def clause(self) -> str:
        """Its own part of the sentence, with its column's header."""
        return " ".join([*self.passage.headers[:1], *self.sentence.clause])

    @cached_property
    def around(self) -> str:
        """The words that could announce a step, starting with those that follow it."""
        before, after = self.sentence.clause[0][-60:], self.sentence.clause[1][:40]
        return " ".join([after, before, *self.passage.headers[:1], "%" * self.number.percent])

    @property
    def start(self) -> int:
        return self.passage.offsets[self.number.start]

    @property
    def end(self) -> int:
        return self.passage.offsets[self.number.end - 1] + 1

    @property
    def key(self) -> str:
        """The number as a tie knows it, so that `-` to `−` is no edit."""
        return tie_text(self.number.text, self.number.percent)

    def where(self, source: Source) -> Location:
        return source.at(self.start, self.end)


def short_digest(*texts: str) -> str:
    return digest(*texts)[:8]


def tie_text(text: str, percent: bool) -> str:
    text = "".join(text.replace("−", "-").replace("–", "-").split())
    return re.sub("%|percent", "", text) + ("%" if percent else "")


class Offer(NamedTuple):
    """What one check says of a number."""

    account: Kind
    source: str
    value: Decimal | None = None
    origin: Origin | None = None
    reasons: str = ""
    exhibits: tuple[Exhibit, ...] = ()
