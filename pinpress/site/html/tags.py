"""The HTML of the nodes that need nothing but themselves."""

import re
from html import escape

from pinpress.documents.autolinks import autolinks
from pinpress.model.nodes import Node
from pinpress.site.html.inline import InlineValues
from pinpress.site.html.urls import printable


def text(plain: str) -> str:
    return escape(printable(plain))


def linked(plain: str) -> str:
    parts, done = [], 0
    for start, end, address in autolinks(plain):
        parts.append(
            f'{text(plain[done:start])}<a href="{text(address)}">{text(plain[start:end])}</a>'
        )
        done = end
    return "".join(parts) + text(plain[done:])


def alias(heading: Node) -> str:
    return f'<span id="{text(heading.alias)}"></span>' if heading.alias else ""


def labelled(div: Node, html: str) -> str:
    label = div.label
    return f'<div id="{escape(label)}">\n{html}</div>\n' if label else html


def listed(node: Node, items: str) -> str:
    first = node.first
    tag, start = "ul" if first is None else "ol", "" if first in (None, 1) else f' start="{first}"'
    return f"<{tag}{start}>\n{items}</{tag}>\n"


def task(node: Node) -> str:
    state = 'checked aria-label="done"' if node.done else 'aria-label="to do"'
    return f'<input type="checkbox" disabled {state}> '


def title(node: Node, computed: InlineValues) -> str:
    return f' title="{text(computed.within(node, node.title))}"' if node.title else ""


def image(node: Node, source: str, computed: InlineValues) -> str:
    values = node.values
    alt = text(values.get("fig-alt") or node.alt or computed.plain(node))
    sizes = [
        f' style="{side}: {size}{"px" * size.isdigit()}"'
        for side in ("width", "height")
        if re.fullmatch(r"[\d.]+(?:%|[a-z]{2,3})?", size := values.get(side, ""))
    ]
    more = title(node, computed) + "".join(sizes[:1])
    return f'<img src="{source}" alt="{alt}"{more} loading="lazy">'
