"""Draws a `mermaid` fence as SVG."""

import re
from html import unescape
from importlib import import_module

from pinpress.model.problems import Location, Problem, SiteError
from pinpress.patterns import regex
from pinpress.site.html.diagram_text import Protected, Unfaithful
from pinpress.site.html.pictures import Picture, svg_picture
from pinpress.store import Memo

_MOST_LABELS = 40
_HALO = "#merman .messageText{paint-order:stroke;stroke:#fff;stroke-width:5px}"
_BEHIND_A_LABEL = regex(
    r'(edgeLabel[^<>]*><rect )x="([-\d.e]+)"( y="[^"]*" )width="([\d.]+)"([^<>]*?) fill="([^"]*)"'
)
_GREY = "hsl(-120, 0%, 80%)"  # which has too little contrast with the text on it


def diagram(text: str, where: Location, memo: Memo) -> Picture:
    """What it raises is a warning, since such a fence is then shown as code."""
    try:
        svg = memo.get(("mermaid", text), lambda: _drawn(text))
    except ImportError:
        message = "a `mermaid` fence needs mmdr, which is not installed, so it is shown as code"
        raise SiteError(where.warning("unsupported", message, "run `pip install mmdr`")) from None
    except Unfaithful as error:
        piece, start = error.args
        line = where._replace(line=where.line + 1 + text.count("\n", 0, start))
        message = f"`{piece[:80]}` can't be drawn as it is written, so the diagram is shown as code"
        help = "write the label as plain text, like x² or √n, or use a picture instead"
        raise SiteError(line.warning("unsupported", message, help)) from None
    except ValueError as error:
        reason = " ".join(str(error).split())[:200]
        message = f"this diagram can't be drawn, so it is shown as code: {reason}"
        raise SiteError(where.warning("unsupported", message, "correct the diagram")) from None
    return svg_picture(svg.encode())


def left_out(text: str, where: Location) -> list[Problem]:
    icon = re.search(r"\bfa[a-z]?:fa-[\w-]+", text)
    message = f"the diagram is drawn without its icons, like `{icon and icon[0]}`"
    return [where.warning("unsupported", message, "write an emoji or a word")] if icon else []


def _drawn(text: str) -> str:
    protected = Protected(text)
    try:
        svg = protected.restored(str(import_module("mmdr").render(protected.text).svg()))
    except ValueError as error:
        raise ValueError(unescape(protected.restored(str(error)))) from None
    # Its size is then that of its viewBox, and not all that there is.
    svg = re.sub(r'^(<svg\b[^>]*?) width="100%"', r"\1", svg)
    return _BEHIND_A_LABEL.sub(_widened, svg).replace("</style>", _HALO + "</style>", 1)


def _widened(box: re.Match[str]) -> str:
    """mmdr measures a label short, so its edge would run through the first and last letters."""
    left, width = float(box[2]), float(box[4])
    more, fill = 0.06 * width + 5, "#f0f0f0" if box[6] == _GREY else box[6]
    place = f'x="{left - more:.1f}"{box[3]}width="{width + 2 * more:.1f}"'
    return f'{box[1]}{place}{box[5]} fill="{fill}"'


def words_in(picture: Picture) -> str:
    """For a reader who can't see it."""
    labels = re.findall(r"(?s)<text\b[^>]*>(.*?)</text>", picture.data.decode())
    texts = (" ".join(unescape(re.sub(r"<[^>]*>", " ", label)).split()) for label in labels)
    return ", ".join(list(dict.fromkeys(filter(None, texts)))[:_MOST_LABELS])
