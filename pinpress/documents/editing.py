"""Writes edits back into a document's own file, and changes no other byte of it."""

import re
import stat
from collections.abc import Sequence
from pathlib import Path

from pinpress.documents.reading import is_notebook_file
from pinpress.documents.swapping import swap_in
from pinpress.documents.text import spliced
from pinpress.files import drafted
from pinpress.model.accounts import Edit
from pinpress.model.documents import Source
from pinpress.model.problems import Location, SiteError

_LINE_END = re.compile(r"\r\n?|\n")


def edited(path: str, data: bytes, edits: Sequence[Edit]) -> bytes:
    text = data.decode()
    if is_notebook_file(path):
        from pinpress.documents.formats.notebooks import edit_notebook

        return edit_notebook(text, edits).encode()
    starts = [int(text.startswith("\ufeff")), *(end.end() for end in _LINE_END.finditer(text))]
    line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
    changes = []
    for (_, line, column, *_), old, new in sorted(edits):
        start, below = starts[line - 1] + column - 1, old.count("\n")
        last = starts[line - 1 + below] if below else start
        changes.append((start, last + len(old.rpartition("\n")[2]), new.replace("\n", line_end)))
    return spliced(text, changes).encode()


def write_edits(root: Path, source: Source, checked: bytes, edits: Sequence[Edit]) -> bytes:
    """`checked` is the file as it was when the edits were worked out. Returns the new one.
    Edits in a notebook that it includes go to that notebook."""
    before = {source.path: checked}
    before |= {source.included.source.path: source.included.data} if source.included else {}
    changes = {path: [edit for edit in edits if edit.where.file == path] for path in before}
    after = {path: edited(path, before[path], own) for path, own in changes.items() if own}
    for path in after:  # so that one of the two files is not written in vain
        _check_writable(root, path, before[path])
    for path, data in after.items():
        write_unless_changed(root, path, before[path], data)
    return after.get(source.path, checked)


def write_unless_changed(root: Path, path: str, before: bytes, after: bytes) -> None:
    """The one way to write an author's document. `before` is the file as it was read."""
    _check_writable(root, path, before)
    real = (root / path).resolve()
    with drafted(real, after, durable=True) as draft:
        if not swap_in(draft, real, before):
            raise _changed(path)


def _check_writable(root: Path, path: str, before: bytes) -> None:
    if not (root / path).is_file() or (root / path).read_bytes() != before:
        raise _changed(path)
    if not (root / path).stat().st_mode & stat.S_IWUSR:
        raise Location(path).refuse(
            "the file is read-only, so it was left alone", "make it writable, and run again"
        )


def _changed(path: str) -> SiteError:
    return Location(path).refuse(
        "the file changed while it was being checked, or another program has it open for writing,"
        " so it was left alone",
        "run the command again",
    )


def edits_as_diff(source: Source, edits: Sequence[Edit]) -> str:
    lines: dict[tuple[str, int, int], list[tuple[int, int, str]]] = {}
    for where, old, new in edits:
        start = where.column - 1
        change = (start, start + len(old), new)
        lines.setdefault((where.file, where.cell, where.line), []).append(change)
    hunks: list[str] = []
    for (file, cell, line), changes in sorted(lines.items()):
        old = source.line(line, cell)
        place = f"cell {cell}:{line}" if cell else f"-{line} +{line}"
        hunks += [] if (header := f"--- {file}\n+++ {file}") in hunks else [header]
        hunks.append(f"@@ {place} @@\n-{old}\n+{spliced(old, changes)}")
    return "\n".join(hunks)
