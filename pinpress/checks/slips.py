"""Finds, for a lint, the results that stand right under an output and that nothing explains."""

import re
from decimal import Decimal

from pinpress.checks.explaining.explainer import Explainer, Judgement
from pinpress.checks.explaining.scoring import label_fit
from pinpress.checks.prose.mentions import Mention
from pinpress.english.bounds import bound_of
from pinpress.english.cues import SUPPOSED
from pinpress.model.facts import Fact
from pinpress.patterns import regex

_RIGHT_UNDER = 260  # characters of prose
_FEW = 14  # facts
_WEAK = -1.5  # a score at which an explanation is more likely chance
_CLOSE = Decimal("0.12")
_AN_END_OF_A_RANGE, _TO = re.compile(r"\d%? to \Z"), re.compile(r" to \d")
_TH = regex(r"(?:st|nd|rd|th)\b")
_POINTS_BACK = regex(
    r"(?i)\b(?:above|output|printed|we (?:get|got|see|find|found|obtain\w*)|comes? out|returns?"
    r"|gives?|result(?:s|ing)?|shows?)\b"
)


def nearest_to_a_slip(mention: Mention, found: Judgement, explainer: Explainer) -> Fact | None:
    """The value that it may have been meant to be. None if it does not look like a slip."""
    layout = explainer.layout
    if found.kind not in ("none", "unsure") or any(
        c.score > _WEAK for c in found.candidates if c.signals.digits
    ):
        return None
    if layout.prose_since_output(mention.start) > _RIGHT_UNDER or not _looks_like_a_result(mention):
        return None
    shown = [fact for fact in layout.above(mention.start) if fact.value.is_finite()]
    if len(shown) > _FEW:  # then some value is always near, and only one that is named counts
        shown = [f for f in shown if not mention.sentence.beside.isdisjoint(f.words)]
        shown = shown if len(shown) < 4 else []
    return _nearest(mention, shown) if shown else None


def _nearest(mention: Mention, shown: list[Fact]) -> Fact | None:
    number = mention.number
    nearest = min(shown, key=lambda fact: _distance(fact, mention))
    if _distance(nearest, mention) <= _CLOSE and (
        number.whole == (nearest.quantum == 1) or len(shown) < 4
    ):
        return nearest
    if shifted := next((fact for fact in shown if _has_its_digits(fact, mention)), None):
        return shifted
    named = label_fit(nearest.labels, mention.sentence.weights) >= 0.75
    precise = mention.digits >= 4 and not number.whole
    return nearest if len(shown) < 4 and (precise or (named and not number.whole)) else None


def _looks_like_a_result(mention: Mention) -> bool:
    number, sentence = mention.number, mention.sentence
    if mention.exempt or mention.passage.kind != "paragraph" or mention.passage.table >= 0:
        return False
    if (
        _AN_END_OF_A_RANGE.search(sentence.before[-12:])
        or _TO.match(sentence.after)
        or _TH.match(sentence.after)
    ):
        return False
    if bound_of(sentence) or SUPPOSED.search(sentence.before):
        return False
    is_round = number.whole and (
        mention.digits < 2 or (number.percent and number.value * 100 % 5 == 0)
    )
    if is_round or mention.passage.in_math(number.start):
        return bool(_POINTS_BACK.search(sentence.before[-60:])) and (
            number.percent or not number.whole
        )
    return mention.digits >= 2 + (number.whole and not number.percent)


def _distance(fact: Fact, mention: Mention) -> Decimal:
    size = abs(mention.number.value)
    scales = (1, 100) if mention.number.percent and not fact.percent else (1,)
    return min(abs(abs(fact.value) / scale - size) / (size or 1) for scale in scales)


def _has_its_digits(fact: Fact, mention: Mention) -> bool:
    """With the point in another place, like 0.25 for 0.02514."""
    number = mention.number
    return not number.whole and any(
        abs(abs(fact.value).scaleb(shift) - abs(number.value)) * 2 <= number.quantum
        for shift in (-1, 1)
    )
