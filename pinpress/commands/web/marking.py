"""Writes a document's body as its page has it, with a mark on each number, passage and value."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from pinpress.checks.prose.blocks import Blocks
from pinpress.commands.web import outputs
from pinpress.commands.web.before import Before
from pinpress.commands.web.lines import Line, Lines
from pinpress.files import digest
from pinpress.model.accounts import Account, Verdict
from pinpress.model.documents import OPAQUE
from pinpress.model.nodes import CallNode, CellNode, ClaimNode, MathNode, Node, TagNode
from pinpress.model.runs import OWN_CODE, Sources
from pinpress.patterns import regex
from pinpress.site.content.post_types import Post
from pinpress.site.html import tags
from pinpress.site.html.aids import with_aids
from pinpress.site.html.markup import Markup
from pinpress.site.html.pictures import Picture
from pinpress.site.html.urls import ROOT, place, with_addresses
from pinpress.site.layout.templates import Templates
from pinpress.site.workspace import Workspace
from pinpress.store import Memo

PICTURES = "/.pinpress/review/pictures/"
_HOLD_NO_SPANS = ("svg", "math", "select", "textarea", "script", "style", "title")
_PLATE = regex(f'(?s)<a class="plate[^>]*href="{ROOT}([^"]*)".*?</a>')
_LEAST_FIGURE = 280  # pixels


class Setting(NamedTuple):
    """What it takes to render a document, besides the document."""

    workspace: Workspace
    templates: Templates
    address_of: Callable[[str], str] = str
    has_titles: bool = True  # its pages show one above each document


class Body(NamedTuple):
    html: str
    title: str
    summary: str
    pictures: dict[str, bytes]  # by name


def marked_body(
    post: Post,
    sources: Sources,
    setting: Setting,
    accounts: Sequence[Account],
    blocks: Blocks,
    lines: Lines,
    before: Before,
    memo: Memo,
) -> Body:
    """It follows from where the numbers stand and not from their accounts, which the layer adds.
    So an answer that leaves the prose alone needs no new one."""
    nothing = Verdict((), (), {})
    markup = _Marking(post, nothing, sources, (), setting.workspace, setting.templates, memo)
    markup.prepare(accounts, blocks, lines, before)
    title, summary = markup.phrase(post.document.title), markup.phrase(post.document.summary)
    if not (title or setting.has_titles):
        title = markup.own_title()
    html = markup.body()

    def placed(text: str) -> str:
        return place(with_addresses(with_aids(text), setting.address_of), "/")

    return Body(placed(html), placed(title or markup.title), placed(summary), markup.pictures)


class _Marking(Markup):
    """A number is known by its place among the accounts, and a passage by that among the blocks."""

    def prepare(
        self, accounts: Sequence[Account], blocks: Blocks, lines: Lines, before: Before
    ) -> None:
        self._numbers = sorted((a.start, a.end, n) for n, a in enumerate(accounts))
        self._number_starts = [start for start, _, _ in self._numbers]
        self._passages, self._unmarked = blocks, {b: n for n, b in enumerate(blocks.all)}
        self._lines, self._old = lines, before
        self._passage_starts = [block.span.start for block in blocks.all]
        tree = self._post.document.tree
        self._top = {id(node) for node in tree.children if node.kind not in ("footnote", "title")}
        self._in_foreign = 0
        self.title = ""
        self.pictures: dict[str, bytes] = {}

    def own_title(self) -> str:
        """A document's own top headings stay as they are. Without one, its file names it."""
        has_one, self._shift = self._shift, False
        return "" if has_one else tags.text(self._post.document.path.rpartition("/")[2])

    def phrase(self, node: Node) -> str:
        return self._all(node.children)

    def _text(self, node: Node) -> str:
        if self._in_foreign or not node.text.strip():
            return super()._text(node)
        parts, done = [self._passage_mark(node.offsets[0])], 0
        for start, end, n in self._within(node.offsets[0], node.offsets[-1] + 1):
            first, last = bisect_left(node.offsets, start), bisect_left(node.offsets, end)
            if first >= done:
                parts += map(super()._text, node.part(done, first))
                parts.append(f'<span data-number="{n}">{tags.text(node.text[first:last])}</span>')
                done = last
        return "".join([*parts, *map(super()._text, node.part(done))])

    def _one(self, node: Node) -> str:
        html = self._with_marks(node, super()._one(node))
        return html + self._unseen_in(node, html) if id(node) in self._top else html

    def _unseen_in(self, node: Node, html: str) -> str:
        """Words that no reader sees, like a picture's description, are reviewed all the same."""
        starts, parts = self._passage_starts, []
        for n in range(bisect_left(starts, node.start), bisect_left(starts, node.end)):
            if f'data-passage="{n}"' not in html and not self._in_foreign:
                block = self._passages.all[n]
                self._unmarked[block] = n
                texts = (
                    Node("text", p.offsets[0], 0, p.text.replace(OPAQUE, "…"), p.offsets)
                    for p in block.passages
                )
                parts.append(f'<p class="pp-unshown">{" ".join(map(self._text, texts))}</p>')
        return "".join(parts)

    def _with_marks(self, node: Node, html: str) -> str:
        match node:
            case TagNode() if node.name in _HOLD_NO_SPANS and not node.text.endswith("/>"):
                self._in_foreign = max(0, self._in_foreign + (-1 if node.closes else 1))
            case Node(kind="title"):
                self.title = self._all(node.children)
            case ClaimNode() if not self._within(node.start, node.end):
                return f'<span class="pp-claim" title="{tags.text(node.expression)}">{html}</span>'
            case MathNode():
                return self._passage_mark(node.start) + self._in_formula(node, html)
            case CellNode(kind="inline-cell"):
                for _, _, n in self._within(node.start, node.end)[:1]:
                    html = f'<span data-number="{n}">{html}</span>'
                return self._passage_mark(node.start) + html
            case CallNode() | CellNode():
                html = outputs.marked(html, self._lines_of(node), self._old.when)
                return _PLATE.sub(self._figure, html)
        return html

    def _within(self, start: int, end: int) -> list[tuple[int, int, int]]:
        starts = self._number_starts
        return self._numbers[bisect_left(starts, start) : bisect_right(starts, end - 1)]

    def _passage_mark(self, offset: int) -> str:
        block = self._passages.at(offset) if self._unmarked else None
        if block is None or block not in self._unmarked or self._in_foreign:
            return ""
        if offset < block.span.start - 2 or offset >= block.span.stop:  # `$$` may open it
            return ""
        return f'<span data-passage="{self._unmarked.pop(block)}" hidden></span>'

    def _in_formula(self, node: Node, html: str) -> str:
        """Each number is the next <mn> with its digits, unless the formula has more of those."""
        source, numbers = self._post.document.source.text, self._within(node.start, node.end)
        written = [re.sub(r"^[-+−]|\\?%$", "", source[start:end]) for start, end, _ in numbers]
        for text in set(written):
            own = [n for (_, _, n), other in zip(numbers, written, strict=True) if other == text]
            plain = f"<mn>{tags.text(text)}</mn>"
            for n in own if html.count(plain) == len(own) else ():
                html = html.replace(plain, f'<mn data-number="{n}">{tags.text(text)}</mn>', 1)
        return html

    def _lines_of(self, node: CallNode | CellNode) -> list[Line]:
        cells = self._lines.cells
        if isinstance(node, CellNode):
            return [line for part in cells.get((OWN_CODE, node.cell), ()) for line in part]
        call = node.call
        if call and call.name == "table":
            return self._lines.tables.get((call.script, str(call.target)), [])
        if call:
            own = (parts for (script, _), parts in cells.items() if script == call.script)
            return [line for parts in own for part in parts for line in part if not line.aside]
        return []

    def _figure(self, plate: re.Match[str]) -> str:
        address = unquote(plate[1])
        if (data := self.blocks.files.get(address)) is None:
            return plate[0]
        html = plate[0].replace(ROOT + plate[1], self._served(data, address.rpartition(".")[2]))
        if (old := self._old.figures.get(data)) is None:
            return html
        if old.picture:
            before = self._old_picture(old.picture)
            return outputs.side_by_side(before, html, self._old.when, _LEAST_FIGURE, "pp-figures")
        was, now = (tags.text(text) for text in (old.change[1:3] if old.change else ("", "")))
        return (
            f'{html}<div class="pp-note"><p>This figure plots other data. The old picture is no'
            f" longer in the cache.</p><p><b>Before</b> {was}</p><p><b>Now</b> {now}</p></div>"
        )

    def _old_picture(self, picture: Picture) -> str:
        source = self._served(picture.data, picture.ending)
        return (
            f'<a class="plate{" plot" * picture.is_a_plot}" href="{source}"><img src="{source}"'
            f' alt="The figure before" width="{picture.width}" height="{picture.height}"></a>'
        )

    def _served(self, data: bytes, ending: str) -> str:
        name = f"{digest(data)}.{ending}"
        self.pictures[name] = data
        return PICTURES + name
