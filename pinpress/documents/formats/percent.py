"""Scripts that `# %%` lines cut into cells, with their Markdown in comments or triple quotes."""

import re

from pinpress.documents.formats.parsed import Parsed
from pinpress.documents.front_matter import Block, read_block
from pinpress.documents.markdown import parse
from pinpress.documents.text import decode
from pinpress.model.documents import Node, Source

MARKER = re.compile(r"^# ?%%(?![^\s\[]).*\n?", re.M)
_HEADER = re.compile(r"(?:#[^\n]*\n)*?# ---[ \t]*\n(?:#.*\n)*?# ---[ \t]*\n")
_QUOTED = re.compile(r"""\s*[rR]?(\"\"\"|''')(.*)\1\s*""", re.S)
_MAGIC = re.compile(r"^([ \t]*)# (?=%%?[a-z]|![a-z])", re.M)


def read_percent(path: str, data: bytes) -> Parsed:
    source = decode(path, data)
    text = source.text
    markers = list(MARKER.finditer(text))
    front = Block({}, {}, 0, 0, 0)
    if header := _HEADER.match(text, 0, markers[0].start() if markers else len(text)):
        skipped = text.count("\n", 0, text.index("# ---"))
        plain = "\n" * skipped + _uncommented(text, text.index("# ---"), header.end())[0]
        front = read_block(Source(path, plain))._replace(
            start=0, end=header.end(), body=header.end()
        )
    tree = Node("document", 0, len(text))
    starts = [(front.body, ""), *((marker.end(), marker[0]) for marker in markers)]
    ends = [*(marker.start() for marker in markers), len(text)]
    for (start, marker), end in zip(starts, ends, strict=True):
        if re.search(r"\[(markdown|md)\]", marker):
            quoted = _QUOTED.fullmatch(text, start, end)
            prose = (
                (quoted[2], range(*quoted.span(2))) if quoted else _uncommented(text, start, end)
            )
            tree.children += parse(source, *prose, jupyter=True).children
        elif "[raw]" not in marker and text[start:end].strip():
            cell = Node("code-cell", start, end, *_with_magics(text, start, end))
            cell.attrs["tags"] = re.findall(
                r"[\w-]+", "".join(re.findall(r"tags=\[(.*?)\]", marker))
            )
            tree.children.append(cell)
    return Parsed(source, front, tree)


def _uncommented(text: str, start: int, end: int) -> tuple[str, list[int]]:
    lines = re.compile(r"^(?:# ?)?(.*\n?)", re.M).finditer(text, start, end)
    offsets = [at for line in lines for at in range(*line.span(1))]
    return "".join(text[at] for at in offsets), offsets


def _with_magics(text: str, start: int, end: int) -> tuple[str, list[int]]:
    """Jupytext turns a magic into a comment, so that the file stays Python."""
    hidden = {at for m in _MAGIC.finditer(text, start, end) for at in (m.end() - 2, m.end() - 1)}
    offsets = [at for at in range(start, end) if at not in hidden]
    return "".join(text[at] for at in offsets), offsets
