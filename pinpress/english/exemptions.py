"""Recognises, from the words around them, the numbers that are no results."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pinpress.english.bounds import is_conventional
from pinpress.model.documents import Passage
from pinpress.numbers.reading import Number
from pinpress.patterns import regex

SMALL = "small whole number"
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_YEAR = r"(?:1[5-9]|20)\d\d"
_ONE_OF = frozenset(
    """page section chapter figure table equation appendix algorithm theorem lemma
    formula definition corollary proposition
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
_LEAD = regex(
    r"(?P<run>(?>(?:(?:\s?[-–]\s?|--|\s(?:dna|ot|ro)\s,?|\s,)[a-z]?[\d.]*\d(?![A-Za-z]))*))"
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


_LICENCE = regex(r"\b(?:CC[ -]?(?:0|BY[A-Z-]*)|[AL]?GPL|MPL|Apache(?: Licen[sc]e)?)[ -]?v?\Z")
_NAMED = regex(
    r"\b(?:S&P|FTSE|Nasdaq|NASDAQ|Fortune|Nikkei|DAX|CAC|Russell|Stoxx|STOXX|Boeing|Apollo) \Z"
)


class Exemption(NamedTuple):
    rule: str
    sure: bool = True  # a bare 2000 may be a year or a result, and is traced if it can be


class _Setting(NamedTuple):
    number: Number
    passage: Passage
    before: str
    after: str
    lead: re.Match[str] | None  # the numbers listed before it, and the word before those
    word: set[str]  # that word, as written and in lower case

    @property
    def listed(self) -> bool:
        return self.lead is not None and "," in self.lead["run"]


class Rule(NamedTuple):
    name: str
    fires: Callable[[_Setting], object]
    example: str  # in which the last number is exempt by this rule


def _version(s: _Setting) -> object:
    return s.word & _SOFTWARE and len(s.number.text.partition(".")[2]) <= 2 and not s.listed


def _reference(s: _Setting) -> object:
    named = (s.word & _ONE_OF and not s.listed) or s.word & _SOME_OF
    return (
        named
        and s.lead
        and s.number.value >= 1
        and not (s.lead["rate"] or {*"<>=≥"} & {*s.lead[0]})
    )


def _section(s: _Setting) -> object:
    if s.passage.kind != "heading" or s.before or s.number.value < 1:
        return False
    return s.after.startswith(". ") or (
        re.match(r"\s[A-Z]", s.after) and re.fullmatch(r"\d\d?\.[1-9]\d?", s.number.text)
    )


def _list_marker(s: _Setting) -> object:
    opens = s.passage.kind == "pre" and re.search(r"(?:\A|\n)[ \t]*\(?\Z", s.before)
    return (
        opens and s.number.whole and s.number.value < 1000 and re.match(r"[.)] +[^\s\d]", s.after)
    )


def _day(s: _Setting) -> object:
    return (
        s.number.whole
        and s.number.value <= 31
        and (re.search(_DAY_BEFORE, s.before[-16:]) or re.match(_DAY_AFTER, s.after))
    )


def _split(s: _Setting) -> object:
    if "/" not in s.before[-1:] + s.after[:1] or not re.search(r"(?i)\bsplit", s.before + s.after):
        return False
    shares = re.findall(
        r"\d+", "".join(re.findall(r"(?:\d+/)+\Z", s.before) + re.findall(r"\A(?:/\d+)+", s.after))
    )
    return s.number.value + sum(map(int, shares)) == 100


RULES = (
    Rule(
        "licence",
        lambda s: "." in s.number.text and _LICENCE.search(s.before),
        "CC BY-NC-SA 4.0",
    ),
    Rule(
        "name",
        lambda s: s.before[-2:-1].isalpha() and _NAMED.search(s.before[-10:]),
        "the S&P 500",
    ),
    Rule("version", _version, "Python 3.11"),
    Rule("reference", _reference, "formula (5.7)"),
    Rule("section number", _section, "## 3.4 Results"),
    Rule("list marker", _list_marker, "```\n12. Stir\n```"),
    Rule("date", _day, "on June 15"),
    Rule("split", _split, "a split of 75/25"),
    Rule(
        "year",
        lambda s: len(s.number.text) == 2 and re.search(_YEARS_BEFORE, s.before[-8:]),
        "2019–21",
    ),
)


def exemption(number: Number, passage: Passage) -> Exemption | None:
    if number.notation:
        return Exemption(number.notation)
    before = passage.text[max(number.start - 48, 0) : number.start]
    after = passage.text[number.end : number.end + 32]
    if is_conventional(number, before, after):
        return Exemption("conventional level")
    plain = not (number.percent or number.exponent)
    if plain and number.whole and passage.math and passage.in_math(number.start):
        return Exemption("whole number in a formula")
    decade = (
        number.unit == "s" and after[:1] == "s" and re.fullmatch(r"(1[5-9]|20)\d0", number.text)
    )
    if not plain or number.sign or (number.unit and not decade):
        return None
    if number.whole and number.value <= 10:
        return Exemption(SMALL)
    if "," in number.text or passage.in_math(number.start):
        return None
    return _by_its_words(number, passage, before, after)


def _by_its_words(number: Number, passage: Passage, before: str, after: str) -> Exemption | None:
    word = lead["word"][::-1] if (lead := _LEAD.match(before[::-1])) else ""
    setting = _Setting(number, passage, before, after, lead, {word, word.lower()})
    for rule in RULES:
        if rule.fires(setting):
            return Exemption(rule.name)
    is_like_a_year = len(number.text) == 4 and re.fullmatch(_YEAR, number.text)
    return _year(number, before, after) if is_like_a_year else None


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
