"""The tree of a document, and what each kind of node holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeVar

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
N = TypeVar("N", bound="Node")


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

    Most kinds hold no more than this. The others have a class each, below.
    """

    label: str = ""  # from Pandoc's `{#label}`, or a call's argument
    inline: Sequence["CellNode"] = ()  # the inline cells within its own text or address
    attachments: Mapping[str, Any] | None = None  # those of the notebook's cell that it stands in

    def __init__(
        self, kind: NodeKind, start: int, end: int, text: str = "", offsets: Sequence[int] = ()
    ) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.text = text
        self.offsets = offsets
        self.children: list[Node] = []

    def become(self, cls: type[N], kind: NodeKind) -> N:
        """Changes it where it stands in the tree, as when a quote turns out to be a callout."""
        self.__class__, self.kind = cls, kind
        assert isinstance(self, cls)
        return self

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.children:
                pending += node.children[::-1]

    def children_that_are(self, cls: type[N]) -> list[N]:
        return [child for child in self.children if isinstance(child, cls)]

    def part(self, start: int, end: int | None = None) -> list["Node"]:
        """A stretch of a text node, unless it is empty."""
        text, offsets = self.text[start:end], self.offsets[start:end]
        return [Node("text", offsets[0], offsets[-1] + 1, text, offsets)] if text else []

    def plain(self, text_of: Callable[["Node"], str] | None = None) -> str:
        """`text_of` gives each piece its text. Without it, an inline cell has none."""
        shown = ("text", "code", "math", "break", *(["inline-cell"] if text_of else []))
        texts = (text_of(n) if text_of else n.text for n in self.walk() if n.kind in shown)
        return " ".join("".join(texts).split())


class HeadingNode(Node):
    """A "heading", or the "title" that one has become."""

    level: int = 0
    id: str = ""
    alias: str = ""  # the anchor that Jupyter gives it


class ListNode(Node):
    first: int | None = None  # the number that an ordered list starts at


class TaskNode(Node):
    done: bool = False


class BreakNode(Node):
    hard: bool = False


class TableNode(Node):
    align: Sequence[str] = ()


class ListingLine(Node):
    """A "text" within a fence, where Markdown's marks mean nothing."""


class FenceNode(Node):
    """A "fence" or a "diagram"."""

    info: str = ""
    language: str = ""
    is_prose: bool = False


class CellNode(FenceNode):
    """A "code-cell" or an "inline-cell". Its captions are its children."""

    cell: int = -1  # its index among the document's cells
    options: Mapping[str, Any] | None = None  # where its first lines don't give them
    tags: Sequence[str] = ()
    saved: tuple[Output, ...] = ()


class CallNode(Node):
    call: Call | None = None  # None if it can't be read, or is in a document of no site


class PhraseNode(Node):
    """A title or a caption."""

    role: str = ""  # the option or argument that it was given as


class LinkNode(Node):
    """A "link" or an "image"."""

    url: str | None = None
    title: str = ""
    alt: str = ""
    link: int | None = None  # its index among the post's links, if it leads into the site
    values: Mapping[str, str] = MappingProxyType({})  # from Pandoc's `{key=value}`


class AttributeNode(LinkNode):
    """Of a tag: an address, an anchor, or words for a reader."""

    id: str = ""
    span: tuple[int, int] = (0, 0)  # of its value, in its tag's text


class TagNode(Node):
    name: str = ""  # empty for a comment, a script or a style
    closes: bool = False


class FootnoteNode(Node):
    """A "footnote" or a "footnote-reference"."""

    name: str = ""


class MathNode(Node):
    display: bool = False
    doubtful: bool = False  # its marks have another meaning in Markdown


class ClaimNode(Node):
    expression: str = ""


class DivNode(Node):
    """A "div" or its "tabs"."""

    values: Mapping[str, str] = MappingProxyType({})  # from Pandoc's `{key=value}`
    unseen: Sequence[MathNode] = ()  # the formulas of a hidden one
    hidden_until: int = 0  # where its closing line starts, if it is hidden


class CaptionedNode(DivNode):
    """Its last child is the caption."""

    of: Literal["figure", "table"] = "figure"


class CalloutNode(Node):
    """Its first child is the title."""

    callout: str = ""  # "note", "tip" and so on
    fold: str = ""


class CitationNode(Node):
    cited: Sequence[Cited] = ()
    bracketed: bool = False


class ReferenceNode(Node):
    """To a figure, a table, an equation or a section. Several in one bracket are its children."""

    to: str = ""
    style: str = ""
    before: str = ""
    after: str = ""
