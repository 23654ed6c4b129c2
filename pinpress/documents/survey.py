"""One pass that finishes a parsed tree, and lists its cells, its calls and its prose."""

import ast
from collections.abc import Sequence
from contextlib import suppress

from pinpress import limits
from pinpress.documents import inline, raw_html
from pinpress.documents.callouts import read_callout
from pinpress.documents.calls import read_call, script_label
from pinpress.documents.cells import default_options, own_script, read_cell
from pinpress.documents.diagrams import read_diagram
from pinpress.documents.fences import read_fence
from pinpress.documents.fields import Fields
from pinpress.documents.formats.parsed import Parsed
from pinpress.documents.markdown import parse_phrase
from pinpress.documents.myst import is_directive, read_directive
from pinpress.documents.pandoc import (
    fold_divs,
    read_attributes,
    read_figure,
    read_table_captions,
    take_trailing,
)
from pinpress.documents.prose import passages
from pinpress.documents.references import read_references
from pinpress.documents.text import align
from pinpress.documents.unsupported import Unsupported
from pinpress.model.documents import REREAD, Cell, Document, Mode, Needs, Rules
from pinpress.model.nodes import (
    AttributeNode,
    Call,
    CallNode,
    CellNode,
    FenceNode,
    HeadingNode,
    LinkNode,
    ListingLine,
    MathNode,
    Node,
    PhraseNode,
    TagNode,
)
from pinpress.model.problems import Location, Problem, SiteError
from pinpress.model.runs import OWN_CODE

_NUMBERS = ("confirmed", "strict", "lenient")
_PLAIN = frozenset(("text", "paragraph", "em", "strong", "link", "list", "item", "cell", "row"))
_EXTENSIONS = ("{", "@", ":::", "twitter:", "youtube:", "\n: ", "\nTable: ", "$$", "^[")


def survey(parsed: Parsed, fields: Fields, mode: Mode, scripts: str) -> Document:
    """`scripts` is the folder that calls name files in; without one, a call is only text."""
    source = parsed.source
    title = parse_phrase(source, *fields.located("title"), markup=False)
    summary = parse_phrase(source, *fields.located("summary"), markup=False)
    found = _Survey(parsed, scripts, fields, loose=mode == "loose")
    found.visit(title, summary, parsed.tree)
    found.front_matter(title, summary)
    found.unsupported.whole(parsed.tree, fields)
    prose = passages([title, summary, parsed.tree], with_numbers=True)
    files = [(c.script, c.where) for c in found.calls if not (c.script == OWN_CODE and found.cells)]
    for script in fields.items("scripts") if scripts else ():
        if script.endswith(".js"):
            found.unsupported.note(
                "JavaScript under `scripts`", fields.offset("scripts"), "is not loaded"
            )
            continue
        try:
            files.append(
                (script_label(script, scripts, fields.at("scripts")), fields.at("scripts"))
            )
        except SiteError as error:
            found.problems += error.problems
    names = {n for passage in prose for claim in passage.claims for n in _names(claim.expression)}
    own = own_script(source, found.cells, notebook=parsed.notebook) if found.cells else None
    needs = Needs(tuple(files), tuple(sorted(names)), own)
    if any(needs) and (timeout := _timeout(fields, found.unsupported)):
        needs = needs._replace(own=own and own._replace(timeout=timeout), timeout=timeout)
    return Document(
        source,
        title,
        summary,
        parsed.tree,
        prose,
        tuple(found.cells),
        tuple(found.calls),
        needs,
        _rules(fields, mode),
        (*fields.problems, *found.problems, *found.unsupported.warnings()),
        parsed.notebook,
        parsed.language,
        bool(fields.switch("interactive")),
        tuple(found.inline),
    )


def _rules(fields: Fields, mode: Mode) -> Rules:
    if mode == "loose":  # where these keys may have another use
        numbers = " ".join(fields.words("numbers")).lower()
    elif numbers := fields.choice("numbers", _NUMBERS, "confirmed, strict or lenient") or "":
        mode = "lenient" if numbers == "lenient" else "strict"
    given, reread = fields.given(), " ".join(fields.words("reread")).lower()
    return Rules(
        mode,
        given,
        fields.volatile(),
        fields.tolerance(),
        fields.words("ignore"),
        fields.at("given") if given else Location(""),
        reread if reread in REREAD else "",
        numbers if numbers in _NUMBERS else "",
    )


def _timeout(fields: Fields, unsupported: Unsupported) -> float:
    """Quarto has it under `execute`. A site may use the key for itself, so no value is an error."""
    execute = fields.extra.get("execute")
    written = fields.values.get("timeout", isinstance(execute, dict) and execute.get("timeout"))
    with suppress(ValueError):
        if 0 < (seconds := float(str(written))) < 1e7:
            return seconds
    if written:
        at = fields.offset("timeout" if "timeout" in fields.values else "execute")
        unsupported.note("a `timeout` that is no number of seconds", at)
    return 0


def _names(expression: str) -> set[str]:
    """The first words of a claim, each of which may name a script."""
    if len(expression) <= limits.CLAIM_CHARS and expression != "given":
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # checking reports it
            nodes = ast.walk(ast.parse(expression, mode="eval"))
            bases = (node.value for node in nodes if isinstance(node, ast.Attribute))
            return {base.id for base in bases if isinstance(base, ast.Name)}
    return set()


