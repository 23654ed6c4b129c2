"""Finds dates and times in a text, so that one in the prose can be found in an output."""

from pinpress.patterns import regex

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_MONTH, _DAY = rf"({'|'.join(_MONTHS)})[a-z]*\.?", r"([0-3]?\d)(?:st|nd|rd|th)?"
_MOMENT = regex(
    rf"\b(?:\d{{4}}-([01]\d)-([0-3]\d)|{_DAY} (?:of )?{_MONTH}|{_MONTH} +{_DAY}\b"
    r"|(?<![\d:])0?(\d\d?:\d\d(?::\d\d)?))"
)


def moments_in(text: str) -> set[str]:
    """Each in one spelling, like "5 Mar" and "1:02:03"."""
    found = set()
    for number, iso_day, day, month, month_first, day_last, time in _MOMENT.findall(text):
        if number and not 1 <= int(number) <= len(_MONTHS):
            continue
        name = _MONTHS[int(number) - 1] if number else month or month_first
        found.add(time or f"{int(iso_day or day or day_last)} {name}")
    return found
