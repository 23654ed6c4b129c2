"""A number in a document, and the accounts that the checks offer for it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from pinpress.checks.prose.exemptions import Exemption, exemption
from pinpress.checks.prose.sentences import Sentence, context_of, sentence_of
from pinpress.model.accounts import Kind
from pinpress.model.documents import Passage, Source
from pinpress.model.facts import Origin
from pinpress.model.problems import Location
from pinpress.numbers.reading import Number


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


def in_full(value: Decimal) -> str:
    """Twelve digits: all that a reader could want, and none of a machine's noise."""
    if value.is_finite() and value == value.to_integral_value() and value.adjusted() < 30:
        return format(value, "zf").partition(".")[0]
    return format(float(value), ".12g")
