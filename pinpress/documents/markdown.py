"""Parses Markdown as GitHub does, into a tree that knows where each character came from."""

import re
from collections.abc import Sequence
from typing import Any

import pyromark

from pinpress import limits
from pinpress.documents.inline import INLINE
from pinpress.documents.keys import too_deep
from pinpress.documents.masks import MASK, characters, mask
from pinpress.documents.math_spans import Formula
from pinpress.documents.reading import format_of
from pinpress.documents.text import align
from pinpress.model.documents import Source
from pinpress.model.nodes import (
    BreakNode,
    CallNode,
    ClaimNode,
    FenceNode,
    FootnoteNode,
    HeadingNode,
    LinkNode,
    ListNode,
    MathNode,
    Node,
    NodeKind,
    PhraseNode,
    TableNode,
    TaskNode,
)

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
)
_KINDS: dict[str, NodeKind] = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "BlockQuote": "quote",
    "CodeBlock": "fence",
    "HtmlBlock": "html-block",
    "List": "list",
    "Item": "item",
    "FootnoteDefinition": "footnote",
    "Table": "table",
    "TableHead": "head",
    "TableRow": "row",
    "TableCell": "cell",
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "del",
    "Link": "link",
    "Image": "image",
    "Text": "text",
    "Code": "code",
    "InlineMath": "math",
    "DisplayMath": "math",
    "Html": "html",
    "InlineHtml": "html",
}
_CLASSES: dict[NodeKind, type[Node]] = {
    "heading": HeadingNode,
    "fence": FenceNode,
    "list": ListNode,
    "footnote": FootnoteNode,
    "table": TableNode,
    "link": LinkNode,
    "image": LinkNode,
    "math": MathNode,
    "call": CallNode,
}


def parse(
    source: Source, text: str, offsets: Sequence[int], *, notes: str = "", jupyter: bool = False
) -> Node:
    """The tree of `text`, whose characters stand at `offsets` in the source. It may cite
    footnotes that are defined in `notes`, as one cell may those of another."""
    if not text:
        return Node("document", 0, 0)
    builder = _Builder(source, text, offsets, True, jupyter)
    cited = set(re.findall(r"\[\^[^\]\s]+\]", text)) if notes else ()
    if (elsewhere := [n for n in cited if f"{n}:" not in text]) and all(
        f"\n{name}:" in notes for name in elsewhere
    ):
        builder.options |= pyromark.Options.ENABLE_OLD_FOOTNOTES  # these need no definition
    return builder.build()


def parse_phrase(source: Source, text: str, offsets: Sequence[int], *, markup: bool) -> PhraseNode:
    """A title or caption: one line in which claims count, and `markup` says if all else does."""
    phrase = PhraseNode("phrase", *((offsets[0], offsets[-1] + 1) if text else (0, 0)))
    if text and not markup and "](=" not in text:
        phrase.children = [Node("text", phrase.start, phrase.end, text, offsets)]
    elif text:
        # A first character that means nothing keeps `1. ` or `# ` from opening a block.
        builder = _Builder(source, "; " + text, [offsets[0], offsets[0], *offsets], False)
        if not markup:
            builder.masked = re.sub(INLINE, lambda found: MASK * len(found[0]), builder.masked)
            builder.masked = re.sub(r"[*_`$<&~\\!]|\((?<=\]\()(?!=)", MASK, builder.masked)
        phrase.children = builder.build().children[0].children
        first = phrase.children[0]
        first.text, first.offsets = first.text[2:], first.offsets[2:]
    return phrase


