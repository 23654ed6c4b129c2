"""Reads a date as people and other generators write it."""

import re
from datetime import UTC, datetime


def parse_date(text: str) -> datetime:
    """A time without a zone is taken as UTC, so that all dates sort together."""
    text = re.sub(r"\b(?:UTC|GMT) ?(?=[-+]\d)", "", text)  # dateutil would turn its sign round
    try:
        date = datetime.fromisoformat(text)
    except ValueError:
        date = _parse_loosely(text)
    if not 1 < date.year < 9999:
        raise ValueError("is not a date")
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def _parse_loosely(text: str) -> datetime:
    from dateutil.parser import parse

    def zone(name: str | None, offset: int | None) -> int:
        if name and offset is None:
            raise LookupError(name)
        return offset or 0

    year_first = bool(re.match(r"\d{4}", text))
    try:
        # Two defaults expose a missing part, and two orders an ambiguous one.
        first, other_default, day_first = (
            parse(text, default=default, dayfirst=swap and not year_first, tzinfos=zone)
            for default, swap in (
                (datetime(2000, 1, 1), False),
                (datetime(2004, 3, 2), False),
                (datetime(2000, 1, 1), True),
            )
        )
        first.utcoffset()
    except LookupError as error:
        raise ValueError(f"has an ambiguous time zone, {error.args[0]}") from None
    except (ValueError, ArithmeticError):
        raise ValueError("is not a date") from None
    if first != other_default or not re.search(r"\d{4}", text):
        raise ValueError("lacks a day, a month or a four-digit year")
    if first != day_first:
        raise ValueError(f"is ambiguous: {day_first.day} {day_first:%B} or {first.day} {first:%B}?")
    return first
