"""Reads citations, like `[see @key, p. 3]`, and cross-references, like `@fig-x`."""

import re

from pinpress.model.documents import Source
from pinpress.model.nodes import CitationNode, Cited, ListingLine, Node, ReferenceNode
from pinpress.patterns import regex

_KEY = r"(?:\w(?:\w|[:.#$%&+?/-](?=\w))*|\{[^\s{}]+\})"
_MARK = regex(
    rf"\[(?P<group>[^\[\]]*?(?<![\w.])@{_KEY}[^\[\]]*)\]"
    rf"|(?<![\w./@\\])@(?P<key>{_KEY})(?: \[(?P<place>[^\[\]@^]+)\])?"
    r"|\\(?P<command>eqref|ref)\{(?P<label>[^{}]+)\}"
)
_ITEM = regex(rf"(.*?)(-?)(?<![\w.])@({_KEY})(.*)", re.S)
_ASIDE = regex(r"(?i)(?:see|also|cf\.|e\.g\.|and|in|,|\s)+")
_LABEL = regex(r"(?i:fig|tbl|eq|sec)-")


def read_references(source: Source, parent: Node, *, citing: bool) -> None:
    """Without `citing`, an `@name` that is no label is text."""
    children = []
    for node in parent.children:
        done = 0
        for found in (
            _MARK.finditer(node.text)
            if node.kind == "text" and not isinstance(node, ListingLine)
            else ()
        ):
            start, end = node.offsets[found.start()], node.offsets[found.end() - 1] + 1
            mark = ReferenceNode("reference", start, end, found[0])
            escaped = source.text[start - 1 : start] == "\\" and not found["command"]
            if not escaped and _understood(mark, found, node, citing):
                children += [*node.part(done, found.start()), mark]
                done = found.end()
        children += node.part(done) if done else [node]
    parent.children = children


def _understood(mark: ReferenceNode, found: re.Match[str], node: Node, citing: bool) -> bool:
    if found["command"]:
        mark.to, mark.style = found["label"], found["command"]
        return True
    items = [_ITEM.fullmatch(p.strip()) for p in (found["group"] or f"@{found['key']}").split(";")]
    cited = [
        Cited(
            item[3].strip("{}"),
            node.offsets[node.text.index("@" + item[3], found.start())],
            item[1],
            item[4],
            bool(item[2]),
        )
        for item in items
        if item
    ]
    if len(cited) < len(items):
        return False
    if all(_LABEL.match(item.key) for item in cited):
        mark.children = [_reference(mark, item) for item in cited]
        mark.after = f" [{found['place']}]" if found["place"] else ""
        return True
    citation = mark.become(CitationNode, "citation")
    cited[0] = cited[0]._replace(after=f", {found['place']}") if found["place"] else cited[0]
    citation.bracketed, citation.cited = bool(found["group"]), cited
    return citing


def _reference(mark: Node, item: Cited) -> Node:
    """Words before the label take the place of its kind, as in `[Map @fig-a]`."""
    node = ReferenceNode("reference", mark.start, mark.end, f"@{item.key}")
    named = not (item.year_only or (item.before and not _ASIDE.fullmatch(item.before)))
    node.to, node.style = item.key[0].lower() + item.key[1:], "named" if named else "ref"
    node.before, node.after = item.before, item.after
    return node