class _Survey:
    def __init__(self, parsed: Parsed, scripts: str, fields: Fields, *, loose: bool) -> None:
        self._loose, self._fields = loose, fields
        self.source = parsed.source
        self.calls: list[Call] = []
        self.cells: list[Cell] = []
        self.inline: list[CellNode] = []
        self.problems: list[Problem] = []
        self.unsupported = Unsupported(parsed.source)
        self._notebook = parsed.notebook
        self._computes = parsed.notebook and inline.OPENING in parsed.source.text
        self._scripts = scripts
        self._options = default_options(fields) if parsed.notebook else {}
        self._citing = any(name.lower().endswith(".bib") for name in fields.words("bibliography"))
        self._captions = self.source.path.endswith(".qmd")
        # Most documents have none of these, and looking for them node by node takes time.
        self._extended = self._captions or any(mark in self.source.text for mark in _EXTENSIONS)

    def visit(self, *roots: Node) -> None:
        for root in roots:
            for node in root.walk():
                try:
                    self._visit(node)
                    if self._computes:
                        self._expressions_in(node)
                    if self._extended and node.children:
                        self._extensions(node)
                except SiteError as error:
                    self.problems += error.problems

    def front_matter(self, *phrases: Node) -> None:
        """Their expressions are evaluated after the last cell, since they sum the post up."""
        if not self._computes:
            return
        for phrase in phrases:
            inline.split_texts(phrase)
            for node in phrase.walk():
                if isinstance(node, CellNode):
                    self._inline(node)
        for key, value in self._fields.values.items():
            if key not in ("title", "summary", "description") and "`{python} " in str(value):
                self._not_computed(f"`{key}`", self._fields.offset(key))

    def _visit(self, node: Node) -> None:
        if node.kind == "text":  # as most are
            self._text(node)
        if node.kind in _PLAIN:
            return
        match node:
            case HeadingNode():
                node.id = take_trailing(node, needs_id=not self._notebook).id
            case Node(kind="quote"):
                read_callout(node)
            case Node(kind="html-block"):
                raw_html.read_block(self.source, node, with_math=self._notebook)
            case Node(kind="html"):
                raw_html.read_inline(self.source, node)
            case FenceNode(kind="fence"):
                self._fence(node)
            case CellNode(kind="code-cell"):
                self._cell(node)
            case CellNode():
                self._inline(node)
            case Node(kind="code") if self._computes and node.text.startswith(inline.OPENING):
                code = slice(len(inline.OPENING), None)
                node.text, node.offsets = node.text[code], node.offsets[code]
                self._inline(node.become(CellNode, "inline-cell"))
            case Node(kind="raw-cell"):
                self.unsupported.note("a raw cell", node.start, "is left out")
            case CallNode():
                node.children = []
                if self._scripts:
                    node.call = read_call(self.source, node, self._scripts)
                    self.calls.append(node.call)

    def _text(self, node: Node) -> None:
        if "](=" in node.text and not isinstance(node, ListingLine):
            self._broken_claim(node)
        if self._extended and not isinstance(node, ListingLine):
            self.unsupported.scan(node)

    def _fence(self, node: FenceNode) -> None:
        if self._loose and is_directive(node):
            read_directive(self.source, node)
            return
        read_fence(self.source, node)
        if isinstance(node, CellNode):
            self._cell(node)
        elif node.language == "mermaid":
            read_diagram(self.source, node)
        elif node.language == "=html":
            self._visit(node.become(Node, "html-block"))
        else:
            self.unsupported.fence(node)

    def _extensions(self, parent: Node) -> None:
        kinds = {child.kind for child in parent.children}
        if "div-mark" in kinds:
            fold_divs(self.source, parent, self._fields, self.unsupported)
        if "table" in kinds:
            read_table_captions(parent, needs_id=not self._notebook)
        if kinds & {"image", "link", "math"}:
            read_attributes(parent)
        if "image" in kinds and parent.kind == "paragraph":
            read_figure(parent, captions=self._captions)
        if "text" in kinds and parent.kind not in ("link", "image", "attribute", "claim"):
            read_references(self.source, parent, citing=self._citing)

    def _cell(self, node: CellNode) -> None:
        node.cell = len(self.cells)
        self.cells.append(read_cell(self.source, node, self._options, self.unsupported))

    def _inline(self, node: CellNode) -> None:
        node.options = {"inline": True}
        self.inline.append(node)
        self._cell(node)

    def _expressions_in(self, node: Node) -> None:
        """Those that Markdown doesn't take for code. What becomes a child is visited later."""
        match node:
            case MathNode():
                node.inline = inline.cells_in(node.text, node.offsets)
            case AttributeNode() if node.url:
                node.inline = inline.cells_in(node.text, self._aligned(node))
            case LinkNode(kind="link" | "image"):
                node.inline = inline.cells_in_target(self.source, node)
                if node.inline and node.plain() == node.url:
                    inline.split_texts(node)
            case Node(kind="diagram"):
                node.inline = inline.cells_in(node.text, self._aligned(node))
                inline.split_texts(node)
            case PhraseNode(role="fig-alt"):
                inline.split_texts(node)
            case Node(kind="html-block") if not raw_html.holds_code(node):
                inline.split_texts(node)
            case TagNode() if node.name:
                inline.split_texts(node)
                filled = [a for a in node.children if not (isinstance(a, AttributeNode) and a.id)]
                for cell in inline.cells_in(node.text, node.offsets):
                    if not any(a.start <= cell.start < a.end for a in filled):
                        self._not_computed("this attribute", cell.start)
            case CellNode(kind="code-cell"):
                if "`{python} " in str(self.cells[node.cell].options.get("code-summary")):
                    self._not_computed("`code-summary`", node.start)
        for cell in node.inline:
            self._inline(cell)

    def _aligned(self, node: Node) -> Sequence[int]:
        return align(node.text, self.source.text, node.start, node.end)

    def _not_computed(self, place: str, offset: int) -> None:
        self.unsupported.note(f"an inline expression in {place}", offset, "stays as text")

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
