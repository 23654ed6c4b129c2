"""Finds the prose that a `:::` block hides from the page, which a download must lack too."""

import re
from collections.abc import Iterator

from pinpress.model.documents import Document
from pinpress.model.nodes import DivNode
from pinpress.patterns import regex

_DEFINES = regex(r"\\(?:(?:re)?newcommand|def\b|DeclareMathOperator)")
_PARTS_CELLS = regex(r"""# ?%%.*|[rR]?(?:\"\"\"|''')\s*""")  # in a `# %%` script


def may_hide_prose(data: bytes) -> bool:
    return b":::" in data and (b"hidden" in data or b"content-visible" in data)


def hidden_lines(document: Document) -> Iterator[tuple[int, int]]:
    """The span of each in the source. Cells and macros stay, since the rest needs them."""
    text = document.source.text
    for div in document.tree.walk():
        if isinstance(div, DivNode) and div.hidden_until:
            needed = [*div.children, *(math for math in div.unseen if _DEFINES.search(math.text))]
            first = text.find("\n", div.start) + 1 or len(text)
            for line in re.compile(r".+\n?").finditer(text, first):
                start, end = line.span()
                if end > div.hidden_until:
                    break
                is_needed = any(node.start < end and start < node.end for node in needed)
                if not (is_needed or _PARTS_CELLS.fullmatch(line[0].rstrip("\n"))):
                    yield start, end
