"""The one reader of numbers, for prose, claims, sums and output alike."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from pinpress.patterns import regex

EXACT = Context(prec=400, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])
# For the checks' own arithmetic: no size overflows it, and NaN compares as false.
QUIET = Context(prec=40, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−", "0123456789-+-")
CURRENCIES = frozenset("$€£¥₹")
UNITS = frozenset(
    """ns µs μs us ms s sec secs min mins h hr hrs Hz kHz MHz GHz K k M B T G kB KB MB GB
    TB KiB MiB GiB TiB mm cm m km mg g kg ml mL L px pp dB W kW kWh V mph fps ft lb lbs
    oz °C °F °""".split()
)

# Scripts without spaces (Chinese, Japanese, Thai) are left out: a digit after them is no name.
_LETTER = r"A-Za-z_À-ÖØ-öø-ɏͰ-ԯḀ-ỿ"
_IS_LETTER = regex(f"[{_LETTER}]")
_DIGIT = regex(r"\d")
_REST_OF_NAME = regex(rf"(?>(?:[\d{_LETTER}]++|[.-](?=\d))*)")
_ADDRESS = regex(
    r"(?<![\w.+@/-])(?:(?:[a-z]{2,10}+://|www\.)[^\s<>]*+|[\w.+-]++@[\w-]++\.[\w.-]++"
    r"|[\w./-]{1,120}\.(?:py|csv|tsv|json|txt|md|html|png|svg|jpe?g|pdf|zip|npy|npz|parquet|toml|com|org)\b)"
)
_HINTS_ADDRESS = regex(r"[.:][a-z/]{2}")
_NOTATION = regex(
    r"(?:(?P<DOI>10\.\d{4,9}/[^\s,;]*[^\s,;.)])"
    r"|(?P<date>\d{4}([-/])[01]?\d\3[0-3]?\d(?:T[\d:.]+(?:Z|[-+][\d:]+)?)?"
    r"|[0-3]?\d([-/.])[0-3]?\d\4(?:19|20)\d\d|(?:19|20)\d\d-(?:0\d|1[0-2])(?![.,]?\d))"
    r"|(?P<time>(?:[01]?\d|2[0-4]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?!\.\d)|1?\d ?[ap]\.?m\b)"
    r"|(?P<version>\d++\.\d++(?:(?>(?:\.\d++)+)(?:(?:a|b|rc)\d+)?|\.x\b))"
    r"|(?P<citation>\d{1,4} ?\(\d{1,3}\)[:,] ?\d+(?:[-–]|--)\d+)"
    r"|(?P<identifier>(?:(?<=arXiv:)|(?<=arXiv )|(?<=arXiv: ))\d{4}\.\d{4,5}(?:v\d+)?"
    r"|97[89](?:-\d+){2,4}))(?!\d)"
)
_POWER = (
    r"10 ?(?:(?:\^|\*\*) ?(?:\((?P<{0}a>[-−+]?\d{{1,4}})\)|(?P<{0}b>[-−+]?\d{{1,4}})"
    r"(?!\.?\d))|(?P<{0}c>[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{{1,4}}))(?! ?\^)"
)
_NUMBER = regex(
    rf"(?:{_POWER.format('p')}"
    r"|(?P<digits>(?:(?<!\d,)[1-9]\d{0,2}(?>(?:[,\u202f\u2009]\d{3})+)(?!,?\d)|\d++)"
    r"(?:\.\d++)?|\.\d++)"
    rf"(?:[eE](?P<e>[-−+]?\d{{1,4}})(?!\d)| ?[×x*·] ?{_POWER.format('t')})?)"
    r"(?P<percent>%|[ \u00a0\u202f](?:%(?! ?\d)|per ?cent\b))?"
)
_ONE = Decimal(1)
_UNGROUPED = str.maketrans("", "", ",\u202f\u2009")
_EXPONENTS = ("pa", "pb", "pc", "e", "ta", "tb", "tc")
_HASH = regex(rf"(?![x×]\d)[{_LETTER}]++\d|(?<=\b0)x[0-9a-fA-F]")
_UNIT = regex(
    rf"(?P<times>[x×])(?! ?[-+−*/=^(\d]|\.\d|[{_LETTER}])|[ \u00a0\u202f]?(?:°[CF]?|[{_LETTER}µ]++)"
)
_HEDGE = regex(
    r"(?=[anr≈~∼])(?:\b(?:about|around|roughly|nearly|approximately|approx\.|almost)|[≈~∼]=?)\s*\Z",
    re.I,
)
_SHARES_PERCENT = regex(r"[-–]|--|\s?(?:±|\+/[-−])\s?")


class Number(NamedTuple):
    start: int
    end: int
    text: str  # with its sign, currency and percent sign
    value: Decimal
    quantum: Decimal  # the worth of its last digit
    digits: tuple[int, int]  # empty in a bare power of ten
    exponent: tuple[int, int] | None = None
    sign: str = ""  # "", "+" or "-"
    percent: bool = False
    unit: str = ""
    hedged: bool = False
    notation: str = ""  # "date", "version" and the like, which are no quantities
    form: str = ""  # the name of the form, if it is one that only prose has

    @property
    def whole(self) -> bool:
        return not (self.notation or self.exponent or "." in self.text or self.form == "comma")


@lru_cache(maxsize=512)
def read_numbers(text: str) -> tuple[Number, ...]:
    """As programs print them. `read_prose` knows the further forms that people write."""
    if _HINTS_ADDRESS.search(text):
        text = _ADDRESS.sub(lambda address: "_" * len(address[0]), text)
    found: list[Number] = []
    position = 0
    while digit := _DIGIT.search(text, position):
        start = digit.start()
        number = _read(text, start, found[-1].end if found else -1)
        if number is None:
            rest = _REST_OF_NAME.match(text, start)
            position = max(start + 1, rest.end() if rest else 0)
            continue
        if (
            number.percent
            and found
            and _SHARES_PERCENT.fullmatch(text, found[-1].end, number.start)
        ):
            first = found[-1]
            if not (first.percent or first.notation):  # the 41 of "41–43%"
                value, quantum = (n.scaleb(-2, EXACT) for n in (first.value, first.quantum))
                found[-1] = first._replace(value=value, quantum=quantum, percent=True)
        found.append(number)
        position = number.end
    return tuple(found)


def _read(text: str, start: int, last_end: int) -> Number | None:
    before = text[max(start - 2, 0) : start].rjust(2)
    times = before[1] == "x" and (last_end == start - 1 or before[0] in ") ")  # 28x28, 3 x4
    if _IS_LETTER.match(before[1]) and not (times and 0 < last_end >= start - 3):
        return None
    if notation := _NOTATION.match(text, start):
        end = notation.end()
        kind = next(name for name, part in notation.groupdict().items() if part)
        return Number(start, end, notation[0], Decimal(0), Decimal(1), (start, end), notation=kind)
    if before[1] == "." and not (before[0].isalnum() or before[0] in ".)]%"):
        start -= 1
    match = _NUMBER.match(text, start)
    if match is None or (not match["percent"] and _HASH.match(text, match.end())):
        return None
    if before[1] == "-" and _IS_LETTER.match(before[0]) and not match["percent"]:
        word = text[max(start - 20, 0) : start - 1].split()[-1]
        if "." not in match[0] or not word.islower():  # ResNet-50, GPT-3.5
            return None
    return _number(text, match, last_end)


def _number(text: str, match: re.Match[str], last_end: int) -> Number:
    (start, end), (digits, percent) = match.span(), match.group("digits", "percent")
    is_plain = match.lastgroup == "digits"
    power = None if is_plain else next(filter(match.group, _EXPONENTS), None)
    shift = (int(match[power].translate(SUPERSCRIPTS)) if power else 0) - (2 if percent else 0)
    ungrouped = (digits or "1").translate(_UNGROUPED)
    value = Decimal(ungrouped).scaleb(shift, EXACT)
    quantum = _ONE.scaleb(shift - len(ungrouped.partition(".")[2]), EXACT)
    currency = text[start - 1] if start and text[start - 1] in CURRENCIES else ""
    sign = _sign(text, start - len(currency), last_end)
    first = start - len(currency) - len(sign)
    after = _UNIT.match(text, end)
    unit = after[0].strip() if after and (after["times"] or after[0].strip() in UNITS) else ""
    return Number(
        first,
        end,
        text[first:end],
        value.copy_negate() if sign == "-" else value,
        quantum,
        match.span("digits") if digits else (start, start),
        match.span(power) if power else None,
        sign,
        bool(percent),
        currency or unit,
        bool(_HEDGE.search(text, max(first - 16, 0), first)),
    )


def _sign(text: str, start: int, last_end: int) -> str:
    """A dash that touches what comes before it is a range, a hyphen or a subtraction."""
    if start == 0 or text[start - 1] not in "-−–+" or last_end == start - 1:
        return ""
    before = text[max(start - 3, 0) : start - 1].rjust(2)
    if before == "+/" or before[1] in "-−–+)]%²³\ufffc" or _IS_LETTER.match(before[1]):
        return ""
    return "+" if text[start - 1] == "+" else "-"
