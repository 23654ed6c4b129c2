"""The words that hint at what a number is: a step, a summary, or a row that is picked by its rank.

They only help to rank the values that a sentence may mean.
"""

import re

from pinpress.english.words import words
from pinpress.model.facts import Words
from pinpress.model.snapshots import Operation
from pinpress.patterns import regex


def any_of(cues: str, more: str = "") -> re.Pattern[str]:
    return regex(rf"(?i)\b(?:{'|'.join(cues.split())})\b{more}")


_COMPARATIVE = r"""more less fewer better worse (?:high|low|larg|small|bigg|great|fast|slow|quick
|long|short|cheap|dear|heavi|light|old|young|earli|lat|clos|wid|narrow|deep|strong|weak|hard|easi
|hott|cold|warm|cool|tall|tight|steep|busi)er""".replace("\n|", "|")
_SUPERLATIVE = r"(?!(?:inter|for|harv|requ|sugg|inv|cont|mod|hon|dig|near)est\b)\w{3,}est"
_MOVED = r"""ris(?:e|es|ing|en) rose fall(?:s|ing|en)? fell drop\w* gain\w* increas\w+ decreas\w+
    improv\w+ reduc\w+ cut(?:s|ting)? sav(?:e|es|ed|ing) grow\w* grew shr[iau]nk\w* climb\w* jump\w*
    declin\w+ los(?:e|es|ing) lost shav\w+ worsen\w*"""

STEPS: dict[Operation, re.Pattern[str]] = {
    "sum": any_of(r"total\w* together combined overall altogether sum both all remaining"),
    "difference": any_of(
        rf"""{_COMPARATIVE} {_MOVED} gap differ\w* points? pp by ahead behind clear apart margin
        lead\w* extra excess short remain\w* other rest leav\w+ left up down spread range"""
    ),
    "ratio": any_of(
        r"times ratio factor \w*fold share fraction per every each speed-?up of",
        "|[×%]|^x|^ (?:\\w+ )?an? \\w",
    ),
    "change": any_of(rf"{_COMPARATIVE} {_MOVED} up down above below off by chang\w+"),
    "share": any_of(r"share fraction proportion rate of", "|%"),
}
SUMMARIES = {
    "largest": any_of(r"best worst top peak\w* most max\w* winn\w+ wins \w{3,}est record up to"),
    "smallest": any_of(r"best worst bottom\w* least min\w* winn\w+ wins \w{3,}est"),
    "first": any_of(r"first initial\w* start\w* begin\w* began"),
    "last": any_of(r"last final\w* end\w* finish\w* eventual\w* latest"),
    "count": any_of(r"there all of we"),
    "sum": any_of(r"total\w* together combined overall altogether sum\w* all"),
    "mean": any_of(r"mean average\w* typical\w*"),
    "standard deviation": any_of(r"deviation std sd spread", "|±"),
}
RANKED = any_of(
    rf"""best worst top bottom peak\w* most least max\w* minim\w+ winn\w+ wins first last final\w*
    initial\w* {_SUPERLATIVE} the.(?:{"|".join(_COMPARATIVE.split())}) los(?:er|ing) middle
    runner\w* (?<!\ba.)(?<!per.)second third next"""
)
_SUBJECT = regex(r"(?i)\b(\w+)(?: (?:is|are|was|were|comes?|came|does|did)(?: the)?)? $")
OPPOSITE = any_of(
    r"error wrong miss mis\w+ remain\w* rest other not fail\w* unexplained incorrect\w* left else"
)
SUPPOSED = any_of(
    r"""if suppose imagine assume assuming say example e\.g instance typically usually often would
    could might should whether unless previous(?:ly)? earlier originally published paper"""
)
TOTAL = regex(r"(?i)\W*(?:grand )?(?:totals?|sum)\W*")
POINTS = regex(r"\s?(?:(?:percentage )?points?|pp|pts)\b")
SCALES = {
    "k": 3, "K": 3, "thousand": 3, "M": 6, "million": 6,
    "bn": 9, "B": 9, "billion": 9, "trillion": 12,
}  # fmt: skip


def picks_by_rank(text: str, but_for: Words = frozenset()) -> bool:
    """In "gas wins" and "gas is the best" the rank is said of a row, and picks none."""
    subjects = (_SUBJECT.search(text, 0, found.start()) for found in RANKED.finditer(text))
    return not all(subject and words(subject[1]) & but_for for subject in subjects)


def is_a_change(header: str) -> bool:
    """A gain in accuracy is no accuracy."""
    return "Δ" in header or bool(STEPS["change"].search(header))
