"""Whole numbers in English words, like "twenty-one". Only a claim's text is read for them."""

import re
from decimal import ROUND_HALF_UP, Decimal

from pinpress.numbers.agreement import Rewrite, brief
from pinpress.numbers.reading import Number
from pinpress.patterns import regex

_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = {"billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
_VALUES = (
    {"a": 1} | {w: n for n, w in enumerate(_ONES)} | {w: 20 + 10 * n for n, w in enumerate(_TENS)}
)
_MOST_WORDS = 5  # in what `fix` writes

_SMALL = rf"(?:(?:{'|'.join(_TENS)})(?:[-\s](?:{'|'.join(_ONES[1:10])})\b)?|{'|'.join(_ONES)})\b"
_SCALE = rf"(?:\s(?:{'|'.join(_SCALES)})\b)"
_NUMBER = regex(
    rf"(?<![\w-])(?:{_SMALL}|a(?={_SCALE}))(?:{_SCALE}+(?:\s(?:and\s)?{_SMALL})?)*"
    r"(?P<percent>\sper\s?cent\b)?",
    re.I,
)
# Beside these, the words are a part of another number: "minus four", "two thirds", "twenty-first".
_GOES_BEFORE = regex(r"\b(?:minus|negative|point|half|no)\s\Z", re.I)
_GOES_ON = regex(
    r"-(?:first|second)\b|[-\s](?:and\s(?:a|one|two|three)[-\s](?:half|third|quarter)|point\s"
    + _SMALL
    + r"|(?:half|halves|third|quarter|dozen|trillion|fifth|eighth|ninth|twelfth"
    rf"|(?:{'|'.join([*_ONES, *_SCALES])})th)s?\b)",
    re.I,
)


def read_words(text: str, start: int, end: int) -> list[Number]:
    """Those in `text[start:end]` that can be read for sure."""
    found = []
    for match in _NUMBER.finditer(text, start, end):
        first, last = match.start(), match.start("percent") if match["percent"] else match.end()
        if not (_GOES_BEFORE.search(text, max(first - 10, 0), first) or _GOES_ON.match(text, last)):
            quantum = Decimal("0.01" if match["percent"] else 1)
            value = _value(text[first:last]) * quantum
            number = Number(first, match.end(), match[0], value, quantum, (first, last))
            found.append(number._replace(percent=bool(match["percent"]), form="words"))
    return found


def _value(words: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", words.casefold()):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += _VALUES.get(word, 0)
    return total + group


def in_words(number: int) -> str:
    for name, scale in _SCALES.items():
        if number >= scale:
            many, rest = divmod(number, scale)
            after = f"{' and' * (rest < 100)} {in_words(rest)}" if rest else ""
            return f"{in_words(many)} {name}{after}"
    tens, ones = divmod(number, 10)
    return _ONES[number] if tens < 2 else _TENS[tens - 2] + f"-{_ONES[ones]}" * bool(ones)


def rewrite_in_words(number: Number, passage: str, value: Decimal) -> Rewrite:
    """With the capitals that it had."""
    whole = (value / number.quantum).to_integral_value(ROUND_HALF_UP)
    fits = value.is_finite() and 0 <= whole < 10**12 and (whole or not value)
    if not fits or len((new := in_words(int(whole))).split()) > _MOST_WORDS:
        return Rewrite(brief(value), (), "the value can't be written in a few words")
    start, end = number.digits
    old = passage[start:end]
    new = new.upper() if old.isupper() else new.capitalize() if old[0].isupper() else new
    return Rewrite(new + passage[end : number.end], ((start, end, new),))
