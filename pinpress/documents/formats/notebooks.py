"""Jupyter's `.ipynb`, in format 4. It is read as plain JSON: nbformat takes longer to import than
a whole build, and keeps no positions for `fix` to write at."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from pinpress import limits
from pinpress.documents.formats.parsed import Parsed
from pinpress.documents.front_matter import Block, as_block, bare_keys, read_block
from pinpress.documents.markdown import parse
from pinpress.documents.text import decode, spliced
from pinpress.model.accounts import Edit
from pinpress.model.documents import Source
from pinpress.model.nodes import CellNode, Node
from pinpress.model.outputs import Output
from pinpress.model.problems import Location, SiteError, shell_word
from pinpress.patterns import regex
from pinpress.terminal import as_shown

_RESTORE = "restore it from version control, or open and save it in Jupyter"
# How fastpages and nbdev open a post: a title, a quoted summary, and a list of settings.
_TITLE_CELL = regex(
    r"\s*# +(?P<title>.+)\s*(?:^> *(?P<summary>.*)\s*)?(?P<list>(?:^- *[\w-]+ *:.*\s*)+)", re.M
)
_LISTED = regex(r"(?i)(?=(?:.*\n)*?(?:[-*+] +)?title *:)(?:(?:[-*+] +)?[\w-]+ *:.*\n|\n)+")
_FENCED = regex(r"\s*---[ \t]*\n(?:\s*#.*\n)*\s*[\"']?[\w-]+[\"']? *:")
_BADGES = regex(r"(?:\s|<a [^<>]*>\s*<img [^<>]*>\s*</a>|\[!\[[^\]]*\]\([^()]*\)\]\([^()]*\))*")
# An escape that is half of a surrogate pair spells no character.
_HALF_A_PAIR = regex(r"\\(?:(\\|u[dD][89abAB]..\\u[dD][c-fC-F]..)|u[dD][89a-fA-F]..)")


class Notebook(NamedTuple):
    source: Source
    cells: list[dict[str, Any]]
    language: str

    def span(self, index: int) -> range:
        """Where a cell's text stands in the source."""
        starts = self.source.cells
        end = starts[index + 1] if index + 1 < len(starts) else len(self.source.text)
        return range(starts[index], end - 1)


def read_notebook(path: str, data: bytes) -> Parsed:
    notebook = open_notebook(path, data)
    source = notebook.source
    front, holder = _front_matter(notebook)
    tree = Node("document", 0, len(source.text))
    for index, cell in enumerate(notebook.cells):
        span = notebook.span(index)
        tree.children += cell_nodes(
            source, cell, range(max(span.start, front.body), span.stop) if index == holder else span
        )
    return Parsed(
        source, front._replace(body=front.body * (holder == 0)), tree, language=notebook.language
    )


@contextmanager
def _damage(path: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError):
        raise Location(path).refuse(
            "the notebook is damaged: its cells are not as Jupyter writes them", _RESTORE
        ) from None


def _load(path: str, data: bytes) -> dict[str, Any]:
    source = decode(path, data)
    try:
        notebook = json.loads(_HALF_A_PAIR.sub(lambda m: m[0] if m[1] else r"\ufffd", source.text))
    except (ValueError, RecursionError) as error:
        if conflict := re.search(r"^<{7} ", source.text, re.M):
            raise source.at(conflict.start()).refuse(
                "the notebook holds a merge conflict", "finish the merge, or keep one side of it"
            ) from None
        if source.text.startswith("version https://git-lfs"):
            raise Location(path).refuse(
                "the notebook is only a Git LFS pointer", "run `git lfs pull`"
            ) from None
        reason = getattr(error, "msg", "it is nested too deep") if data.strip() else "it is empty"
        where = source.at(getattr(error, "pos", 0))
        raise where.refuse(f"the notebook is damaged: {reason}", _RESTORE) from None
    version = notebook.get("nbformat", 4) if isinstance(notebook, dict) else 4
    if version != 4:
        raise Location(path).refuse(
            f"the notebook has format {version}, and pinpress reads format 4",
            f"run `jupyter nbconvert --to notebook --inplace {shell_word(path)}`",
        )
    return notebook  # type: ignore[no-any-return]


