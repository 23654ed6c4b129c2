"""Reads a number that stands alone in backticks, as READMEs often write a result."""

from dataclasses import replace

from pinpress.documents.prose import passages
from pinpress.model.documents import Document
from pinpress.patterns import regex

_RESULT = regex(r"[-−+]?(?:\d[\d,]*\.\d+ ?%?|\d+ ?%)(?: ?± ?\d+\.\d+%?)?")


def with_numbers_in_backticks(document: Document) -> Document:
    """A whole number there is mostly a value to type, like a port, and stays code. So does
    all in a document with cells, where backticks quote their code."""
    if document.cells:
        return document
    found = [n for n in document.tree.walk() if n.kind == "code" and _RESULT.fullmatch(n.text)]
    for node in found:
        node.kind = "text"
    roots = [document.title, document.summary, document.tree]
    return replace(document, passages=passages(roots, with_numbers=True)) if found else document
