"""Gives a code cell its options, in Quarto's terms, and joins a document's cells into a script."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from pinpress.documents.fields import Fields
from pinpress.documents.markdown import parse_phrase
from pinpress.documents.pandoc import LAYOUT
from pinpress.documents.private_cells import is_private
from pinpress.documents.text import align
from pinpress.documents.unsupported import Unsupported
from pinpress.model.documents import Cell, Source
from pinpress.model.nodes import CellNode, Node
from pinpress.model.problems import Location
from pinpress.model.runs import OWN_CODE, Script
from pinpress.patterns import regex

_SWITCHES = ("echo", "eval", "output", "include", "warning", "error")
_CAPTIONS = ("fig-cap", "fig-alt", "fig-subcap", "tbl-cap")
_KNOWN = (*_SWITCHES, *_CAPTIONS, "label", "code-fold", "code-summary", "tags", *LAYOUT)
_OF_THE_CACHE = ("freeze", "cache", "daemon", "enabled")  # no single cell decides these
# Jupyter Book's tags, and fastpages' comments.
_TAGS: dict[str, dict[str, Any]] = {
    "remove-cell": {"include": False},
    "remove-input": {"echo": False},
    "remove-output": {"output": False},
    "remove-stderr": {"warning": False},
    "hide-cell": {"code-fold": True, "output-fold": True},
    "hide-input": {"code-fold": True},
    "hide-output": {"output-fold": True},
    "raises-exception": {"error": True},
    "skip-execution": {"eval": False},
    "#hide": {"include": False},
    "#hide-input": {"echo": False},
    "#hide-output": {"output": False},
    "#collapse": {"code-fold": True},
    "#collapse-hide": {"code-fold": True},
    "#collapse-show": {"code-fold": "show"},
    "#collapse-output": {"output-fold": True},
}
_OPTION_LINES = regex(
    r"(?:[ \t]*\n|# ?\|.*\n?|#(?:hide|collapse)(?:[-_](?:input|output|hide|show))?[ \t]*(?:\n|\Z))*"
)


def _groups_of_options(fields: Fields) -> list[Mapping[str, Any]]:
    """Where the front matter may have them. A later one wins."""
    written = fields.extra.get("format")
    html = written.get("html") if isinstance(written, dict) else None
    of_html = html.get("execute") if isinstance(html, dict) else None
    groups = (fields.extra, html, fields.extra.get("execute"), of_html)
    return [group for group in groups if isinstance(group, dict)]


def default_options(fields: Fields) -> dict[str, Any]:
    """Those that the front matter sets for every cell."""
    return {
        key: group[key]
        for group in _groups_of_options(fields)
        for key in (*_SWITCHES, "code-fold", "code-summary")
        if isinstance(group.get(key), bool | str)
    }


def is_switched_off(fields: Fields) -> bool:
    """Whether Quarto is told to run no cell, by `execute: {enabled: false}` or `execute: false`."""
    groups = (group.get("execute") for group in _groups_of_options(fields))
    said = [g.get("enabled") if isinstance(g, dict) else g for g in groups]
    return next((value for value in said[::-1] if value is not None), None) is False


def read_cell(
    source: Source, node: CellNode, defaults: Mapping[str, Any], unsupported: Unsupported
) -> Cell:
    """Its captions become the node's children."""
    start, options = 0, node.options
    if options is None:
        header = next(_OPTION_LINES.finditer(node.text))[0]
        start, written = len(header), _written_options(source, node, header)
        listed = written.get("tags")
        tags = [*node.tags, *(listed if isinstance(listed, list) else ())]
        options = dict(defaults)
        for tag in (*tags, *re.findall(r"^#[\w-]+", header, re.M)):
            options |= _TAGS.get(str(tag).replace("_", "-"), {})
        options |= {key: value for key, value in written.items() if key in _KNOWN}
        for key in written.keys() - {*_KNOWN, *_OF_THE_CACHE, "private"}:
            unsupported.note(f"the cell option `{key}`", node.offsets[max(header.find(key), 0)])
        for role in _CAPTIONS:
            given, done = options.get(role) or [], 0
            for caption in given if isinstance(given, list) else [given]:
                text = "" if caption is True else " ".join(str(caption).split())
                at = max(node.offsets[max(header.find(role), 0)] + len(role), done)
                offsets = align(text, source.text, at, node.offsets[start - 1] + 1)
                phrase = parse_phrase(source, text, offsets, markup=role != "fig-alt")
                phrase.role = role
                node.children.append(phrase)
                done = offsets[-1] + 1 if offsets else done
        node.text = node.text.rstrip()
    if node.kind == "code-cell" and is_private(node.text, node.tags):
        options = {**options, "private": True, "echo": False}
    code = node.text[start:].removesuffix("\n")
    starts = [start, *(start + end.end() for end in re.finditer("\n", code))]
    lines = tuple(node.offsets[at] if at < len(node.offsets) else node.start for at in starts)
    return Cell(code, lines, options, node.saved)


def _written_options(source: Source, node: Node, header: str) -> dict[str, Any]:
    lines = re.findall(r"^# ?\| ?(.*)", header, re.M)
    if not lines:
        return {}
    import yaml

    # nbdev writes bare words, and `echo:false` is a slip with one meaning.
    text = "\n".join(re.sub(r"^([\w.-]+)(?::(?=\S)|$)", r"\1: ", line.rstrip()) for line in lines)
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        if isinstance(found := yaml.safe_load(text), dict):
            return {str(key): value for key, value in found.items()}
    return {lines[0].split()[0]: None} if lines[0].strip() else {}


def own_script(source: Source, cells: Sequence[Cell], *, notebook: bool) -> Script:
    """A cell that is not to be evaluated keeps its place, and is empty."""
    lines: list[str] = []
    places: list[Location] = []
    ends, modes = [], []
    for cell in cells:
        code = cell.code.split("\n") if cell.options.get("eval") is not False else [""]
        starts = [source.at(at) for at in cell.lines[: len(code)]]
        if lines:
            code, starts = ["", *code], [starts[0], *starts]
        lines += code
        places += starts
        ends.append(len(lines))
        modes.append(next((m for m in ("inline", "show", "error") if cell.options.get(m)), ""))
    text = "\n".join(lines) + "\n"
    path = source.included.source.path if source.included else source.path
    return Script(
        path, text, OWN_CODE, source.path, tuple(ends), tuple(places), tuple(modes), notebook
    )