def open_notebook(path: str, data: bytes) -> Notebook:
    notebook = _load(path, data)
    with _damage(path):
        cells, metadata = notebook["cells"], notebook.get("metadata", {})
        texts = [re.sub(r"\r\n?", "\n", "".join(c["source"])).replace("\0", " ") for c in cells]
        named = metadata.get("kernelspec", {}).get("language")
        language = str(named or metadata.get("language_info", {}).get("name") or "python").lower()
    starts = (0, *accumulate(len(text) + 1 for text in texts))[:-1]
    source = Source(path, "".join(text + "\n" for text in texts), starts)
    if len(source.text) > limits.NOTEBOOK_TEXT_CHARS:
        raise Location(path).refuse(
            f"its cells' text is over the limit of {limits.NOTEBOOK_TEXT_CHARS // limits.MB} MB",
            "split it, or move what it embeds into files of their own",
        )
    return Notebook(source, cells, re.sub(r"^i?python.*", "python", language))


def cell_nodes(source: Source, cell: dict[str, Any], offsets: range) -> list[Node]:
    """Of a cell whose text stands at these offsets."""
    text = source.text[offsets.start : offsets.stop]
    with _damage(source.included.source.path if source.included else source.path):
        tags = [str(tag) for tag in cell.get("metadata", {}).get("tags") or ()]
        if cell["cell_type"] == "code":
            node = CellNode("code-cell", offsets.start, offsets.stop, text, offsets)
            saved = tuple(map(_output, _joined(cell.get("outputs", ()))))
            node.tags, node.saved = tags, saved
            return [node] if text.strip() else []
    if cell["cell_type"] != "markdown":
        return [Node("raw-cell", offsets.start, offsets.stop, text)] if text.strip() else []
    if is_left_out(cell):
        return []
    prose = parse(source, text, offsets, notes=source.text, jupyter=True)
    for part in prose.walk() if cell.get("attachments") else ():
        part.attachments = cell["attachments"]
    return prose.children


def is_left_out(cell: dict[str, Any]) -> bool:
    """Whether this is a Markdown cell that readers are not to see."""
    tags = {str(tag).lower() for tag in cell.get("metadata", {}).get("tags") or ()}
    return cell["cell_type"] == "markdown" and bool(
        tags & {"remove-cell", "remove_cell", "private"}
        or re.match(r"#hide\s*$", "".join(cell["source"]), re.M)
    )


def _front_matter(notebook: Notebook) -> tuple[Block, int]:
    """With the index of its cell: the first, but for those that are empty or hold only badges."""
    source = notebook.source
    for index, cell in enumerate(notebook.cells):
        span = notebook.span(index)
        text = source.text[span.start : span.stop + 1]
        if _BADGES.fullmatch(text):
            continue
        if cell.get("cell_type") == "code":
            break
        # Blank lines stand in for the cells above, so that offsets and cells hold.
        alone = Source(source.path, "\n" * span.start + text, source.cells[: index + 1])
        return read_block(alone) if _FENCED.match(text) else _title_cell(alone, span.start), index
    return as_block({}), 0


def _title_cell(cell: Source, start: int) -> Block:
    if found := _TITLE_CELL.fullmatch(cell.text, start):
        listed = re.sub(r"(?m)^- *([\w-]+) *: *", r"\1: ", found["list"])
        with suppress(SiteError):  # then it is an ordinary list
            block = read_block(Source(cell.path, f"---\n{listed}---\n"))
            texts = {key: found[key].strip() for key in ("title", "summary") if found[key]}
            named = {key: re.sub(r'^"([^"]*)"$', r"\1", text) for key, text in texts.items()}
            return Block(named | block.written, block.typed, start, len(cell.text), len(cell.text))
    return as_block({})


