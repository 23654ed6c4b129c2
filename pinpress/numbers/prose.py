"""The forms that a number takes only in prose. In output, `12 500` is two numbers."""

import re
from decimal import Decimal
from functools import lru_cache

from pinpress.model.documents import Passage
from pinpress.numbers.reading import Number, read_numbers
from pinpress.patterns import regex

_START = r"(?<![\w.,])"
_FORMS = regex(
    rf"{_START}(?:(?P<identifier>(?:\d{{4}}-){{3}}\d{{3}}[\dX])\b"
    r"|(?P<underscores>\d{1,3}(?:_\d{3})+(?:\.\d+)?)\b"
    r"|(?<!\d )(?<![\d/:#-])(?P<spaces>[1-9]\d{0,2}(?:[ \xa0]\d{3})+(?:\.\d+)?)(?![\w%/]|[ ,.]\d)"
    r"|(?P<duration>(?:\d+h ?\d\d?m(?:in)?(?: ?\d\d?s)?|\d+m(?:in)? ?\d\d?(?:\.\d+)?s))\b"
    r"|(?P<delta>[Δδ](?=\d*\.\d))"
    r"|(?<=\bF\()(?P<freedom>\d{1,3},\d+)(?=\))"
    r"|(?<![(\[{^_])(?<!\d, )(?P<comma>\d{1,4},(?:\d\d?|\d{4,}))(?![\w\])}]|[,.] ?\d))"
)
_HINT = regex(r"\d(?:[_ \xa0,-]\d|[hm])|[Δδ]")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_COUNTS_PLACES = regex(r"(?i)\b(?:top|chapter|table|figure|section|step|day|week|part) \Z")


@lru_cache(maxsize=512)
def read_prose(text: str, spaced: bool = True) -> tuple[Number, ...]:
    """Without `spaced`, as in a text diagram, a space always parts two numbers."""
    forms = [
        form
        for form in (_FORMS.finditer(text) if _HINT.search(text) else ())
        if not (
            form.lastgroup == "spaces"
            and (not spaced or _COUNTS_PLACES.search(text, max(form.start() - 9, 0), form.start()))
        )
    ]
    if not forms:
        return read_numbers(text)
    plain = list(text)
    for form in forms:
        plain[slice(*form.span())] = _as_printed(form)
    by_start = {form.end() if form["delta"] else form.start(): form for form in forms}
    found, last = [], -1
    for number in read_numbers("".join(plain)):
        if match := by_start.get(number.digits[0]):
            number = _restored(number, match)._replace(form=match.lastgroup or "")
            last = match.end()
        elif number.start < last:
            number = number._replace(form="freedom")
        found.append(number._replace(text=text[number.start : number.end]))
    return tuple(found)


def _as_printed(form: re.Match[str]) -> str:
    """Text of the same length, which the plain reader cuts in the right places."""
    match form.lastgroup:
        case "underscores" | "spaces":
            return re.sub("[_ \xa0]", ",", form[0])
        case "delta":
            return " "
        case "freedom":
            return form[0].replace(",", ";")
        case "comma":
            return form[0].replace(",", ".")
    return "1" * len(form[0])


def _restored(number: Number, form: re.Match[str]) -> Number:
    if form["identifier"]:
        return number._replace(notation="identifier")
    if form["duration"]:
        parts = re.findall(r"([\d.]+)([hms])", form[0])
        seconds = sum((Decimal(n) * _SECONDS[unit] for n, unit in parts), Decimal(0))
        last = Decimal(1).scaleb(-len(parts[-1][0].partition(".")[2])) * _SECONDS[parts[-1][1]]
        return number._replace(value=seconds, quantum=last, unit="s")
    return number


def numbers_of(passage: Passage) -> tuple[Number, ...]:
    numbers = read_prose(passage.text, passage.kind != "pre")
    if passage.math and any(
        n.form in ("comma", "spaces") and passage.in_math(n.start) for n in numbers
    ):
        return read_numbers(passage.text)  # there a comma parts a list, and a space means nothing
    return numbers
