"""Curls the straight quotes of prose, for `quotes = "curly"`."""

import re

from pinpress.patterns import regex

_QUOTE = regex("['\"]")
_OPENS_AFTER = "([{—–-/“‘\"'"


def curled(text: str, before: str = "") -> str:
    """`before` is the character that the text follows. Each quote stays one character."""

    def curl(found: re.Match[str]) -> str:
        at = found.start()
        previous = text[at - 1] if at else before
        elides = found[0] == "'" and re.match(r"\d\ds\b", text[at + 1 : at + 5])
        opens = (not previous.strip() or previous in _OPENS_AFTER) and not elides
        if previous in ("'", '"'):  # it goes the way of the one before it
            opens = text[at + 1 : at + 2].isalnum()
        return ("‘’" if found[0] == "'" else "“”")[not opens]

    return _QUOTE.sub(curl, text)
