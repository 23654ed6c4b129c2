"""Knows a cell whose code is not for readers."""

from collections.abc import Iterable

from pinpress.patterns import regex

STAND_IN = "# This cell is private, so its code is left out."
# On any of its lines, and with any value but a clear no, so that a slip publishes nothing.
_OPTION = regex(
    r"""(?im)^[ \t]*# ?\|[ \t]*(?:["']?private["']?[ \t]*(?:$|[:=](?![ \t]*(?:false|no|off)\b))"""
    r"""|(?:tags[ \t]*:|-)(?:.*[\[,])?[ \t"']*private[ \t"']*(?:[\],#]|$))"""
)


def is_private(text: str, tags: Iterable[object]) -> bool:
    return any(str(tag).lower() == "private" for tag in tags) or bool(_OPTION.search(text))
