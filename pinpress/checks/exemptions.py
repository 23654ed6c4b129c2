"""Recognises, from the words around them, the numbers that are no results."""

import re
from typing import NamedTuple

from pinpress.checks.numbers import Number
from pinpress.model.posts import Passage

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_YEAR = r"(?:1[5-9]|20)\d\d"
_RUN = r"(?:[1-9][\d.]*[a-z]?(?:\s?[-–]\s?|--|\s(?:and|to|or)\s))?"
_REFERENCE = re.compile(
    r"(?:(?:(?<!per )\b(?:page|section|chapter|figure|table|equation|appendix|algorithm|theorem|lemma|listing"
    r"|exercise|part|volume|issue|footnote|lecture|slide)|\bRFC|\bPEP|\bISO)\s\(?" + _RUN + r"|"
    r"(?:\b(?:pages|sections|chapters|figures|tables|equations|parts)\s|§§?\s?"
    r"|\b(?:pp?|secs?|ch|figs?|eqs?|eqn|tab|vol|(?-i:No))\.\s?|\b(?:pp|fig|eq)\s)"
    r"\(?(?:[1-9][\d.]*[a-z]?(?:\s?[-–]\s?|--|,?\s(?:and|to|or)\s|,\s))*|(?<!\S)#)\Z",
    re.I,
)
_VERSION = re.compile(
    r"\b(?:versions?|release|python|numpy|pandas|matplotlib|scipy|scikit-learn|sklearn|pytorch|torch"
    r"|tensorflow|keras|jax|cuda|java|node(?:\.js)?|rust|gcc|ubuntu|debian|macos|ios|android|windows"
    r"|pip|pytest|jinja|hugo|quarto|pinpress|html|http|tls|usb|apache|gpl|by(?-i:(?<=BY))(?:-sa|-nc)?"
    r"|chrome|chromium|firefox|safari|postgres(?:ql)?|sqlite|llama|unicode)"
    r"\s(?:[<>=≥]=?\s?)?(?:\d+\.\d+(?:\s(?:and|or|to)\s|[-–]))?\Z",
    re.I,
)
_DAY_BEFORE = re.compile(rf"{_MONTH}\s(?:\d\d?\s?[-–]\s?)?\Z")
_DAY_AFTER = re.compile(rf"(?:st|nd|rd|th)?(?:\s?[-–]\s?\d\d?)?\s(?:of\s)?{_MONTH}")
_COUNTED = re.compile(
    r"\s(?:[a-z]+\s)??(?:(?:step|epoch|iteration|sample|example|row|point|token|word|trial|run|image|item"
    r"|user|feature|parameter|weight|dimension|unit|tree|time|second|minute|hour|day|byte|draw)s|people)\b|-[a-z]"
)
_INDEXED = re.compile(
    r"(?:[=≈~]|\b(?:step|epoch|iteration|size|seed|n|is|was|only|exactly))\s?\Z", re.I
)
_PLURAL = re.compile(r"\s(?!(?:was|is|has|as|this|its|his|us)\b)[a-z]+s\b")
_DATED = re.compile(
    rf"(?:\b(?i:in|since|until|during|year|circa|copyright)|©|{_MONTH}(?:\s\d\d?(?:st|nd|rd|th)?)?,?|et al\.,?)\s\Z"
)
_CITED = re.compile(r"(?:[\w,.)]\s[A-Z][\w’'-]+,?\s\(?|[A-Z][\w’'-]+\s\(|\([A-Z][\w’'-]+,?\s)\Z")
_YEARS_BEFORE = re.compile(rf"\b{_YEAR}(?:\s?[-–/]\s?|--)\Z")
_YEARS_AFTER = re.compile(rf"(?:\s?[-–/]\s?|--)(?:{_YEAR}|\d\d)\b(?!\s[a-z]+s\b)|[’']?s\b")
_MARKER_BEFORE = re.compile(r"(?:\A|\n)[ \t]*\(?\Z")


class Exemption(NamedTuple):
    reason: str
    sure: bool = True  # a bare 2000 may be a year or a result, and is traced if it can be


def exemption(number: Number, passage: Passage) -> Exemption | None:
    if number.notation:
        return Exemption(number.notation)
    if number.percent or number.exponent or number.sign:
        return None
    decade = number.unit == "s" and re.fullmatch(r"(1[5-9]|20)\d0", number.text)
    if number.unit and not (decade and passage.text[number.end] == "s"):
        return None
    if number.whole and number.value <= 10:
        return Exemption("small whole number")
    before = passage.text[max(number.start - 48, 0) : number.start]
    after = passage.text[number.end : number.end + 32]
    if "," in number.text or passage.in_math(number.start):
        return None
    if (
        not number.hedged
        and len(number.text.partition(".")[2]) <= 2
        and _VERSION.search(before[-32:])
    ):
        return Exemption("version")
    if number.value < 1:
        return None
    if _REFERENCE.search(before):
        return Exemption("reference")
    if passage.kind == "heading" and not before and re.match(r"\.\s|\s[A-Z]", after):
        if after[0] == "." or re.fullmatch(r"\d\d?\.[1-9]\d?", number.text):
            return Exemption("section number")
    if not number.whole:
        return None
    if (
        number.value < 1000
        and re.match(r"[.)] +[^\s\d]", after)
        and passage.kind == "pre"
        and _MARKER_BEFORE.search(before)
    ):
        return Exemption("list marker")
    if number.value <= 31 and (_DAY_BEFORE.search(before) or _DAY_AFTER.match(after)):
        return Exemption("date")
    if len(number.text) == 2 and _YEARS_BEFORE.search(before):
        return Exemption("year")
    return _year(number, before, after) if re.fullmatch(_YEAR, number.text) else None


def _year(number: Number, before: str, after: str) -> Exemption | None:
    if (_COUNTED.match(after) and not _YEARS_BEFORE.search(before)) or _INDEXED.search(before):
        return None
    dated = _DATED.search(before) or _CITED.search(before)
    if _PLURAL.match(after):
        return Exemption("year", sure=False) if dated or _YEARS_BEFORE.search(before) else None
    if dated or _YEARS_BEFORE.search(before) or _YEARS_AFTER.match(after):
        return Exemption("year")
    return Exemption("year", sure=False) if number.value >= 1800 else None
