"""A post's opening sentences, which stand in a list for a summary that it lacks."""

import re
from collections.abc import Iterator
from itertools import takewhile

from pinpress.model.nodes import Node
from pinpress.patterns import regex

_LEAST, _MOST = 30, 220  # characters
_MORE = regex(r"<!-- *more *-->")
_NEEDS_A_PAGE = ("math", "citation", "reference", "inline-cell")


def opening(tree: Node) -> str:
    """From the first paragraph that is more than a badge or a line. It is never one that
    comes after `<!--more-->`."""
    above = [*takewhile(lambda node: not _is_more(node), tree.children)]
    texts = (" ".join("".join(_words(n)).split()) for n in above if n.kind == "paragraph")
    least = _LEAST if len(above) == len(tree.children) else 1
    text = next((text for text in texts if len(text) >= least), "")
    text, cut, _ = text.partition("\0")
    if len(text) <= _MOST and not cut:
        return text
    # Never within a word, which may be a number.
    sentences = re.match(rf".{{{_LEAST},{_MOST}}}(?:[.!?](?= [^a-z\d]| $)|[。！？])", text)
    words = text[:_MOST].rpartition(" ")[0].rstrip(" ,;:(")
    return sentences[0] if sentences else words and f"{words} …"


def _is_more(node: Node) -> bool:
    return node.kind == "html-block" and any(_MORE.match(tag.text) for tag in node.children)


def _words(node: Node) -> Iterator[str]:
    if node.kind in _NEEDS_A_PAGE:
        yield "\0"
    elif node.kind in ("text", "code", "break"):
        yield node.text or " "
    elif node.kind not in ("image", "tag", "del"):
        for child in node.children:
            yield from _words(child)
