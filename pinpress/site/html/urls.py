"""Addresses that work from any depth, from disk and in a feed.

Rendered text holds marks for the site's root, the page itself and other posts, until it is placed.
No post or output can hold one, since all are control characters that reading removes.
"""

import re
from collections.abc import Callable
from html import escape
from urllib.parse import quote, unquote

from pinpress.patterns import regex

ROOT, HERE, POST = "\x00", "\x01", "\x03"
_CONTROL = regex("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def url(address: str, anchor: str = "") -> str:
    # A folder's page is named in full, as a browser reading from disk needs it.
    page = "index.html" if address.endswith("/") or not address else ""
    return ROOT + quote(address.lstrip("/") + page) + fragment(anchor)


def post_url(path: str, anchor: str = "") -> str:
    """For a post whose address only its own front matter says."""
    return POST + quote(path) + POST + fragment(anchor)


def with_addresses(text: str, address_of: Callable[[str], str]) -> str:
    if POST not in text:
        return text
    return re.sub(f"{POST}(.*?){POST}", lambda found: url(address_of(unquote(found[1]))), text)


def fragment(anchor: str) -> str:
    return "#" + quote(anchor, safe=":") if anchor else ""


def absolute(site_url: str, address: str) -> str:
    return site_url + quote(re.sub(r"(^|/)index\.html$", r"\1", address))


def place(text: str, root: str, here: str = "") -> str:
    return text.replace(ROOT, escape(root)).replace(HERE, escape(here))


def printable(text: str) -> str:
    """Without the characters that HTML and XML forbid."""
    return text if text.isprintable() else _CONTROL.sub("\ufffd", text)
