"""The tree of a document, and what each kind of node holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from pinpress.model.outputs import Output
from pinpress.model.problems import Location

_Inline = Literal["text", "break", "em", "strong", "del", "code", "math", "link", "image", "claim"]
_Block = Literal["paragraph", "heading", "quote", "fence", "list", "item", "task", "rule"]
_Whole = Literal["document", "title", "phrase"]
_Table = Literal["table", "head", "row", "cell"]
_Html = Literal["html", "html-block", "html-span", "tag", "attribute"]
_Code = Literal["call", "code-cell", "inline-cell", "raw-cell"]
_Pointer = Literal["footnote", "footnote-reference", "citation", "reference"]
_Box = Literal["div-mark", "div", "callout", "captioned", "tabs", "tab", "diagram"]
NodeKind = Literal[_Inline, _Block, _Whole, _Table, _Html, _Code, _Pointer, _Box]


class Call(NamedTuple):
    name: str
    script: str  # its label
    target: str | int | None
    where: Location
    digits: int | None = None
    label: str = ""


class Cited(NamedTuple):
    key: str
    at: int
    before: str = ""
    after: str = ""
    year_only: bool = False


class Node:
    """An element of the Markdown tree. `offsets[i]` is where `text[i]` stands in the source.

    A node can change its kind as a document is read, so all kinds share this class.
    """

    # A heading, or an attribute that names an anchor.
    level: int = 0
    id: str = ""
    alias: str = ""  # the anchor that Jupyter gives it
    # A list, a task, a break or a table.
    first: int | None = None  # the number that an ordered list starts at
    done: bool = False
    hard: bool = False
    align: Sequence[str] = ()
    # A fence, and its lines.
    info: str = ""
    language: str = ""
    is_prose: bool = False
    in_listing: bool = False
    # A link, an image or an attribute.
    url: str | None = None
    title: str = ""
    alt: str = ""
    link: int | None = None  # its index among the post's links, if it leads into the site
    span: tuple[int, int] = (0, 0)  # of an attribute's value, in its tag's text
    # A tag or a footnote.
    name: str = ""
    closes: bool = False
    # A formula or a claim.
    display: bool = False
    doubtful: bool = False  # its marks have another meaning in Markdown
    expression: str = ""
    # A call or a cell of code, and their captions.
    call: Call | None = None
    cell: int = -1  # its index among the document's cells
    options: Mapping[str, Any] | None = None  # where its first lines don't give them
    tags: Sequence[str] = ()
    saved: tuple[Output, ...] = ()
    attachments: Mapping[str, Any] | None = None  # those of a notebook's Markdown cell
    inline: Sequence["Node"] = ()  # the inline cells within its own text or address
    role: str = ""  # the option or argument that a caption was given as
    # Whatever takes Pandoc's `{#label key=value}`.
    label: str = ""
    values: Mapping[str, str] = MappingProxyType({})
    of: Literal["figure", "table"] = "figure"
    callout: str = ""
    fold: str = ""
    unseen: Sequence["Node"] = ()  # the formulas of a hidden div
    # A citation or a cross-reference.
    cited: Sequence[Cited] = ()
    bracketed: bool = False
    to: str = ""
    style: str = ""
    before: str = ""
    after: str = ""

    def __init__(
        self, kind: NodeKind, start: int, end: int, text: str = "", offsets: Sequence[int] = ()
    ) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.text = text
        self.offsets = offsets
        self.children: list[Node] = []

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.children:
                pending += node.children[::-1]

    def part(self, start: int, end: int | None = None) -> list["Node"]:
        """A stretch of a text node, unless it is empty."""
        text, offsets = self.text[start:end], self.offsets[start:end]
        return [Node("text", offsets[0], offsets[-1] + 1, text, offsets)] if text else []

    def plain(self, text_of: Callable[["Node"], str] | None = None) -> str:
        """`text_of` gives each piece its text. Without it, an inline cell has none."""
        shown = ("text", "code", "math", "break", *(["inline-cell"] if text_of else []))
        texts = (text_of(n) if text_of else n.text for n in self.walk() if n.kind in shown)
        return " ".join("".join(texts).split())
