"""Names a post's anchors, and lists its links."""

import re
from collections.abc import Collection
from unicodedata import category

from pinpress.documents.inline import is_computed
from pinpress.model.documents import Document, Source
from pinpress.model.nodes import AttributeNode, HeadingNode, LinkNode
from pinpress.site.content.addresses import resolve
from pinpress.site.content.post_types import Link, PostInfo

_THEME_ANCHORS = ("_main", "_receipts")


class Anchors:
    def __init__(self, source: Source, post: PostInfo, formats: Collection[str]) -> None:
        self._source = source
        self._post = post
        self._formats = formats
        self._repeats: dict[str, int] = {}
        self.links: list[Link] = []
        self.names: set[str] = set(_THEME_ANCHORS)

    def visit(self, document: Document) -> None:
        roots = (document.title, document.summary, document.tree)
        typed: dict[str, HeadingNode] = {}
        for node in (node for root in roots for node in root.walk() if node.kind != "text"):
            if isinstance(node, HeadingNode):
                node.id = self._anchor(node.id or _slug(node.plain()))
                # Jupyter's anchor for a heading is its text, with dashes for spaces.
                if document.notebook and (own := node.plain().replace(" ", "-")) not in self.names:
                    typed.setdefault(own, node)
            elif isinstance(node, AttributeNode) and node.id:
                self.names.add(node.id)
            elif (
                isinstance(node, LinkNode)
                and node.url is not None
                and not is_computed(node.url, node.inline)
            ):
                where = self._source.at(node.start, node.end)
                if links := resolve(node.url, self._post, where, self._formats):
                    node.link = len(self.links)
                    self.links += links
            if node.kind == "math":
                self.names.update(re.findall(r"\\label\{([^{}]+)\}", node.text))
            if node.label:
                self.names.add(node.label)
        self.names.update(
            str(cell.options["label"]) for cell in document.cells if "label" in cell.options
        )
        for own in sorted(typed.keys() - self.names - {""}):
            typed[own].alias = own
            self.names.add(own)

    def _anchor(self, slug: str) -> str:
        """GitHub's rule for repeated headings: `setup`, `setup-1`, `setup-2`."""
        anchor = slug
        while anchor in self.names:
            self._repeats[slug] = self._repeats.get(slug, 0) + 1
            anchor = f"{slug}-{self._repeats[slug]}"
        self.names.add(anchor)
        return anchor


def _slug(text: str) -> str:
    slug = text.lower().replace(" ", "-")
    dropped = {ord(c): None for c in set(slug) if c not in "-_" and category(c)[0] not in "LNM"}
    return slug.translate(dropped) or "section"
