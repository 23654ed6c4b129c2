"""Addresses that work from any depth, from disk and in a feed.

Rendered text holds two marks, for the site's root and for the page itself, until it is placed.
No post or output can hold either, since both are control characters that reading removes.
"""

import re
from html import escape
from urllib.parse import quote

ROOT, HERE = "\x00", "\x01"
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def url(address: str, anchor: str = "") -> str:
    # A folder's page is named in full, as a browser reading from disk needs it.
    page = "index.html" if address.endswith("/") or not address else ""
    return ROOT + quote(address.lstrip("/") + page) + fragment(anchor)


def fragment(anchor: str) -> str:
    return "#" + quote(anchor, safe=":") if anchor else ""


def absolute(site_url: str, address: str) -> str:
    return site_url + quote(re.sub(r"(^|/)index\.html$", r"\1", address))


def place(text: str, root: str, here: str = "") -> str:
    return text.replace(ROOT, escape(root)).replace(HERE, escape(here))


def printable(text: str) -> str:
    """Without the characters that HTML and XML forbid."""
    return text if text.isprintable() else _CONTROL.sub("\ufffd", text)
