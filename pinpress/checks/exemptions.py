"""Recognises, from the words around them, the numbers that are no results."""

import re
from typing import NamedTuple

from pinpress.model.documents import Passage
from pinpress.numbers.reading import Number

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_YEAR = r"(?:1[5-9]|20)\d\d"
_ONE_OF = frozenset(
    """page section chapter figure table equation appendix algorithm theorem lemma
    listing exercise part post lesson volume issue footnote lecture slide rfc pep iso""".split()
)
_SOME_OF = frozenset(
    """pages sections chapters figures tables equations parts § §§ p. pp. pp sec. secs.
    ch. fig. figs. fig eq. eqs. eqn. eq tab. vol. No. #""".split()
)
_SOFTWARE = frozenset(
    """version versions release python numpy pandas matplotlib scipy scikit-learn sklearn
    pytorch torch tensorflow keras jax cuda java node.js rust gcc ubuntu debian macos
    ios android windows pip pytest jinja hugo quarto pinpress html http tls usb apache
    gpl BY by-sa by-nc chrome chromium firefox safari postgres postgresql sqlite llama
    unicode""".split()
)
# Matched against the text backwards: the numbers listed before this one, then the word before them.
_LEAD = re.compile(
    r"(?P<run>(?:(?:\s?[-–]\s?|--|\s(?:dna|ot|ro)\s,?|\s,)[a-z]?[\d.]*\d(?![A-Za-z]))*+)"
    r"\(?(?:\s?(?:=?[<>=]|≥))?\s?(?P<word>§§?|#"
    r"(?!\S)|\.?[A-Za-z]++(?:[-.][A-Za-z]++)?)(?P<rate> rep\b)?"
)
_DAY_BEFORE = rf"{_MONTH}\s(?:\d\d?\s?[-–]\s?)?\Z"
_DAY_AFTER = rf"(?:st|nd|rd|th)?(?:\s?[-–]\s?\d\d?)?\s(?:of\s)?{_MONTH}"
_COUNTED = (
    r"\s(?:[a-z]+\s)??(?:(?:step|epoch|iteration|sample|example|row|point|token|word|trial|run|image|item"
    r"|user|feature|parameter|weight|dimension|unit|tree|time|second|minute|hour|day|byte|draw)s|people)\b|-[a-z]"
)
_INDEXED = r"(?i)(?:[=≈~]|\b(?:step|epoch|iteration|size|seed|n|is|was|only|exactly))\s?\Z"
_PLURAL = r"\s(?!(?:was|is|has|as|this|its|his|us)\b)[a-z]+s\b"
_DATED = (
    r"(?:\b(?i:in|since|until|during|year|circa|copyright)|©"
    rf"|{_MONTH}(?:\s\d\d?(?:st|nd|rd|th)?)?,?|et al\.,?)\s\Z"
)
_CITED = r"(?:[\w,.)]\s[A-Z][\w’'-]+,?\s\(?|[A-Z][\w’'-]+\s\(|\([A-Z][\w’'-]+,?\s)\Z"
_YEARS_BEFORE = rf"\b{_YEAR}(?:\s?[-–/]\s?|--)\Z"
_YEARS_AFTER = rf"(?:\s?[-–/]\s?|--)(?:{_YEAR}|\d\d)\b(?!\s[a-z]+s\b)|[’']?s\b"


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
    if lead := _LEAD.match(before[::-1]):
        word = lead["word"][::-1]
        forms, decimals = {word, word.lower()}, number.text.partition(".")[2]
        if forms & _SOFTWARE and len(decimals) <= 2 and "," not in lead["run"]:
            return Exemption("version")
        single = forms & _ONE_OF and "," not in lead["run"]
        if (
            (single or forms & _SOME_OF)
            and number.value >= 1
            and not (lead["rate"] or {*"<>=≥"} & {*lead[0]})
        ):
            return Exemption("reference")
    if number.value < 1:
        return None
    if passage.kind == "heading" and not before and re.match(r"\.\s|\s[A-Z]", after):
        if after[0] == "." or re.fullmatch(r"\d\d?\.[1-9]\d?", number.text):
            return Exemption("section number")
    if not number.whole:
        return None
    if passage.kind == "pre" and number.value < 1000 and re.match(r"[.)] +[^\s\d]", after):
        if re.search(r"(?:\A|\n)[ \t]*\(?\Z", before):
            return Exemption("list marker")
    if number.value <= 31 and (re.search(_DAY_BEFORE, before[-16:]) or re.match(_DAY_AFTER, after)):
        return Exemption("date")
    if len(number.text) == 2 and re.search(_YEARS_BEFORE, before[-8:]):
        return Exemption("year")
    return _year(number, before, after) if re.fullmatch(_YEAR, number.text) else None


def _year(number: Number, before: str, after: str) -> Exemption | None:
    if (re.match(_COUNTED, after) and not re.search(_YEARS_BEFORE, before)) or re.search(
        _INDEXED, before
    ):
        return None
    dated = re.search(_DATED, before) or re.search(_CITED, before)
    if re.match(_PLURAL, after):
        return Exemption("year", sure=False) if dated or re.search(_YEARS_BEFORE, before) else None
    if dated or re.search(_YEARS_BEFORE, before) or re.match(_YEARS_AFTER, after):
        return Exemption("year")
    return Exemption("year", sure=False) if number.value >= 1800 else None
