"""Markdown, and Quarto's dialect of it."""

import re

from pinpress.documents.fences import as_cell
from pinpress.documents.formats.parsed import Parsed
from pinpress.documents.front_matter import read_block
from pinpress.documents.markdown import parse
from pinpress.documents.text import decode
from pinpress.model.nodes import FenceNode
from pinpress.patterns import regex
from pinpress.store import Memo

# As knitr writes its options: {python, private=TRUE}
_PRIVATE_IN_BRACES = regex(r"(?i)[\s,]private\s*(?:[,}]|=(?!\s*f))")


def read_markdown(path: str, data: bytes, memo: Memo | None = None) -> Parsed:
    source = decode(path, data)
    front = read_block(source, memo)
    tree = parse(source, source.text[front.body :], range(front.body, len(source.text)))
    return Parsed(source, front, tree, notebook=False)


def read_quarto(path: str, data: bytes) -> Parsed:
    parsed = read_markdown(path, data)
    for node in parsed.tree.walk():
        if isinstance(node, FenceNode) and re.match(r"\{python[\s,}]", node.info):
            is_private = _PRIVATE_IN_BRACES.search(node.info)
            as_cell(node).tags = ["private"] if is_private else []
    return parsed._replace(notebook=True)
