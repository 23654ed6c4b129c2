"""Reads citations, like `[see @key, p. 3]`, and cross-references, like `@fig-x`."""

import re
from typing import NamedTuple

from pinpress.model.documents import Node, Source

_KEY = r"\w(?:\w|[:.#$%&+?/-](?=\w))*"
_MARK = re.compile(
    rf"\[(?P<group>[^\[\]]*?(?<![\w.])@{_KEY}[^\[\]]*)\]|(?<![\w./@\\])@(?P<key>{_KEY})"
    r"|\\(?P<command>eqref|ref)\{(?P<label>[^{}]+)\}"
)
_ITEM = re.compile(rf"(.*?)(-?)(?<![\w.])@({_KEY})(.*)", re.S)
_LABEL = re.compile(r"(?i:fig|tbl|eq|sec)-")


class Cited(NamedTuple):
    key: str
    at: int
    before: str = ""
    after: str = ""
    year_only: bool = False


def read_references(source: Source, parent: Node, *, citing: bool) -> None:
    """Without `citing`, an `@name` that is no label is text."""
    children = []
    for node in parent.children:
        done = 0
        for found in (
            _MARK.finditer(node.text) if node.kind == "text" and "listing" not in node.attrs else ()
        ):
            start, end = node.offsets[found.start()], node.offsets[found.end() - 1] + 1
            mark = Node("reference", start, end, found[0])
            escaped = source.text[start - 1 : start] == "\\" and not found["command"]
            if not escaped and _understood(mark, found, node, citing):
                children += [*node.part(done, found.start()), mark]
                done = found.end()
        children += node.part(done) if done else [node]
    parent.children = children


def _understood(mark: Node, found: re.Match[str], node: Node, citing: bool) -> bool:
    if found["command"]:
        mark.attrs.update(to=found["label"], style=found["command"])
        return True
    items = [_ITEM.fullmatch(part.strip()) for part in (found["group"] or found[0]).split(";")]
    keys = [item for item in items if item]
    if len(keys) == len(items) == 1 and _LABEL.match(key := keys[0][3]):
        mark.attrs.update(to=key[0].lower() + key[1:], style="ref" if keys[0][2] else "named")
        mark.attrs.update(before=keys[0][1], after=keys[0][4])
        return True
    mark.kind = "citation"
    mark.attrs["bracketed"] = bool(found["group"])
    mark.attrs["cited"] = [
        Cited(
            item[3],
            node.offsets[node.text.index("@" + item[3], found.start())],
            item[1],
            item[4],
            bool(item[2]),
        )
        for item in keys
    ]
    return citing and len(keys) == len(items)