def with_listed_front_matter(parsed: Parsed) -> Parsed:
    """For pelican-jupyter, a first cell that lists `- key: value` is the front matter."""
    source = parsed.source
    end = source.cells[1] if len(source.cells) > 1 else len(source.text)
    if parsed.front.written or not _LISTED.fullmatch(source.text, 0, end):
        return parsed
    values = bare_keys(re.sub(r"(?m)^[-*+] +", "", source.text[:end]))
    parsed.tree.children = [node for node in parsed.tree.children if node.start >= end]
    return parsed._replace(front=as_block(values, 0, end, end))


def _joined(outputs: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A stream is saved in chunks, and a `\\r` in one overwrites what the last has written."""
    for (kind, name), run in groupby(outputs, lambda o: (o["output_type"], o.get("name"))):
        if kind == "stream":
            yield {"output_type": kind, "name": name, "text": [t for o in run for t in o["text"]]}
        else:
            yield from run


def _output(saved: dict[str, Any]) -> Output:
    if saved["output_type"] == "stream":
        kind = "stderr" if saved.get("name") == "stderr" else "stdout"
        return Output.printed(as_shown("".join(saved["text"]).encode(errors="replace")), kind)
    if saved["output_type"] == "error":
        return Output.printed(f"{saved.get('ename')}: {saved.get('evalue')}", "error")
    forms = {
        kind: form if kind.endswith("json") or isinstance(form, str) else "".join(form)
        for kind, form in saved.get("data", {}).items()
    }
    return Output("display", forms, saved.get("metadata") or {})


def edit_notebook(text: str, edits: Sequence[Edit]) -> str:
    """The JSON with the edited characters replaced, and every other one as it was."""
    cells = _members(text, _members(text, text.index("{"))["cells"])
    changes = []
    for cell, in_cell in groupby(sorted(edits, key=_cell), key=_cell):
        opening = _members(text, cells[cell - 1])["source"]
        characters = _characters(text, opening)
        source = "".join(character for character, _, _ in characters)
        lines = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", source))]
        for edit in in_cell:
            at = lines[edit.where.line - 1] + edit.where.column - 1
            below, last_line = edit.old.count("\n"), edit.old.rpartition("\n")[2]
            stop = (lines[edit.where.line - 1 + below] if below else at) + len(last_line)
            start, end = characters[at][1], characters[stop - 1][2]
            escaped = (
                json.dumps(line, ensure_ascii="\\u" in text[start:end])[1:-1]
                for line in edit.new.split("\n")
            )
            changes.append((start, end, f"\\n{_between_lines(text, opening)}".join(escaped)))
    return spliced(text, changes)


def _between_lines(text: str, opening: int) -> str:
    """Jupyter keeps each line of a cell as a string of its own, in a list."""
    if text[opening] != "[":
        return ""
    return '",' + text[opening + 1 : text.index('"', opening) + 1]


def _cell(edit: Edit) -> int:
    return edit.where.cell


def _members(text: str, start: int) -> dict[Any, int]:
    """Where each value of the object or array at `start` begins, by its key or index."""
    decoder, gap = json.JSONDecoder(), re.compile(r"[\s,:]*")
    found: dict[Any, int] = {}

    def skip(at: int) -> int:
        return next(gap.finditer(text, at)).end()

    at = skip(start + 1)
    while text[at] not in "]}":
        key = len(found)
        if text[start] == "{":
            key, at = decoder.raw_decode(text, at)
        found[key] = skip(at)
        at = skip(decoder.raw_decode(text, found[key])[1])
    return found


def _characters(text: str, start: int) -> list[tuple[str, int, int]]:
    """Each character of a string, or of a list of strings, with the span that spells it."""
    spelling = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.I | re.S)
    found = []
    for at in _members(text, start).values() if text[start] == "[" else [start]:
        end = json.JSONDecoder().raw_decode(text, at)[1]
        for piece in spelling.finditer(text, at + 1, end - 1):
            found.append((json.loads(f'"{piece[0]}"'), *piece.span()))
    return found
