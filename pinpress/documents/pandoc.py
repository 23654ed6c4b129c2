"""Reads what Pandoc and Quarto add to Markdown: `:::` divs, `{#id key=value}` and captions."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from pinpress import limits
from pinpress.documents.fields import Fields
from pinpress.documents.markdown import parse_phrase
from pinpress.documents.text import align
from pinpress.documents.unsupported import Unsupported
from pinpress.model.documents import Source
from pinpress.model.nodes import (
    CalloutNode,
    CaptionedNode,
    CellNode,
    DivNode,
    HeadingNode,
    LinkNode,
    MathNode,
    Node,
    PhraseNode,
)
from pinpress.patterns import regex

_ATTRIBUTES = regex(
    r"""\s*\{\s*((?:(?:[#.][\w:.-]+|[\w-]+=(?:"[^"]*"|'[^']*'|[^\s{}]+)|-)\s*)+)\}"""
)
_ONE = regex(r"""([#.])([\w:.-]+)|([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s{}]+))""")
_CALLOUTS = {
    **{kind: kind for kind in ("note", "tip", "important", "warning", "caution")},
    "hint": "tip",
    "attention": "important",
    "danger": "caution",
    "admonition": "note",
}


_FOLDS = {"true": "closed", "false": "open"}
LAYOUT = ("layout-ncol", "layout-nrow")
_MOST_COLUMNS = 12


class Attributes(NamedTuple):
    id: str = ""
    classes: tuple[str, ...] = ()
    values: Mapping[str, str] = {}


def _read(text: str) -> Attributes:
    found = _ONE.findall(text)
    return Attributes(
        next((name for mark, name, *_ in found if mark == "#"), ""),
        tuple(name for mark, name, *_ in found if mark == "."),
        {key: "".join(value) for _, _, key, *value in found if key},
    )


def take_trailing(node: Node, *, needs_id: bool) -> Attributes:
    """Those that end a heading or a caption."""
    last = node.children[-1] if node.children else node
    at = last.text.rfind("{") if last.kind == "text" else -1
    found = _ATTRIBUTES.fullmatch(last.text, at) if at >= 0 else None
    if not found or (needs_id and not _read(found[1]).id):
        return Attributes()
    kept = len(last.text[:at].rstrip())
    last.text, last.offsets = last.text[:kept], last.offsets[:kept]
    return _read(found[1])


def read_attributes(parent: Node) -> None:
    """Gives each image, link and displayed formula those that follow it."""
    children = parent.children
    for at, node in enumerate(children):
        if node.kind in ("image", "link") or (isinstance(node, MathNode) and node.display):
            after = next((n for n in children[at + 1 : at + 3] if n.kind != "break"), node)
            if after.kind == "text" and (found := _ATTRIBUTES.match(after.text)):
                after.text, after.offsets = after.text[found.end() :], after.offsets[found.end() :]
                attributes = _read(found[1])
                node.label = attributes.id
                if isinstance(node, LinkNode):
                    node.values = attributes.values


def read_figure(paragraph: Node, *, captions: bool) -> None:
    """An image that stands alone is a figure, if it has a label or alt texts are `captions`."""
    shown = [node for node in paragraph.children if node.kind != "text" or node.text.strip()]
    if len(shown) == 1 and isinstance(image := shown[0], LinkNode) and image.kind == "image":
        label = image.label
        if label.startswith("fig-") or (captions and image.children):
            caption = PhraseNode("phrase", image.start, image.end)
            caption.children, image.children = image.children, []
            image.label, image.alt = "", caption.plain()
            figure = paragraph.become(CaptionedNode, "captioned")
            figure.label, figure.children = label, [image, caption]


def read_table_captions(parent: Node, *, needs_id: bool) -> None:
    for at in range(len(parent.children) - 1, 0, -1):
        table, caption = parent.children[at - 1 : at + 1]
        first = caption.children[0] if caption.kind == "paragraph" and caption.children else caption
        mark = (
            table.kind == "table"
            and first.kind == "text"
            and re.match(r"(?:Table)?: +", first.text)
        )
        if mark and ((label := take_trailing(caption, needs_id=False).id) or not needs_id):
            first.text, first.offsets = first.text[mark.end() :], first.offsets[mark.end() :]
            both = CaptionedNode("captioned", table.start, caption.end)
            both.children = [table, caption.become(PhraseNode, "phrase")]
            both.label, both.of = label, "table"
            parent.children[at - 1 : at + 1] = [both]


def fold_divs(source: Source, parent: Node, fields: Fields, unsupported: Unsupported) -> None:
    """Puts what stands between two `:::` lines inside the first."""
    children, parent.children = parent.children, []
    stack = [parent]
    for node in children:
        if node.kind != "div-mark":
            stack[-1].children.append(node)
        elif node.text.strip(": \t") and len(stack) <= limits.NESTING:
            node.children = []
            stack[-1].children.append(node)
            stack.append(node)
        elif len(stack) > 1:
            _finish(source, stack.pop(), node.start, fields, unsupported)
        else:
            unsupported.note("a `:::` that closes nothing", node.start, "is left out")
    while len(stack) > 1:
        unsupported.note("a `:::` that is never closed", stack[-1].start, "runs to the end")
        _finish(source, stack.pop(), max(node.end for node in children) + 1, fields, unsupported)


def _finish(source: Source, node: Node, end: int, fields: Fields, unsupported: Unsupported) -> None:
    div = node.become(DivNode, "div")
    label, classes, values = _of_a_div(div.text.strip(": \t"))
    kinds = (_CALLOUTS.get(name.removeprefix("callout").lstrip("-") or "note") for name in classes)
    div.label, div.values = label, values
    is_hidden = _is_hidden(div, classes, values, fields, unsupported)
    if not is_hidden and (kind := next(filter(None, kinds), None)):
        _as_callout(source, div, kind, values)
    elif is_hidden:
        _hide(div, end)
    elif "panel-tabset" in classes and any(node.kind == "heading" for node in div.children):
        _fold_tabs(div)
    elif (
        label.startswith(("fig-", "tbl-")) and div.children and div.children[-1].kind == "paragraph"
    ):
        div.children[-1].become(PhraseNode, "phrase")
        div.become(CaptionedNode, "captioned").of = "figure" if label[0] == "f" else "table"
    elif others := [n for n in classes or values if not n.startswith(("content-", *LAYOUT))]:
        unsupported.note(f"the div `{others[0]}`", div.start, "its content is shown plainly")


def _of_a_div(written: str) -> Attributes:
    bare = re.match(r"\{?([\w-]+)(?:\} *(.*))?$", written)  # Pandoc's short form, and MyST's
    return Attributes("", (bare[1],), {"title": bare[2] or ""}) if bare else _read(written)


def _as_callout(source: Source, div: Node, kind: str, values: Mapping[str, str]) -> None:
    text = values.get("title", "")
    title = parse_phrase(source, text, align(text, source.text, div.start, div.end), markup=True)
    if not text and div.children and div.children[0].kind == "heading":
        title.children = div.children.pop(0).children
    callout = div.become(CalloutNode, "callout")
    callout.children = [title, *div.children]
    callout.callout, callout.fold = kind, _FOLDS.get(values.get("collapse", "").lower(), "")


def _hide(div: DivNode, end: int) -> None:
    """Its cells still run, and its macros are still defined."""
    div.hidden_until = end
    div.unseen = [node for node in div.walk() if isinstance(node, MathNode)]
    div.children = [
        _quiet(n) for n in div.walk() if isinstance(n, CellNode) and n.kind == "code-cell"
    ]


def _is_hidden(
    div: Node,
    classes: Collection[str],
    conditions: Mapping[str, str],
    fields: Fields,
    unsupported: Unsupported,
) -> bool:
    """As Quarto decides it for HTML, with no profile, and with only the post's own metadata."""
    if "hidden" in classes or not {"content-visible", "content-hidden"} & set(classes):
        return "hidden" in classes
    met = True
    for key, wanted in conditions.items():
        when, _, subject = key.partition("-")
        if when not in ("when", "unless"):
            continue
        holds = "html" in wanted if subject == "format" else None
        holds = _setting(fields.extra, wanted) if subject == "meta" else holds
        if holds is None:
            unsupported.note(f"`{key}={wanted}`", div.start, "is taken to be unset")
        met &= bool(holds) == (when == "when")
    return met == ("content-hidden" in classes)


def _setting(values: object, path: str) -> bool | None:
    for key in path.split("."):
        values = values.get(key) if isinstance(values, dict) else None
    return None if values is None else values is not False


def columns_for(options: Mapping[str, object], parts: int) -> int:
    """How many parts `layout-ncol` or `layout-nrow` sets side by side."""
    across, down = (
        int(text) if re.fullmatch(r"[0-9]{1,3}", text := str(options.get(key))) else 0
        for key in LAYOUT
    )
    return min(across or (-(-parts // down) if down else 1), _MOST_COLUMNS)


def _fold_tabs(div: Node) -> None:
    """Each heading of the first one's level opens a tab."""
    children, div.children = div.children, []
    level = next(node.level for node in children if isinstance(node, HeadingNode))
    div.kind, inside = "tabs", div
    for node in children:
        if isinstance(node, HeadingNode) and node.level == level:
            inside = Node("tab", node.start, div.end)
            div.children.append(inside)
        inside.children.append(node)


def _quiet(cell: CellNode) -> Node:
    cell.tags = [*cell.tags, "remove-cell"]
    return cell
