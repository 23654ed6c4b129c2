"""Draws a `mermaid` fence as SVG."""

import re
from html import unescape
from importlib import import_module

from pinpress.model.problems import Location, SiteError
from pinpress.site.html.pictures import Picture, svg_picture
from pinpress.store import Memo

_MOST_LABELS = 40
_SOLID_LABELS = "#merman .edgeLabel rect{opacity:1;fill:#f0f0f0}"


def diagram(text: str, where: Location, memo: Memo) -> Picture:
    """What it raises is a warning, since such a fence is then shown as code."""
    try:
        svg = memo.get(("mermaid", text), lambda: str(import_module("mmdr").render(text).svg()))
    except ImportError:
        message = "a `mermaid` fence needs mmdr, which is not installed, so it is shown as code"
        raise SiteError(where.warning("unsupported", message, "run `pip install mmdr`")) from None
    except ValueError as error:
        reason = " ".join(str(error).split())[:200]
        message = f"this diagram can't be drawn, so it is shown as code: {reason}"
        raise SiteError(where.warning("unsupported", message, "correct the diagram")) from None
    # Its size is then that of its viewBox, and not all that there is.
    svg = re.sub(r'^(<svg\b[^>]*?) width="100%"', r"\1", svg)
    # An edge would show through its label.
    return svg_picture(svg.replace("</style>", _SOLID_LABELS + "</style>", 1).encode())


def words_in(picture: Picture) -> str:
    """For a reader who can't see it."""
    labels = re.findall(r"(?s)<text\b[^>]*>(.*?)</text>", picture.data.decode())
    texts = (" ".join(unescape(re.sub(r"<[^>]*>", " ", label)).split()) for label in labels)
    return ", ".join(list(dict.fromkeys(filter(None, texts)))[:_MOST_LABELS])
