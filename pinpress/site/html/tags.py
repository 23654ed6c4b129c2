"""The HTML of the nodes that need nothing but themselves."""

import re
from html import escape

from pinpress.documents.autolinks import autolinks
from pinpress.model.nodes import HeadingNode, LinkNode, ListNode, Node, TaskNode
from pinpress.site.html.aids import on_the_page
from pinpress.site.html.inline import InlineValues
from pinpress.site.html.urls import HERE, fragment, printable


def text(plain: str) -> str:
    return escape(printable(plain))


def bare_link(address: str, shown: str) -> str:
    """One that shows its own address, which paper then needn't add."""
    return f'<a class="address" href="{text(address)}">{text(shown)}</a>'


def to_tab(heading: HeadingNode, title: str) -> str:
    """It covers a tab's title while the page's address leads into one of the tabs."""
    href = HERE + fragment(heading.id)
    return on_the_page(f'<a class="to-tab" href="{href}" aria-label="{text(title)}" hidden></a>')


def linked(plain: str) -> str:
    parts, done = [], 0
    for start, end, address in autolinks(plain):
        parts += [text(plain[done:start]), bare_link(address, plain[start:end])]
        done = end
    return "".join(parts) + text(plain[done:]) if parts else text(plain)


def alias(heading: HeadingNode) -> str:
    return f'<span id="{text(heading.alias)}"></span>' if heading.alias else ""


def labelled(div: Node, html: str) -> str:
    label = div.label
    return f'<div id="{escape(label)}">\n{html}</div>\n' if label else html


def listed(node: ListNode, items: str) -> str:
    first = node.first
    tag, start = "ul" if first is None else "ol", "" if first in (None, 1) else f' start="{first}"'
    return f"<{tag}{start}>\n{items}</{tag}>\n"


def task(node: TaskNode) -> str:
    state = 'checked aria-label="done"' if node.done else 'aria-label="to do"'
    return f'<input type="checkbox" disabled {state}> '


def title(node: LinkNode, computed: InlineValues) -> str:
    return f' title="{text(computed.within(node, node.title))}"' if node.title else ""


def image(node: LinkNode, source: str, computed: InlineValues) -> str:
    values = node.values
    alt = text(values.get("fig-alt") or node.alt or computed.plain(node))
    sizes = [
        f' style="{side}: {size}{"px" * size.isdigit()}"'
        for side in ("width", "height")
        if re.fullmatch(r"[\d.]+(?:%|[a-z]{2,3})?", size := values.get(side, ""))
    ]
    more = title(node, computed) + "".join(sizes[:1])
    return f'<img src="{source}" alt="{alt}"{more} loading="lazy">'
