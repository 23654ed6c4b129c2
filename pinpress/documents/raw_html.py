"""Splits raw HTML into tags and text, so that its prose is checked and its links are too."""

import re
from collections.abc import Iterator, Sequence
from html import unescape

from pinpress.documents.inline import as_digits
from pinpress.documents.markdown import formula_node, parse_phrase
from pinpress.documents.math_spans import find_formulas
from pinpress.model.documents import Source
from pinpress.model.nodes import AttributeNode, Node, TagNode
from pinpress.patterns import regex

_MARKUP = regex(
    r"""<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1\s*>|\Z)|<[!?][^<>]*>"""
    r"""|<(?P<close>/?)(?P<name>[A-Za-z][\w:-]*+)(?>(?:[^<>"']++|"[^"]*+"|'[^']*+')*)>""",
    re.S | re.I,
)
_ATTRIBUTE = regex(r"""\s([\w:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def read_block(source: Source, block: Node, *, with_math: bool) -> None:
    """Jupyter and Quarto find formulas in HTML too, and GitHub does not."""
    lines, block.children = block.children, []
    text, offsets = "", list[int]()
    for line in lines:
        if line.children:  # a call
            block.children += [*_split(source, text, offsets), *line.children]
            text, offsets = "", []
        else:
            text += line.text
            offsets += line.offsets
    block.children += _split(source, text, offsets)
    if with_math and not holds_code(block):
        block.children = [part for node in block.children for part in _with_formulas(node)]


def holds_code(block: Node) -> bool:
    return any(isinstance(n, TagNode) and n.name in ("pre", "code") for n in block.children)


def _with_formulas(node: Node) -> Iterator[Node]:
    done, text = 0, as_digits(node.text) if node.kind == "text" else ""
    for found in find_formulas(text, [], jupyter=True):
        if not isinstance(found, int):
            yield from node.part(done, found.start)
            yield formula_node(found, node.text, node.offsets)
            done = found.end
    yield from node.part(done) if done else [node]


def read_inline(source: Source, node: Node) -> None:
    node.kind, node.children = "html-span", _split(source, node.text, node.offsets)


def _split(source: Source, text: str, offsets: Sequence[int]) -> list[Node]:
    nodes, done = [], 0
    for match in _MARKUP.finditer(text):
        nodes += _text(source, text[done : match.start()], offsets[done : match.start()])
        nodes.append(_tag(source, match, offsets[match.start() : match.end()]))
        done = match.end()
    return nodes + _text(source, text[done:], offsets[done:])


def _text(source: Source, text: str, offsets: Sequence[int]) -> list[Node]:
    shown, places = "", list[int]()
    for piece in re.finditer(r"&#?\w+;|[^&]+|&", text):
        plain = unescape(piece[0])
        shown += plain
        places += offsets[piece.start() : piece.start() + len(plain)]
    if "](=" not in shown:
        return [Node("text", places[0], places[-1] + 1, shown, places)] if shown else []
    spaces = [Node("text", at, at, " ", (at,)) for at in places[-1:] if shown[-1].isspace()]
    return parse_phrase(source, shown.replace("\n", " "), places, markup=False).children + spaces


def _tag(source: Source, match: re.Match[str], offsets: Sequence[int]) -> Node:
    tag = TagNode("tag", offsets[0], offsets[-1] + 1, match[0], offsets)
    tag.name, tag.closes = (match["name"] or "").lower(), bool(match["close"])
    for attribute in _ATTRIBUTE.finditer(tag.text) if match["name"] else ():
        name = attribute[1].lower()
        start, end = attribute.span(attribute.lastindex or 0)
        if start == end:
            continue
        value = AttributeNode(
            "attribute", offsets[start], offsets[end - 1] + 1, unescape(tag.text[start:end])
        )
        value.span = (start, end)
        if name == "srcset":
            for one in re.compile(r"([^\s,]\S*?)(?:,?\Z|,\s|\s[^,]*,?)").finditer(
                tag.text, start, end
            ):
                part = AttributeNode(
                    "attribute", offsets[one.start(1)], offsets[one.end(1) - 1] + 1
                )
                part.span, part.url = one.span(1), unescape(one[1])
                tag.children.append(part)
            continue
        if name in ("href", "src", "poster"):
            value.url = value.text
        elif name == "id" or (name, tag.name) == ("name", "a"):
            value.id = value.text
        elif name in ("alt", "title"):
            value.children = _text(source, tag.text[start:end], offsets[start:end])
        else:
            continue
        tag.children.append(value)
    return tag
