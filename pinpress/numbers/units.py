"""The units that a value may be restated in, and how to find one in prose or in a header."""

from fractions import Fraction
from functools import lru_cache

from pinpress.patterns import regex

_SIZES: dict[str, dict[str, int | str]] = {
    "time": {"ns": "1e-9", "µs": "1e-6", "ms": "1e-3", "s": 1, "min": 60, "h": 3600},
    "length": {"mm": "1e-3", "cm": "1e-2", "m": 1, "km": 1000},
    "mass": {"mg": "1e-3", "g": 1, "kg": 1000},
    "bytes": {"kB": "1e3", "MB": "1e6", "GB": "1e9", "TB": "1e12"},
    "binary bytes": {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40},
    "power": {"W": 1, "kW": 1000},
    "frequency": {"Hz": 1, "kHz": "1e3", "MHz": "1e6", "GHz": "1e9"},
}
_KIND = {unit: kind for kind, sizes in _SIZES.items() for unit in sizes}
_SIZE = {unit: Fraction(size) for sizes in _SIZES.values() for unit, size in sizes.items()}
_SPELLED = {
    alias: unit
    for unit, aliases in {
        "ns": "nanosecond",
        "µs": "μs us microsecond",
        "ms": "millisecond msec",
        "s": "sec second",
        "min": "minute mins",
        "h": "hr hour",
        "mm": "millimetre millimeter",
        "cm": "centimetre centimeter",
        "m": "metre meter",
        "km": "kilometre kilometer",
        "mg": "milligram",
        "g": "gram",
        "kg": "kilogram kilo",
        "kB": "kb kilobyte",
        "MB": "mb megabyte",
        "GB": "gb gigabyte",
        "TB": "tb terabyte",
        "%": "pct percent",
    }.items()
    for alias in aliases.split()
}
_AFTER = regex(r"[ \xa0\u202f]?(?:extra |more |fewer )?([A-Za-zµμ]+)(?![\w²³/=:])")
_IN_HEADER = regex(r"[(\[]\s*([A-Za-zµμ%]+)\s*[)\]]|(?:_| in )([A-Za-zµμ]{2,})\W*$|\s(%)$")


def _unit(word: str) -> str:
    lower = word.lower()
    plain = _SPELLED.get(lower) or _SPELLED.get(lower.removesuffix("s"), "")
    return word if word in _KIND or word == "%" else plain


def unit_after(text: str) -> str:
    """The unit that opens this text, if it is one that can be converted."""
    found = _AFTER.match(text)
    return _unit(found[1]).strip("%") if found else ""


@lru_cache(maxsize=1024)
def unit_in_header(header: str) -> str:
    """As in `time [ms]`, `latency_ms` or `accuracy (%)`. In `loss_min`, "min" is no unit."""
    units = (
        _unit(found[1] or found[3] or found[2].replace("min", "", found[2] == "min"))
        for found in _IN_HEADER.finditer(header)
    )
    return next(filter(None, units), "")


def without_unit(header: str) -> str:
    return _IN_HEADER.sub(lambda found: "" if unit_in_header(found[0]) else found[0], header)


@lru_cache(maxsize=1024)
def conversion(source: str, target: str) -> Fraction | None:
    """What a value in one unit is multiplied by to be in the other. None if it can't be."""
    if source == target:
        return Fraction(1)
    if source in _KIND and _KIND[source] == _KIND.get(target):
        return _SIZE[source] / _SIZE[target]
    return None


def units_like(unit: str) -> list[str]:
    """The others of its kind."""
    return [other for other in _SIZES.get(_KIND.get(unit, ""), ()) if other != unit]


def base_unit(unit: str) -> str:
    """The one that a program most likely holds such a value in."""
    return next((other for other in units_like(unit) if _SIZE[other] == 1), unit)
