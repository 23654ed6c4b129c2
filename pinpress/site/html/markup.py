"""Writes a post's tree as HTML, with a receipt on each checked number."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import partial
from html import escape
from itertools import count
from typing import TYPE_CHECKING, Any

from pinpress.garbage import remembered
from pinpress.model.accounts import CHECKED, Verdict
from pinpress.model.nodes import (
    AttributeNode,
    BreakNode,
    CallNode,
    CalloutNode,
    CaptionedNode,
    CellNode,
    DivNode,
    FootnoteNode,
    HeadingNode,
    LinkNode,
    Node,
    PhraseNode,
    ReferenceNode,
    TableNode,
    TagNode,
)
from pinpress.model.problems import Problem, SiteError, errors
from pinpress.model.runs import Sources
from pinpress.site.content.post_types import Post
from pinpress.site.html import tags
from pinpress.site.html.addresses import Addresses
from pinpress.site.html.aids import margin_first, on_the_page
from pinpress.site.html.bibliography import Bibliography
from pinpress.site.html.blocks import Blocks
from pinpress.site.html.cells import Caption, Cells
from pinpress.site.html.escaped import Html
from pinpress.site.html.footnotes import Footnotes
from pinpress.site.html.quotes import curled
from pinpress.site.html.receipts import Receipts
from pinpress.site.html.references import References
from pinpress.site.html.results import Results
from pinpress.site.html.tables import grid
from pinpress.site.html.urls import HERE, fragment, printable
from pinpress.site.layout.rendered import Cover, Heading
from pinpress.site.layout.templates import Templates
from pinpress.site.layout.thumbnails import first_picture
from pinpress.site.workspace import Workspace
from pinpress.store import Memo

if TYPE_CHECKING:
    from pinpress.site.html.formulas import Formulas

_TAGS = {
    "paragraph": "p",
    "quote": "blockquote",
    "item": "li",
    "em": "em",
    "strong": "strong",
    "del": "del",
}
_NO_RECEIPTS = ("a", "pre", "code", "summary", "button", "label", "svg", "math", "select")


class Markup:
    def __init__(
        self,
        post: Post,
        verdict: Verdict,
        sources: Sources,
        withheld: Collection[str],
        workspace: Workspace,
        templates: Templates,
        memo: Memo,
    ) -> None:
        self._post = post
        self._say = templates.say
        runs, promised = sources.runs, () if sources.whole else _labels_of_results(post)
        self._references = References(post.document.source, self._say, promised)
        self.blocks = Blocks(post, runs, withheld, templates, self._references, memo)
        self._values = self.blocks.values
        self.addresses = Addresses(post, self.blocks, workspace.settings)
        self.receipts = Receipts(post.document, runs, self.blocks, self._say)
        self._formulas = remembered(self._new_formulas)
        self._results = Results(
            post.document,
            self.blocks,
            self._formulas,
            self.addresses.in_output,
            memo,
            self._references,
        )
        self._cells = Cells(post, self.blocks, self._results, memo)
        self._bibliography = Bibliography(workspace.root, post, self._say, self._formulas)
        self._statements = verdict.statements
        wrong = {
            (problem.cell, problem.line, problem.column) for problem in errors(verdict.problems)
        }
        self._receipts = sorted(
            (
                a
                for a in verdict.accounts
                if a.account in CHECKED and (a.cell, a.line, a.column) not in wrong
            ),
            key=lambda a: a.start,
        )
        self._starts = [account.start for account in self._receipts]
        self._verbatim = False  # within raw HTML for code
        self._plain = 0  # above zero inside a link or heading, where a receipt could not take focus
        self._footnotes, self._tabsets = Footnotes(), count(1)
        self._curls = workspace.settings.quotes == "curly"
        # The page's title is its one h1.
        self._shift = any(
            n.kind == "heading" and n.level == 1
            for n in post.document.tree.children_that_are(HeadingNode)
        )
        self.title_id = ""
        self.headings: list[Heading] = []
        self._problems: list[Problem] = []
        self._with_problems: list[Any] = [self.blocks, self.addresses, self._results]
        self._with_problems += [self._references, self._bibliography]

    @property
    def problems(self) -> list[Problem]:
        return [*self._problems, *(p for part in self._with_problems for p in part.problems)]

    def body(self) -> str:
        self._cells.note_missing_values()
        html = "".join(margin_first(self._all([n])) for n in self._post.document.tree.children)
        html, notes = self._footnotes.finished(html, self._all)
        html += self.blocks.render("footnotes", notes=notes) if notes else ""
        html, works = self._bibliography.finished(html)
        html += self.blocks.render("references", works=works) if works else ""
        if works or self.receipts.cards:
            html += on_the_page(
                self.blocks.render("cards", receipts=self.receipts.cards, works=works)
            )
        return self._references.resolved(html)

    def _all(self, nodes: Iterable[Node]) -> str:
        parts = []
        for node in nodes:
            try:
                parts.append(self._text(node) if node.kind == "text" else self._one(node))
            except SiteError as error:
                self._problems += error.problems
        return "".join(parts)

    def _without_receipts(self, nodes: Iterable[Node]) -> str:
        self._plain += 1
        html = self._all(nodes)
        self._plain -= 1
        return html

    def _one(self, node: Node) -> str:
        if tag := _TAGS.get(node.kind):
            end = "" if tag in ("em", "strong", "del") else "\n"
            return f"<{tag}>{self._all(node.children)}</{tag}>{end}"
        write = _WRITERS.get(node.kind)
        return write(self, node) if write else self._all(node.children)

    def _claim(self, node: Node) -> str:
        if node.start not in self._statements or self._plain:
            return self._all(node.children)
        html = self._without_receipts(node.children)
        return self.receipts.statement(html, self._statements[node.start], node.start)

    def _link(self, node: LinkNode) -> str:
        link = self._post.links[node.link] if node.link is not None else None
        term = link and link.address == "glossary/index.html" and link.anchor
        kind = "term" if term else "address" if node.plain() == node.url else ""
        opening, text = (
            f'<a class="{kind}"' if kind else "<a",
            self._without_receipts(node.children),
        )
        title = tags.title(node, self._values)
        return f'{opening} href="{self.addresses.of(node)}"{title}>{text}</a>'

    def _inline(self, node: CellNode) -> str:
        html, at = self._cells.inline(node), bisect_left(self._starts, node.start)
        if self._plain or at == len(self._starts) or self._starts[at] >= node.end:
            return html
        return self.receipts.number(html, self._receipts[at])

    def _image(self, node: LinkNode) -> str:
        if node.link is not None and not self.blocks.cover:
            address = first_picture([self._post.links[node.link].address])
            self.blocks.cover = Cover(address) if address else None
        return tags.image(node, self.addresses.of(node), self._values)

    def _title(self, node: HeadingNode) -> str:
        self.title_id = node.id
        return tags.alias(node)

    def _captioned(self, node: CaptionedNode) -> str:
        *content, caption = node.children
        for image in (n for n in content if isinstance(n, LinkNode) and n.alt):
            image.alt = self._values.plain(caption)
        body, html = partial(self._laid_out, node, content), self._all(caption.children)
        return self.blocks.captioned(node.of, body, html, node.label)

    def _div(self, node: DivNode) -> str:
        for formula in node.unseen:
            self._formulas().html(formula)
        return tags.labelled(node, self._laid_out(node, node.children))

    def _reference(self, node: ReferenceNode) -> str:
        before, after = tags.text(node.before), tags.text(node.after)
        if node.children:  # several in one pair of brackets
            return ", ".join(map(self._reference, node.children_that_are(ReferenceNode))) + after
        return before + self._references.link(node.to, node.style, node) + after

    def _callout(self, node: CalloutNode) -> str:
        title, *content = node.children
        return self.blocks.render(
            "callout",
            kind=node.callout,
            fold=node.fold,
            title=Html(self._without_receipts(title.children).strip()),
            body=Html(self._all(content)),
        )

    def _footnote(self, node: FootnoteNode) -> str:
        self._footnotes.define(node)
        return ""

    def _new_formulas(self) -> "Formulas":
        from pinpress.site.html.formulas import Formulas  # many posts have none

        self._with_problems.append(
            formulas := Formulas(self._post.document.source, self._references, self._values)
        )
        return formulas

    def _laid_out(self, div: DivNode, content: Iterable[Node]) -> str:
        parts = [self._all([node]) for node in content]
        return self.blocks.side_by_side(parts, div.values)

    def _tabs(self, node: DivNode) -> str:
        before, name = self._all(n for n in node.children if n.kind != "tab"), next(self._tabsets)
        tabs = [
            {
                "id": heading.id,
                "title": Html(self._without_receipts(heading.children)),
                "link": Html(tags.to_tab(heading, self._values.plain(heading))),
                "body": Html(tags.alias(heading) + self._all(content)),
            }
            for heading, *content in (tab.children for tab in node.children if tab.kind == "tab")
            if isinstance(heading, HeadingNode)
        ]
        return tags.labelled(
            node, before + self.blocks.render("tabs", name=f"_tabs{name}", tabs=tabs)
        )

    def _captions(self, node: Node) -> dict[str, list[Caption]]:
        found = defaultdict(list)
        for phrase in node.children_that_are(PhraseNode):
            text = self._values.plain(phrase)
            found[phrase.role].append(Caption(self._all(phrase.children), text))
        return found

    def _text(self, node: Node) -> str:
        text = (
            curled(node.text, self._before(node))
            if self._curls and not self._verbatim
            else node.text
        )
        if "±" in text and not self._verbatim:  # a value and its error stay on one line
            text = text.replace(" ±", "\u00a0±").replace("± ", "±\u00a0")
        if self._plain or not text:
            return tags.text(text)
        parts, done = [], 0
        first = bisect_left(self._starts, node.offsets[0])
        last = bisect_right(self._starts, node.offsets[-1])
        for account in self._receipts[first:last]:
            start, end = (
                bisect_left(node.offsets, account.start),
                bisect_left(node.offsets, account.end),
            )
            if start >= done:
                parts += [
                    tags.linked(text[done:start]),
                    self.receipts.number(tags.text(text[start:end]), account),
                ]
                done = end
        return "".join(parts) + tags.linked(text[done:])

    def _break(self, node: BreakNode) -> str:
        source = self._post.document.source.text
        beside = source[node.start - 1 : node.start] + source[node.end : node.end + 9].lstrip()[:1]
        return "<br>\n" if node.hard else "\u00a0" if "±" in beside else "\n"

    def _before(self, node: Node) -> str:
        """The character that a reader sees before a text, near enough to turn a quote by."""
        source = self._post.document.source.text
        return source[max(node.start - 6, 0) : node.start].rstrip("*_~")[-1:].replace("|", " ")

    def _heading(self, node: HeadingNode) -> str:
        level, anchor = min(node.level + self._shift, 6), node.id
        plain = printable(self._values.plain(node))
        plain = curled(plain) if self._curls else plain
        self.headings.append(Heading(level, anchor, plain))
        self._references.define(anchor, "section", plain)
        href, text = HERE + fragment(anchor), self._without_receipts(node.children)
        link = (
            f'<a class="anchor" href="{href}" aria-label="{escape(self._say("section_link"))}"></a>'
        )
        return f'<h{level} id="{escape(anchor)}">{tags.alias(node)}{text}{link}</h{level}>\n'

    def _call(self, node: CallNode) -> str:
        if node.call is None:
            return ""
        phrases = {phrase.role: phrase for phrase in node.children_that_are(PhraseNode)}
        alt, caption = (phrases.get(role, Node("phrase", 0, 0)) for role in ("alt", "caption"))
        return self.blocks.call(
            node.call, alt.plain(), self._all(caption.children), caption.plain()
        )

    def _table(self, node: TableNode) -> str:
        head, *body = (
            [(Html(self._all(cell.children)), self._values.plain(cell)) for cell in row.children]
            for row in node.children
        )
        wanted = [side.replace("none", "") for side in node.align]
        cells, rows = grid([html for html, _ in head], body, wanted)
        return self.blocks.render("grid", head=cells, rows=rows)

    def _tag(self, node: TagNode) -> str:
        """Raw HTML is the author's own, and goes out as written but for its links and claims."""
        if node.name in _NO_RECEIPTS:
            self._plain = max(
                0, self._plain + (-1 if node.closes else not node.text.endswith("/>"))
            )
        if node.name in ("pre", "code", "kbd", "samp", "script", "style", "textarea"):
            self._verbatim = not node.closes
        html = printable(node.text)
        for attribute in node.children_that_are(AttributeNode)[::-1]:
            start, end = attribute.span
            moved = attribute.link is not None or (attribute.url or "").startswith("attachment:")
            if moved or attribute.inline:
                html = html[:start] + self.addresses.of(attribute) + html[end:]
            elif any(child.kind != "text" for child in attribute.children):
                html = html[:start] + tags.text(self._values.plain(attribute)) + html[end:]
        return html


