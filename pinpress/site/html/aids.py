"""What helps on a post's own page and would be clutter in a feed or an index: buttons, the cards
that they open, and copies of notes for the margin. None of it needs a script."""

import re
from html import escape

_START, _END = "\x06", "\x07"  # no post or output can hold either
_MARKED = re.compile(f"{_START}[^{_END}]*{_END}")
_BLOCK = re.compile(r"<(?:div|pre|ul|ol|table|figure|blockquote|details|section|h\d|hr)\b")


def on_the_page(html: str) -> str:
    return _START + with_aids(html) + _END


def with_aids(html: str) -> str:
    return html.replace(_START, "").replace(_END, "")


def without_aids(html: str) -> str:
    return _MARKED.sub("", html)


def opener(card: str, name: str) -> str:
    """Unseen, and stretched over its parent. It hides itself for a site with its own style.css."""
    return (
        f'<button class="opener" type="button" popovertarget="{escape(card)}"'
        f' aria-label="{escape(name)}" style="position:absolute;opacity:0"></button>'
    )


def in_the_margin(html: str, number: object = "") -> str:
    """Nothing for a note that holds more than paragraphs."""
    if _BLOCK.search(html):
        return ""
    copy = re.sub(r"<[^<>]*>", lambda tag: re.sub(r' id="[^"]*"', "", tag[0]), html.strip())
    copy = re.sub(r"</p>\s*<p>", "<br>", copy).replace("<p>", "").replace("</p>", "")
    mark = f"<b>{number}</b> " if number else ""
    return on_the_page(f'<span class="sidenote" role="note" hidden>{mark}{copy}</span>')
