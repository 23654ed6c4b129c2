"""Puts a notebook's cells where a Markdown post has `{% notebook NAME cells[a:b] %}`."""

import re
from collections.abc import Callable
from pathlib import Path

from pinpress.documents.formats.notebooks import Notebook, cell_nodes, open_notebook
from pinpress.documents.formats.parsed import Parsed
from pinpress.documents.markdown import parse
from pinpress.documents.reading import document_bytes
from pinpress.documents.text import confine
from pinpress.model.documents import Included, Piece, Source
from pinpress.model.nodes import CellNode, Node
from pinpress.model.problems import Location
from pinpress.patterns import regex

_TAG = regex(
    r"^\{% *notebook +(?P<name>\S+?)(?: +cells\[(?P<start>-?\d{1,9})?:(?P<end>-?\d{1,9})?\])?"
    r"(?: +language\[[^\]]*\])? *%\}[ \t]*$",
    re.M,
)


def with_notebook(parsed: Parsed, root: Path, find: Callable[[str, Location], str]) -> Parsed:
    """Cells before a range are run, and not shown. A tag that names a second notebook, or goes
    back in the first, stays as text and is warned of like any other."""
    post = parsed.source
    fences = [node for node in parsed.tree.walk() if node.kind == "fence"]
    tags = [
        tag
        for tag in _TAG.finditer(post.text, parsed.front.body)
        if not any(fence.start <= tag.start() < fence.end for fence in fences)
    ]
    if not tags:
        return parsed
    where = post.at(*tags[0].span("name"))
    path = find(tags[0]["name"], where)
    confine(root, path, where)
    data = document_bytes(root, path)
    notebook = open_notebook(path, data)
    ranges, done = {}, 0
    for tag in tags:
        first, end = (int(tag[side]) if tag[side] else None for side in ("start", "end"))
        shown = range(len(notebook.cells))[first:end]
        if tag["name"] == tags[0]["name"] and shown and shown.start >= done:
            ranges[tag], done = (range(done, shown.start), shown), shown.stop
    return _joined(parsed, notebook, data, ranges)


def _joined(
    parsed: Parsed,
    notebook: Notebook,
    data: bytes,
    ranges: dict[re.Match[str], tuple[range, range]],
) -> Parsed:
    post, text, pieces, offsets, done = parsed.source, "", list[Piece](), list[int](), 0
    markdown, shifts = post.text, {}
    for tag in (*ranges, None):
        end = tag.end() if tag else len(post.text)
        pieces.append(Piece(len(text), post, done))
        offsets += range(len(text), len(text) + end - done)
        text, done = text + post.text[done:end], end
        if tag:
            hidden, shown = ranges[tag]
            since, until = notebook.span(hidden.start).start, notebook.span(shown[-1]).stop
            pieces.append(Piece(len(text) + 1, notebook.source, since))
            shifts[tag] = len(text) + 1 - since
            text += "\n" + notebook.source.text[since:until]
            # A rule holds its place, since one may stand anywhere.
            markdown = markdown[: tag.start()] + "_" * len(tag[0]) + markdown[tag.end() :]
    source = Source(post.path, text, included=Included(notebook.source, data, tuple(pieces)))
    body = parsed.front.body
    tree = parse(source, markdown[body:], offsets[body:])
    cells = {
        offsets[tag.start()]: _cells(source, notebook, *ranges[tag], shift)
        for tag, shift in shifts.items()
    }
    tree.children = [node for child in tree.children for node in cells.get(child.start, [child])]
    return Parsed(source, parsed.front, tree, language=notebook.language)


def _cells(source: Source, notebook: Notebook, hidden: range, shown: range, by: int) -> list[Node]:
    nodes = []
    for index in (*hidden, *shown):
        span = notebook.span(index)
        for node in cell_nodes(
            source, notebook.cells[index], range(span.start + by, span.stop + by)
        ):
            if index in hidden and isinstance(node, CellNode):
                node.tags = [*node.tags, "remove-cell"]
            if index in shown or node.kind == "code-cell":
                nodes.append(node)
    return nodes
