"""What helps on a post's own page and would be clutter in a feed or an index: buttons, the cards
that they open, and copies of notes for the margin. None of it needs a script."""

import re
from collections.abc import Mapping
from html import escape

from pinpress.patterns import regex

_START, _END = "\x06", "\x07"  # no post or output can hold either
_MARKED = regex(f"{_START}[^{_END}]*{_END}")
_MARGIN = regex("\x05(\\w+) (.*?)\x05")
_BLOCK = regex(r"<(?:div|pre|ul|ol|table|figure|blockquote|details|section|h\d|hr)\b")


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


def margin_mark(kind: str, name: object) -> str:
    """Stands for the copy of a note or a reference, which may be still to come."""
    return f"\x05{kind} {name}\x05"


def margin_first(block: str) -> str:
    """A note stands beside the top of its block, and so breaks no sentence that is copied."""
    if "\x05" not in block:
        return block
    return "".join(mark[0] for mark in _MARGIN.finditer(block)) + _MARGIN.sub("", block)


def with_margin(html: str, kind: str, notes: Mapping[str, str]) -> str:
    def copy(mark: re.Match[str]) -> str:
        return _in_the_margin(notes.get(mark[2], "")) if mark[1] == kind else mark[0]

    return _MARGIN.sub(copy, html)


def without_margin(html: str) -> str:
    return _MARGIN.sub("", html)


def _in_the_margin(html: str) -> str:
    """Nothing for a note that holds more than paragraphs. A keyboard or a screen reader gets the
    original alone."""
    if not html or _BLOCK.search(html):
        return ""
    copy = re.sub(r"<[^<>]*>", lambda tag: re.sub(r' (?:id|tabindex)="[^"]*"', "", tag[0]), html)
    copy = re.sub(r"<(a|button)\b", r'<\1 tabindex="-1"', copy)
    copy = re.sub(r"</p>\s*<p>", "<br>", copy).replace("<p>", "").replace("</p>", "").strip()
    return on_the_page(f'<span class="sidenote" aria-hidden="true" hidden>{copy}</span>\n')
