"""Makes an output's HTML harmless to the page: no scripts, no style sheets, every tag closed."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable
from html import escape

from pinpress.patterns import regex
from pinpress.site.html.urls import printable

_COLOURS = {"color", "background", "background-color"}
_STYLES = {
    *_COLOURS,
    "font-weight",
    "font-style",
    "text-align",
    "text-decoration",
    "white-space",
    "display",
}
_UNSEEN = {
    "script",
    "style",
    "button",
    "svg",
    "noscript",
    "template",
    "select",
    "textarea",
    "title",
}
_SVG = regex(r"(?is)<svg\b.*?</svg>")


def sanitised(html: str, address: Callable[[str], str]) -> str:
    """`address` says where each link and image leads."""
    import nh3

    addresses = []

    def attribute(tag: str, name: str, value: str) -> str | None:
        if name == "style":  # of `display`, only hiding is kept, and nothing may load from a style
            parts = (
                p
                for p in value.split(";")
                if not re.search(r"(?i)url|image|\\|display\s*:(?!\s*none)", p)
            )
            return ";".join(parts) or None
        if name in ("href", "src", "poster"):
            if re.match(r"(?i)\s*data:", value):
                return None if name == "href" else value
            addresses.append(value)
            return f"ADDRESS{len(addresses) - 1}" if not re.match(r"\s*[\w+.-]+:", value) else value
        return value

    media = {"src", "controls", "width", "height", "poster", "loop", "muted", "type"}
    clean = nh3.clean(
        _SVG.sub(_as_image, _with_styles_inline(printable(html))),
        tags=(nh3.ALLOWED_TAGS | {"tfoot", "audio", "video", "source"})
        - {"header", "footer", "nav"},
        clean_content_tags=_UNSEEN,
        attributes={
            "*": {"style", "title", "hidden"},
            "a": {"href"},
            "img": {"src", "alt", "width", "height"},
            **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
            **dict.fromkeys(("audio", "video", "source"), media),
        },
        allowed_classes={"span": {"math-inline", "math-display"}},
        attribute_filter=attribute,
        filter_style_properties=_STYLES,
        url_schemes={"http", "https", "mailto", "data"},
        link_rel=None,
    )
    clean = re.sub(
        r'(?<==")ADDRESS(\d+)(?=")', lambda found: address(addresses[int(found[1])]), clean
    )
    clean = re.sub(r"<img (?![^>]*\balt=)", '<img alt="" ', clean)
    clean = re.sub(r"<th\b([^>]*)>(?:\s|&nbsp;)*</th>", r"<td\1></td>", clean)  # it heads nothing
    clean = re.sub(r"<(/?)h[1-6]\b", r"<\1h4", clean).replace(' style=""', "")
    return (
        clean.replace("<table", '<div class="scroll" tabindex="0"><table')
        .replace("</table>", "</table></div>")
        .strip()
    )


def is_coloured(html: str) -> bool:
    """Then it was made for a white page."""
    return bool(re.search(r'style="[^"]*(?:color|background)', html))


def without_scripts(svg: str) -> str:
    svg = re.sub(r"(?is)<(script|foreignObject)\b(?:[^>]*/>|.*?</\1\s*>)", "", svg)
    svg = re.sub(
        r"""(?i)\s(?:on\w+\s*=\s*|(?:xlink:)?href\s*=\s*(?=.\s*javascript:))("[^"]*"|'[^']*')""",
        "",
        svg,
    )
    named = re.search(r"<svg\b[^>]*\sxmlns=", svg)
    return svg if named else svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)


def _as_image(found: re.Match[str]) -> str:
    if (
        re.search(r"<(?:symbol|use)\b", found[0])
        and "<path" not in found[0].partition("</defs>")[2]
    ):
        return ""  # an icon, which needs the rest of its page
    return (
        f"<img "
        f'src="data:image/svg+xml;base64,{b64encode(without_scripts(found[0]).encode()).decode()}">'
    )


def _with_styles_inline(html: str) -> str:
    """A Styler colours its cells by their ids, in a style sheet."""
    styles: dict[str, str] = defaultdict(str)
    for sheet in re.findall(r"(?is)<style\b[^>]*>(.*?)</style>", html):
        for rule in sheet.split("}"):
            selectors, _, declarations = rule.partition("{")
            for selector in map(str.strip, selectors.split(",")):
                if re.fullmatch(r"#[\w-]+", selector):
                    styles[selector[1:]] += declarations.strip().rstrip(";") + ";"

    def styled(found: re.Match[str]) -> str:
        return f'{found[1]} style="{escape(styles[found[2]])}"' if found[2] in styles else found[0]

    return re.sub(r'(<t[dh])\s+id="([\w-]+)"', styled, html) if styles else html
