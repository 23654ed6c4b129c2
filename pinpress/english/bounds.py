"""Reads `p < 0.05`, `over 90%` and `30 or more` as inequalities."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from pinpress.english.sentences import Sentence
from pinpress.numbers.reading import Number
from pinpress.patterns import regex

_HOLDS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge,
}  # fmt: skip
_BEFORE = {
    "≤": (
        r"≤|<=|at most|no (?:more|greater|higher|larger) than|(?:not|never) (?:exceeds?"
        r"|above|over)"
    ),
    "≥": r"≥|>=|at least|no (?:less|fewer|lower|smaller) than|(?:not|never) (?:below|under)",
    "<": r"<|under|below|(?:less|fewer|lower|smaller) than",
    ">": r">|over|above|(?:more|greater|higher|larger) than|exceed(?:s|ed|ing)?|upwards of",
}
_LEAD = regex(
    "(?i)(?<![\\w<>=-])(?:" + "|".join(f"({words})" for words in _BEFORE.values()) + r")\s*\Z"
    "|(?<=\\w)(?:(≤|<=)|(≥|>=)|(<)|(>))\\s*\\Z"
)
_TRAIL = regex(
    r"(?: \w+)? (?:or (?:(less|fewer|lower|below|under)|more|greater|higher|above|over)|and "
    r"(?:over|above|up))\b(?! than)|\+(?![ \d]*\d)"
)
# "Averaged over 20 splits" is no bound, and neither is "it improves over 3 epochs".
_ACROSS = regex(
    r"(?i)\b(?:averag|mean|sum|spread|train|run|ran|loop|iterat|comput|measur|taken|pool|sweep)\w*\b[^.,]{0,40}over\s*\Z"
)
_A_SPAN = regex(
    r"(?i) (?:\w+ )?(?:epoch|run|seed|fold|split|trial|repeat|repetition|round|iteration|step"
    r"|batche|day|week|month|year|season)s\b"
)
_UNASSERTED = regex(
    r"(?i)\b(?:if|when|whenever|whether|unless|until|whose|where|that (?:is|are|have|has)"
    r"|with|threshold|cutoff|level"
    r"|criterion|need|needs|want|require[sd]?|would|should|must|aim|target|goal|try|not|n['’]t|never|no|none|only|any|means)\b"
    r"[^;:(]*\Z"
)
LEVELS = frozenset(map(Decimal, ("0.1", "0.05", "0.01", "0.005", "0.001", "0.0001")))
_OF_A_TEST = regex(r"(?i)\b(?:p|α|alpha|significan\w+|level|cutoff)\b|α")
_OF_AN_INTERVAL = regex(
    r"(?i)[ -]?(?:\w+ )?(?:CIs?\b|confiden|credible|HDI|(?:prediction )?interval|error bar)"
)
_SYMBOL = regex(r"\b([A-Za-z])\s*[<>≤≥]=?\s*\Z")
_OF_P = regex(r"(?i)\bp(?:-?value)?\W*(?:is\W*)?\Z")


class Bound(NamedTuple):
    relation: str
    asserted: bool  # the sentence says that it holds, and does not only set it as a condition

    def holds(self, value: Decimal, limit: Decimal) -> bool:
        return value.is_finite() and _HOLDS[self.relation](value, limit)


def bound_of(sentence: Sentence) -> Bound | None:
    before = sentence.before[-80:]
    if lead := _LEAD.search(before):
        if _ACROSS.search(before) or (
            lead[0].lower().startswith("over") and _A_SPAN.match(sentence.after)
        ):
            return None
        relation = list(_BEFORE)[((lead.lastindex or 1) - 1) % 4]
        return Bound(relation, not _UNASSERTED.search(before, 0, lead.start()))
    if trail := _TRAIL.match(sentence.after):
        return Bound("≤" if trail[1] else "≥", False)  # "a BMI of 30 or more" defines a group
    return None


def symbol_before(sentence: Sentence) -> str:
    """`n < 100` is about `n` alone."""
    return found[1] if (found := _SYMBOL.search(sentence.before)) else ""


def is_about_p(sentence: Sentence) -> bool:
    return bool(_OF_P.search(sentence.before))


def is_conventional(number: Number, before: str, after: str) -> bool:
    """A level that is chosen, and not found: `95% CI`, `α = 0.05`, `p < .001`."""
    if number.percent and number.value * 100 in (50, 68, 80, 89, 90, 94, 95, 99):
        return bool(_OF_AN_INTERVAL.match(after))
    if number.value not in LEVELS:
        return False
    named = re.search(r"(?i)(?:α|\balpha|\blevel(?: of)?|\bcutoff(?: of)?)\s*=?\s*\Z", before)
    limit = _LEAD.search(before) and _OF_A_TEST.search(before[-40:])
    return bool(named or limit or re.match(r"(?i) (?:significance )?(?:level|cutoff)", after))