class _Builder:
    def __init__(
        self, source: Source, text: str, offsets: Sequence[int], html: bool, jupyter: bool = False
    ) -> None:
        self.source = source
        self.text = text
        self.offsets = offsets
        self.html = html
        self.options = _OPTIONS
        masked = mask(text, jupyter=jupyter, computed=format_of(source.path) != "md")
        self.masked, self.calls, self.claims, self.divs, self.formulas = masked

    def build(self) -> Node:
        stack = [Node("document", self.offsets[0], self.offsets[-1] + 1)]
        character = characters(self.masked)
        events: Any = pyromark.events_with_range(self.masked, options=self.options)
        for event, span in events:
            start, end = character[span["start"]], character[span["end"]]
            name, value = (event, None) if type(event) is str else event.popitem()
            if name == "End":
                if isinstance(done := stack.pop(), FenceNode) and done.info.strip() == "math":
                    _to_formula(done)
                continue
            if name == "Start":
                node = self._open(value, start, end)
            elif name == "Text" and value and self.text[start:end] == value:  # as it was typed
                offsets = self.offsets[start:end]
                node = Node("text", offsets[0], offsets[-1] + 1, value, offsets)
            else:
                node = self._leaf(name, value, start, end)
            siblings = stack[-1].children
            if node.kind == "text" and siblings and _joins(siblings[-1], node):
                continue
            siblings.append(node)
            if name == "Start":
                stack.append(node)
                if len(stack) > 2 * limits.NESTING + 2:  # a list and its item are one level
                    raise too_deep(self.source.at(node.start))
        return stack[0]

    def _node(self, kind: NodeKind, start: int, end: int) -> Node:
        offsets = self.offsets
        first = offsets[start if start < len(offsets) else -1]
        return _CLASSES.get(kind, Node)(kind, first, offsets[end - 1 if end else 0] + 1)

    def _open(self, tag: Any, start: int, end: int) -> Node:
        value: Any
        name, value = (tag, None) if type(tag) is str else tag.popitem()
        node = self._node(_KINDS[name], start, end)
        match node:
            case HeadingNode() if start in self.calls:
                node.become(CallNode, "call").text = self.text[start : self.calls[start]]
            case HeadingNode() if start in self.divs:
                node.become(Node, "div-mark").text = self.text[start : self.divs[start]]
            case HeadingNode():
                node.level = int(value["level"][1])
            case FenceNode():
                node.info = value["Fenced"] if isinstance(value, dict) else ""
            case ListNode():
                node.first = value
            case FootnoteNode():
                node.name = value.casefold()
            case TableNode():
                node.align = [side.lower() for side in value]
            case LinkNode(kind="link") if end in self.claims and value["dest_url"].startswith("="):
                expression = self.text[self.claims[end] : end - 1]
                node.become(ClaimNode, "claim").expression = re.sub(
                    r"\s*\n[ \t>]*", " ", expression
                ).strip()
            case LinkNode():
                scheme = "mailto:" if value["link_type"] == "Email" else ""
                # A reference's address is written elsewhere in the text.
                within = (start, end) if not value["id"] else (0, len(self.text))
                node.url = scheme + self._unmask(value["dest_url"], *within)[0]
                node.title = self._unmask(value["title"], *within)[0]
        return node

    def _leaf(self, name: str, value: Any, start: int, end: int) -> Node:
        node = self._node(_KINDS.get(name, "break"), start, end)
        if name == "Html" and (call := self.masked.find("# " + MASK, start, end)) in self.calls:
            node.children = [self._node("call", call, self.calls[call])]
            node.children[0].text = self.text[call : self.calls[call]]
        if node.kind == "math" and start in self.formulas:
            return formula_node(self.formulas[start], self.text, self.offsets)
        if name in _KINDS:
            node.text, indexes = self._unmask(value, start, end, locate=True)
            node.offsets = (
                self.offsets[indexes.start : indexes.stop]
                if isinstance(indexes, range)
                else [self.offsets[index] for index in indexes]
            )
            if node.kind == "html" and not self.html:
                node.kind = "text"
        elif name == "Rule":
            node.kind = "rule"
        elif name == "FootnoteReference":
            node.become(FootnoteNode, "footnote-reference").name = value.casefold()
        elif name == "TaskListMarker":
            node.become(TaskNode, "task").done = value
        else:
            node.text, node.offsets = "\n", (node.start,)
            node.become(BreakNode, "break").hard = name == "HardBreak"
        return node

    def _unmask(
        self, value: str, start: int, end: int, *, locate: bool = False
    ) -> tuple[str, Sequence[int]]:
        if MASK not in value and not locate:
            return value, ()
        indexes = align(value, self.masked, start, end)
        if MASK in value:
            value = "".join(
                self.text[i] if self.masked[i] == seen else seen
                for i, seen in zip(indexes, value, strict=True)
            )
        return value, indexes


def formula_node(formula: Formula, text: str, offsets: Sequence[int]) -> MathNode:
    latex = "".join(text[at] for at in formula.inside)
    places = [offsets[at] for at in formula.inside]
    node = MathNode("math", offsets[formula.start], offsets[formula.end - 1] + 1, latex, places)
    node.display, node.doubtful = formula.display, formula.doubtful
    return node


def _to_formula(fence: Node) -> None:
    """GitHub shows a `math` fence as a formula on a line of its own."""
    formula = MathNode("math", fence.start, fence.end)
    formula.text = "".join(line.text for line in fence.children)
    formula.offsets = [offset for line in fence.children for offset in line.offsets]
    formula.display = True
    fence.become(Node, "paragraph").children = [formula]


def _joins(last: Node, node: Node) -> bool:
    """Extend `last` by the text that follows it, where the parser cut them at a bracket."""
    first, second = last.offsets, node.offsets
    if last.kind != "text" or not (isinstance(first, range) and isinstance(second, range)):
        return False
    if first.stop != second.start or len(last.text) > 10_000:
        return False
    last.text += node.text
    last.offsets, last.end = range(first.start, second.stop), node.end
    return True
