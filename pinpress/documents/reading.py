"""Reads a file of any format into a Document."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from pinpress import limits
from pinpress.documents.text import read_bytes
from pinpress.model.documents import Document, Mode
from pinpress.store import Memo

if TYPE_CHECKING:
    from pinpress.documents.formats.parsed import Parsed

# Each reader is loaded when its format is first met.
FORMATS = {
    "md": ("markdown", "read_markdown"),
    "qmd": ("markdown", "read_quarto"),
    "ipynb": ("notebooks", "read_notebook"),
    "py": ("percent", "read_percent"),
}

_READERS = FORMATS | {"rmd": ("markdown", "read_markdown")}  # which is checked, and is no post
_UNSAVED: ContextVar[tuple[Path, bytes] | None] = ContextVar("unsaved", default=None)


def format_of(path: str) -> str:
    """One of FORMATS, or whatever else the name ends in."""
    ending = path.rpartition(".")[2].lower()
    return "md" if ending == "markdown" else ending


def can_be_read(path: str) -> bool:
    return format_of(path) in _READERS


def is_notebook_file(path: str) -> bool:
    return format_of(path) == "ipynb"


@contextmanager
def unsaved(file: Path, data: bytes) -> Iterator[None]:
    """Meanwhile this thread reads these bytes as that document, whatever the disk has."""
    before = _UNSAVED.set((file, data))
    try:
        yield
    finally:
        _UNSAVED.reset(before)


def has_cells(file: Path) -> bool:
    """Whether a Python file is a `# %%` script."""
    if (typed := _UNSAVED.get()) and typed[0] == file:
        return marks_cells(typed[1])
    with suppress(OSError), file.open("rb") as script:
        return marks_cells(script.read(limits.POST_BYTES))
    return False


def marks_cells(code: bytes) -> bool:
    return bool(re.search(rb"(?m)^(\xef\xbb\xbf)?# ?%%(?![^\s\[])", code))


def document_bytes(root: Path, path: str) -> bytes:
    if (typed := _UNSAVED.get()) and typed[0] == root / path:
        return typed[1]
    if is_notebook_file(path):
        return read_bytes(root, path, limits.NOTEBOOK_BYTES, "clear its largest outputs")
    return read_bytes(root, path)


def parse_file(path: str, data: bytes, memo: Memo | None = None) -> "Parsed":
    """Only Markdown has a use for the `memo` of its last reading."""
    module, function = _READERS[format_of(path)]
    read = getattr(import_module(f"pinpress.documents.formats.{module}"), function)
    parsed: Parsed = read(path, data, memo) if format_of(path) == "md" else read(path, data)
    return parsed


def read_document(path: str, data: bytes, mode: Mode = "loose", scripts: str = "") -> Document:
    # A build with nothing changed goes without these.
    from pinpress.documents.fields import Fields
    from pinpress.documents.survey import survey

    parsed = parse_file(path, data)
    return survey(parsed, Fields(parsed.source, parsed.front), mode, scripts)
