"""Finds inline expressions, `{python} x`, where Markdown sees no code: in a title, a formula, an
address or raw HTML."""

import re
from collections.abc import Callable, Iterator, Sequence

from pinpress.documents.text import align
from pinpress.model.documents import Source
from pinpress.model.nodes import CellNode, LinkNode, Node
from pinpress.patterns import regex

OPENING = "{python} "
INLINE = r"`\{python\} (?:[^`\n]|\n(?![ \t>]*\n))+`"
_INLINE = regex(INLINE)
_ADDRESS = regex(
    rf"(?m)(?:\]\(|^ {{0,3}}\[[^\]\n]+\]: *|<https?:)(?:{INLINE}|[^\s()`>]|\([^\s()`]*\))*"
    rf'(?: +"(?:{INLINE}|[^"`\n])*")?'
)


def as_written(node: Node) -> str:
    return f"`{OPENING}{node.text}`" if node.kind == "inline-cell" else node.text


def as_digits(text: str) -> str:
    """What is a formula and what is a price is decided as it will be with the values filled in."""
    return _INLINE.sub(lambda found: "0" * len(found[0]), text)


def in_addresses(text: str) -> Iterator[int]:
    """The characters of an expression that would end the address or the title of a link."""
    for address in _ADDRESS.finditer(text):
        for found in _INLINE.finditer(text, *address.span()):
            yield from (at for at in range(*found.span()) if text[at] in ' ()<>"\\&')


def filled(text: str, cells: Sequence[CellNode], value: Callable[[CellNode], str]) -> str:
    """A text of the node that holds `cells`, with each one's value in place of its expression."""
    left = list(cells)

    def fill(found: re.Match[str]) -> str:
        at = next((n for n, cell in enumerate(left) if as_written(cell) == found[0]), None)
        return found[0] if at is None else value(left.pop(at))

    return _INLINE.sub(fill, text) if cells else text


def is_computed(text: str, cells: Sequence[CellNode]) -> bool:
    return any(as_written(cell) in text for cell in cells)


def cells_in(text: str, offsets: Sequence[int]) -> list[CellNode]:
    return [_cell(found, offsets) for found in _INLINE.finditer(text)]


def cells_in_target(source: Source, link: LinkNode) -> list[CellNode]:
    """In a link's address and title, which a reference link has elsewhere in the source."""
    cells, text = [], source.text
    for found in _INLINE.finditer(f"{link.url} {link.title}"):
        at = text.rfind(found[0], link.start, link.end)
        if at < 0 and (defined := re.search(rf"\]:.*?({re.escape(found[0])})", text)):
            at = defined.start(1)
        cells += cells_in(found[0], align(found[0], text, link.start if at < 0 else at, len(text)))
    return cells


def split_texts(parent: Node) -> None:
    """Gives each expression in the texts under a node a node of its own."""
    for holder in list(parent.walk()):
        holder.children = [part for child in holder.children for part in _split(child)]


def _split(node: Node) -> list[Node]:
    parts, done = [], 0
    for found in _INLINE.finditer(node.text) if node.kind == "text" else ():
        parts += [*node.part(done, found.start()), _cell(found, node.offsets)]
        done = found.end()
    return [*parts, *node.part(done)] if parts else [node]


def _cell(found: re.Match[str], offsets: Sequence[int]) -> CellNode:
    first, last = found.start(), found.end() - 1
    code = slice(first + 1 + len(OPENING), last)
    return CellNode(
        "inline-cell", offsets[first], offsets[last] + 1, found.string[code], offsets[code]
    )
