"""Scripts that `# %%` lines cut into cells, with their Markdown in comments or triple quotes."""

import re
from collections.abc import Iterator

from pinpress.documents.formats.parsed import Parsed
from pinpress.documents.front_matter import Block, read_block
from pinpress.documents.markdown import parse
from pinpress.documents.private_cells import is_private
from pinpress.documents.text import decode
from pinpress.model.documents import Source
from pinpress.model.nodes import CellNode, Node
from pinpress.patterns import regex

MARKER = regex(r"^# ?%%(?![^\s\[]).*\n?", re.M)
PROSE_MARKER = regex(r"\[(markdown|md)\]")
_HEADER = regex(r"(?:#[^\n]*\n|[ \t]*\n)*?(# ---[ \t]*\n(?:#.*\n)*?# ---[ \t]*(?:\n|\Z))")
_QUOTED = regex(r"""\s*[rR]?(\"\"\"|''')(.*)\1\s*""", re.S)
_MAGIC = regex(r"^([ \t]*)# (?=(?:# )*(?:%%?[a-z]|![a-z./~$]|\w+(?:, *\w+)* *= *[!%][a-z]))", re.M)
_LANGUAGE = regex(r'\blanguage="(\w+)"')
_ARGUMENTS = regex(r'\bmagic_args="([^"]*)"')


def read_percent(path: str, data: bytes) -> Parsed:
    source = decode(path, data)
    text = source.text
    markers = list(MARKER.finditer(text))
    front = _front_matter(source, markers)
    tree = Node("document", 0, len(text))
    for start, end, marker, tags in cell_spans(text):
        quoted, start = _QUOTED.fullmatch(text, start, end), min(max(start, front.body), end)
        if PROSE_MARKER.search(marker):
            inside = range(max(quoted.start(2), start), quoted.end(2)) if quoted else None
            prose = (
                _uncommented(text, start, end)
                if inside is None
                else (text[inside.start : inside.stop], inside)
            )
            if not is_private("", tags):
                tree.children += parse(source, *prose, jupyter=True).children
        elif "[raw]" not in marker and text[start:end].strip():
            cell = CellNode("code-cell", start, end, *_code(text, start, end, marker))
            cell.tags = tags
            tree.children.append(cell)
    return Parsed(source, front, tree)


def cell_spans(text: str) -> Iterator[tuple[int, int, str, list[str]]]:
    """Where each cell starts and ends, the line that opens it, and its tags."""
    markers = list(MARKER.finditer(text))
    starts = [(0, ""), *((marker.end(), marker[0]) for marker in markers)]
    ends = [*(marker.start() for marker in markers), len(text)]
    for (start, marker), end in zip(starts, ends, strict=True):
        tags = re.findall(r"[\w-]+", "".join(re.findall(r"tags *= *\[(.*?)\]", marker)))
        yield start, end, marker, tags


def _front_matter(source: Source, markers: list[re.Match[str]]) -> Block:
    """Above the first cell, or at the top of it if that is no code."""
    text, starts = source.text, [*(marker.start() for marker in markers), len(source.text)]
    header = _HEADER.match(text, 0, starts[0])
    if not header and markers and re.search(r"\[(markdown|md|raw)\]", markers[0][0]):
        if quoted := _QUOTED.fullmatch(text, markers[0].end(), starts[1]):
            return _in_quotes(source, quoted)
        header = _HEADER.match(text, markers[0].end(), starts[1])
        header = (
            header if header and not text[header.start() : header.start(1)].strip("#\n ") else None
        )
    if not header:
        return Block({}, {}, 0, 0, 0)
    plain = "\n" * text.count("\n", 0, header.start(1)) + _uncommented(text, *header.span(1))[0]
    block = read_block(Source(source.path, plain))
    return block._replace(start=0, end=header.end(), body=header.end() * bool(block.body))


def _in_quotes(source: Source, quoted: re.Match[str]) -> Block:
    blanked = re.sub(r"[^\n]", " ", source.text[: quoted.start(2)]) + quoted[2]
    fenced = quoted[2].lstrip().startswith("---")
    return read_block(Source(source.path, blanked)) if fenced else Block({}, {}, 0, 0, 0)


def _uncommented(text: str, start: int, end: int) -> tuple[str, list[int]]:
    lines = re.compile(r"^(?:# ?)?(.*\n?)", re.M).finditer(text, start, end)
    offsets = [at for line in lines for at in range(*line.span(1))]
    return "".join(text[at] for at in offsets), offsets


def _code(text: str, start: int, end: int, marker: str) -> tuple[str, list[int]]:
    """Jupytext turns a magic into a comment, so that the file stays Python. For a whole cell in
    another language, the magic goes into the marker."""
    if language := _LANGUAGE.search(marker):
        magic = " ".join([f"%%{language[1]}", *_ARGUMENTS.findall(marker)]) + "\n"
        code, offsets = _uncommented(text, start, end)
        return magic + code, [start - len(marker)] * len(magic) + offsets
    hidden = {at for m in _MAGIC.finditer(text, start, end) for at in (m.end() - 2, m.end() - 1)}
    offsets = [at for at in range(start, end) if at not in hidden]
    return "".join(text[at] for at in offsets), offsets
