"""Turns a quote that opens with `[!NOTE]` into a callout."""

import re

from pinpress.model.nodes import CalloutNode, Node, PhraseNode
from pinpress.patterns import regex

_KINDS = {
    **{kind: kind for kind in ("note", "tip", "important", "warning", "caution", "answer")},
    **dict.fromkeys(("key", "keyidea"), "key-idea"),
    "inhand": "in-hand",
    "yourturn": "your-turn",
}
_MARKER = regex(r"\[!([A-Za-z _-]+)\][ \t]*")


def read_callout(quote: Node) -> None:
    if not quote.children or quote.children[0].kind != "paragraph":
        return
    first = quote.children[0]
    kind = _kind(first.children[0]) if first.children else None
    if kind is None:
        return
    marker = first.children[0]
    cut = len(marker.text) - len(_MARKER.sub("", marker.text, count=1))
    marker.text, marker.offsets = marker.text[cut:], marker.offsets[cut:]
    line_end = next((i for i, n in enumerate(first.children) if n.kind == "break"), None)
    title = PhraseNode("phrase", first.start, first.end)
    if line_end is not None:  # alone on its line, the rest is the callout's text and not its title
        title.children, first.children = first.children[:line_end], first.children[line_end + 1 :]
    elif (
        first.plain()
        and len(quote.children) > 1
        and len(first.plain()) < 80
        and first.plain()[-1] not in ".:?!"
    ):
        # Unless it is no sentence, and more follows.
        title.children = quote.children.pop(0).children
    quote.become(CalloutNode, "callout").callout = kind
    if not first.plain() and len(first.children) == 1 and first.children[0] is marker:
        del quote.children[0]
    if kind != "answer":
        _fold_answer(quote)
    quote.children.insert(0, title)


def _kind(node: Node) -> str | None:
    match = _MARKER.match(node.text) if node.kind == "text" else None
    return _KINDS.get(re.sub("[ _-]", "", match[1].lower())) if match else None


def _fold_answer(callout: Node) -> None:
    """Everything from a line that opens with `[!ANSWER]` becomes a quote of its own."""
    for position, block in enumerate(callout.children):
        for index, node in enumerate(block.children if block.kind == "paragraph" else ()):
            if _kind(node) == "answer" and (not index or block.children[index - 1].kind == "break"):
                opening = Node("paragraph", node.start, block.end)
                opening.children, block.children = (
                    block.children[index:],
                    block.children[: max(index - 1, 0)],
                )
                answer = Node("quote", node.start, callout.end)
                answer.children = [opening, *callout.children[position + 1 :]]
                callout.children[position + bool(block.children) :] = [answer]
                return
