"""Says, for a lint, which of the numbers that are not settled look like slips of a result."""

from typing import TYPE_CHECKING

from pinpress.checks.explaining.candidates import factor
from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import SUPPOSED

if TYPE_CHECKING:
    from pinpress.checks.explaining.first_look import FirstLook

_LIKELY = 0.6  # that it is a slip for another value, and neither right nor something else
_POINTED = 0.2  # the weight of that value
_PRECISE = 4  # digits


def looks_like_a_slip(mention: Mention, look: "FirstLook") -> bool:
    number = mention.number
    if number.form == "comma":
        return len(number.text.partition(",")[2]) > 3  # which no decimal comma is likely to have
    if mention.exempt or mention.bound or mention.digits < 2 or mention.passage.kind == "heading":
        return False
    if SUPPOSED.search(mention.sentence.before) or not look.facts.all:
        return False
    odds = look.odds(mention)
    if not odds.agreeing and _misquotes_the_output_above(mention, look):
        return True
    pairs = zip(odds.slips, odds.others, strict=True)
    weight, meant = max(pairs, key=lambda pair: pair[0], default=(0, None))
    if meant is None or weight < _LIKELY * odds.total or meant.weight < _POINTED:
        return False
    shown = any(not g.operation and look.facts.is_seen(g.facts[0]) for g in meant.forms)
    return shown and factor(meant.forms[0].value, mention.size) < 1.3


def _misquotes_the_output_above(mention: Mention, look: "FirstLook") -> bool:
    """It has too many digits to be no result, or a value's digits with the point misplaced."""
    number, passage = mention.number, mention.passage
    if number.whole or passage.in_math(number.start) or passage.kind != "paragraph":
        return False
    return any(
        mention.digits >= _PRECISE
        or abs(abs(fact.value).scaleb(shift) - abs(number.value)) * 2 <= number.quantum
        for fact in look.quotes.right_above(mention)
        if fact.value.is_finite()
        for shift in (-1, 1)
    )
