"""Reads one Markdown file into a Post."""

import ast
import re
from contextlib import suppress
from unicodedata import category

from pinpress import limits
from pinpress.model.posts import Call, Card, Link, Needs, Node, Post, Rules, Source
from pinpress.model.problems import Location, Problem, SiteError
from pinpress.model.site import Settings
from pinpress.read import rawhtml
from pinpress.read.addresses import post_address, post_name, resolve
from pinpress.read.callouts import read_callout
from pinpress.read.calls import read_call, script_path
from pinpress.read.embedded import embedded_script, read_fence
from pinpress.read.fields import Fields
from pinpress.read.frontmatter import read_block
from pinpress.read.markdown import parse, parse_phrase
from pinpress.read.prose import passages

_WORDS_A_MINUTE = 220
_THEME_ANCHORS = ("_main", "_receipts")


def read_post(source: Source, settings: Settings) -> Post:
    block = read_block(source)
    fields = Fields(source, block)
    body = source.text[block.body :]
    tree = parse(source, body, range(block.body, len(source.text)))
    title = parse_phrase(source, *fields.located("title"), markup=False)
    summary = parse_phrase(source, *fields.located("summary"), markup=False)
    survey = _Survey(source)
    survey.visit(title, summary, tree)
    prose = passages([title, summary, tree])
    name = post_name(source.path)
    is_page = source.path.startswith("pages/")
    card = Card(
        source=source.path,
        name=name,
        address=post_address(source.path),
        is_page=is_page,
        title=_take_title(tree, title.plain()) or name.rpartition("/")[2],
        date=None if is_page else fields.date(name.rpartition("/")[2]),
        author=fields.text("author"),
        summary=summary.plain(),
        tags=() if is_page else fields.items("tags"),
        series="" if is_page else fields.text("series"),
        part=fields.part(),
        draft=fields.draft() or "/_drafts/" in source.path,
        minutes=max(1, round(len(body.split()) / _WORDS_A_MINUTE)),
        extra=fields.extra,
    )
    mode = fields.choice("numbers", ("strict", "lenient"), "strict or lenient") or settings.numbers
    given = fields.given()
    rules = Rules(
        given, mode == "lenient", fields.volatile(), fields.at("given") if given else Location("")
    )
    files = [
        (f"code/{c.script}", c.where)
        for c in survey.calls
        if not (c.script == "post" and survey.fences)
    ]
    for script in fields.items("scripts"):
        try:
            files.append((script_path(script, fields.at("scripts")), fields.at("scripts")))
        except SiteError as error:
            survey.problems += error.problems
    names = {
        name for passage in prose for claim in passage.claims for name in _names(claim.expression)
    }
    embedded = embedded_script(source, name, survey.fences) if survey.fences else None
    return Post(
        source,
        card,
        rules,
        tree,
        prose,
        tuple(survey.calls),
        Needs(tuple(files), tuple(sorted(names)), embedded),
        tuple(survey.links),
        frozenset(survey.anchors),
        (*fields.problems, *survey.problems),
    )


def _take_title(tree: Node, title: str) -> str:
    """The title, else the first heading. A heading that opens the post with it isn't repeated."""
    heading = next((node for node in tree.children if node.kind == "heading"), None)
    if heading is None:
        return title
    title = title or heading.plain()
    if heading.plain() == title and (heading is tree.children[0] or heading.attrs["level"] == 1):
        heading.kind = "title"
    return title


def _names(expression: str) -> set[str]:
    """The first words of a claim, each of which may name a script."""
    if len(expression) <= limits.CLAIM_CHARS and expression != "given":
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # checking reports it
            nodes = ast.walk(ast.parse(expression, mode="eval"))
            bases = (node.value for node in nodes if isinstance(node, ast.Attribute))
            return {base.id for base in bases if isinstance(base, ast.Name)}
    return set()


class _Survey:
    """One pass that finishes the tree and lists its calls, fences, links and anchors."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.calls: list[Call] = []
        self.fences: list[Node] = []
        self.links: list[Link] = []
        self.anchors: set[str] = set(_THEME_ANCHORS)
        self.problems: list[Problem] = []
        self._repeats: dict[str, int] = {}

    def visit(self, *roots: Node) -> None:
        for root in roots:
            for node in root.walk():
                try:
                    self._visit(node)
                except SiteError as error:
                    self.problems += error.problems

    def _visit(self, node: Node) -> None:
        match node.kind:
            case "text":
                if "](=" in node.text and "listing" not in node.attrs:
                    self._broken_claim(node)
            case "heading":
                node.attrs["id"] = self._anchor(_explicit_id(node) or _slug(node.plain()))
            case "quote":
                read_callout(node)
            case "html-block":
                rawhtml.read_block(self.source, node)
            case "html":
                rawhtml.read_inline(self.source, node)
            case "fence":
                for line in node.children:
                    line.attrs["listing"] = True
                read_fence(self.source, node)
                if node.attrs["run"]:
                    self.fences.append(node)
            case "call":
                node.children = []
                call = node.attrs["call"] = read_call(self.source, node)
                self.calls.append(call)
            case "attribute" if "id" in node.attrs:
                self.anchors.add(node.attrs["id"])
            case "link" | "image" | "attribute" if "url" in node.attrs:
                where = self.source.at(node.start, node.end)
                if link := resolve(node.attrs["url"], self.source.path, where):
                    node.attrs["link"] = link
                    self.links.append(link)

    def _broken_claim(self, node: Node) -> None:
        at = node.offsets[node.text.index("](=")]
        if self.source.text[at - 1] != "\\" and self.source.text.startswith("](=", at):
            help = (
                "write [text](=expression) with its brackets and quotes closed,"
                f" in at most {limits.CLAIM_CHARS:,} characters"
            )
            self.problems.append(
                self.source.at(at, at + 3).problem("bad-claim", "this claim is not whole", help)
            )

    def _anchor(self, slug: str) -> str:
        """GitHub's rule for repeated headings: `setup`, `setup-1`, `setup-2`."""
        anchor = slug
        while anchor in self.anchors:
            self._repeats[slug] = self._repeats.get(slug, 0) + 1
            anchor = f"{slug}-{self._repeats[slug]}"
        self.anchors.add(anchor)
        return anchor


def _slug(text: str) -> str:
    kept = (c for c in text.lower().replace(" ", "-") if c in "-_" or category(c)[0] in "LNM")
    return "".join(kept) or "section"


def _explicit_id(heading: Node) -> str:
    last = heading.children[-1] if heading.children else heading
    match = re.search(r" \{#([\w:.-]+)\}$", last.text) if last.kind == "text" else None
    if not match:
        return ""
    last.text, last.offsets = last.text[: match.start()], last.offsets[: match.start()]
    return match[1]
