"""Reads the prose inside MyST's fenced directives, for a document of no site."""

import re

from pinpress.documents.markdown import parse
from pinpress.model.documents import Source
from pinpress.model.nodes import CalloutNode, FenceNode, Node, TableNode
from pinpress.patterns import regex

_PROSE = regex(
    r"\{(?:note|tip|hint|important|warning|caution|attention|danger|error|seealso|admonition"
    r"|margin|sidebar|dropdown|topic|epigraph|figure|table|list-table|tab-item|card"
    r"|exercise|solution)\}"
)
_OPTIONS = regex(r"(?:---\n.*?\n---\n|(?::[\w-]+:[^\n]*\n)*)", re.S)


def is_directive(fence: FenceNode) -> bool:
    return bool(_PROSE.match(fence.info))


def read_directive(source: Source, fence: FenceNode) -> None:
    """Makes a callout of it, a quote or a table."""
    text = "".join(line.text for line in fence.children)
    offsets = [offset for line in fence.children for offset in line.offsets]
    skipped = options.end() if (options := _OPTIONS.match(text)) else 0
    fence.children = parse(source, text[skipped:], offsets[skipped:]).children
    if fence.info.startswith("{list-table}") and [child.kind for child in fence.children] == [
        "list"
    ]:
        _as_table(fence.children[0])
    if fence.info.startswith("{epigraph}"):
        fence.become(Node, "quote")
    else:
        fence.become(CalloutNode, "callout")


def _as_table(rows: Node) -> None:
    """A list of lists, of which the first is the header. A ragged one stays a list."""
    cells = [[item for inner in row.children for item in inner.children] for row in rows.children]
    if len(set(map(len, cells))) == 1 and all(c.kind == "item" for row in cells for c in row):
        rows.become(TableNode, "table")
        for position, (row, items) in enumerate(zip(rows.children, cells, strict=True)):
            row.kind, row.children = "row" if position else "head", items