def _labels_of_results(post: Post) -> tuple[str, ...]:
    document = post.document
    labels = (*(c.options.get("label") for c in document.cells), *(c.label for c in document.calls))
    return tuple(str(label) for label in labels if label)


# Each gets a node of the class that its kind has.
_WRITERS: dict[str, Callable[[Markup, Any], str]] = {
    "break": Markup._break,
    "rule": lambda _, node: "<hr>\n",
    "code": lambda _, node: f"<code>{tags.text(node.text)}</code>",
    "task": lambda _, node: tags.task(node),
    "list": lambda markup, node: tags.listed(node, markup._all(node.children)),
    "math": lambda markup, node: markup._formulas().html(node),
    "fence": lambda markup, node: markup.blocks.fence(node),
    "diagram": lambda markup, node: markup.blocks.diagram(node),
    "code-cell": lambda markup, node: markup._cells.block(node, markup._captions(node)),
    "citation": lambda markup, node: markup._bibliography.cite(node),
    "footnote-reference": lambda markup, node: markup._footnotes.mark(node.name),
    "footnote": Markup._footnote,
    "claim": Markup._claim,
    "inline-cell": Markup._inline,
    "link": Markup._link,
    "image": Markup._image,
    "heading": Markup._heading,
    "title": Markup._title,
    "tabs": Markup._tabs,
    "captioned": Markup._captioned,
    "div": Markup._div,
    "reference": Markup._reference,
    "call": Markup._call,
    "table": Markup._table,
    "callout": Markup._callout,
    "tag": Markup._tag,
}
