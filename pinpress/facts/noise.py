"""Blanks what differs in every run: clocks, dates, addresses, and the author's `volatile` lines."""

import re
from collections.abc import Iterable, Sequence

from pinpress.patterns import regex

HIDDEN = "…"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_DAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? +"
_SPAN = r"[\d.]+ ?(?:[nuµμm]?s|min|h)"
_NOISE = {
    "a date": (
        rf"\b(?:{_DAY})?(?:\d\d? {_MONTH} \d{{4}}|{_MONTH} +\d\d?(?:,"
        rf" | [\d:]{{8}} )\d{{4}})\b"
    ),
    "a timestamp": (
        r"\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z"
        r"|[-+][\d:]{4,5})?)?\b"
    ),
    "a progress bar": r"\[[\d:]+<[\d:?]+, *[\d.?]+ ?\w+/\w+",
    "a clock": r"(?<![\d:.])\d\d?:[0-5]\d:[0-5]\d(?:[.,]\d+)?(?![\d:])",
    "rows left out": r"\(\d+ (?:more )?(?:rows|columns) omitted\)",
    "an address": r"\b0x[0-9a-fA-F]{6,}",
    "a temporary file": r"\bipykernel_\d+/\d+|/tmp/[\w.-]*tmp[\w.-]+",
    "IPython's timer": rf"^(?:CPU times|Wall time): .*|^{_SPAN}(?: {_SPAN})? ± .* per loop.*",
    "Keras's timer": rf"\bETA: [\d:]+s?|\b{_SPAN}(?: -)? {_SPAN}/(?:step|epoch|sample)",
}
_ANY = regex("|".join(_NOISE.values()))
_HINT = regex(r"\d[:-]\d|0x|20\d\d|s/|ETA|time|loop|tmp|ipyk|omitted")


def without_noise(line: str) -> str:
    """The line keeps its length, so that its columns stay in line."""
    return _ANY.sub(_blank, line) if _HINT.search(line) else line


def _blank(found: re.Match[str]) -> str:
    return HIDDEN.rjust(len(found[0]))


def steady_line(line: str, volatile: Sequence[re.Pattern[str]]) -> str | None:
    """None if a pattern hides the whole line; one with a group named `skip` hides only that."""
    for pattern in volatile:
        if "skip" in pattern.groupindex:
            for found in list(pattern.finditer(line))[::-1]:
                if found["skip"]:
                    start, end = found.span("skip")
                    line = line[:start] + HIDDEN.rjust(end - start) + line[end:]
        elif pattern.search(line):
            return None
    return without_noise(line).rstrip()


def steady(lines: Iterable[str], volatile: Sequence[re.Pattern[str]]) -> tuple[str, ...]:
    """The lines as a snapshot keeps them."""
    found = (steady_line(line, volatile) for line in lines)
    kept = [re.sub(f" +{HIDDEN}", f" {HIDDEN}", line) for line in found if line is not None]
    while kept and not kept[-1]:
        kept.pop()
    return tuple(kept)
