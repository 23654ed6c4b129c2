"""Finds the documents that belong to no site, by their paths or in pyproject.toml."""

import glob
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from pinpress.documents.keys import parse_toml
from pinpress.documents.reading import can_be_read, format_of, has_cells
from pinpress.documents.text import decode, read_bytes
from pinpress.files import relative_path
from pinpress.gathering.against import Against, in_folder
from pinpress.gathering.searching.listing import NOT_WRITTEN
from pinpress.model.documents import Source
from pinpress.model.problems import Location, Problem

PYPROJECT = "pyproject.toml"
_TABLE = "tool.pinpress.documents"
_UNREAD = {
    "tex": "LaTeX",
    "typ": "Typst",
    "rst": "reStructuredText",
    "mdx": "MDX",
    "adoc": "AsciiDoc",
    "org": "Org",
    "py": "marimo",
}
# Other files have these endings too, like the original of a table, `scores.csv.org`.
_SIGNS = {"py": rb"(?m)^app = marimo\.App\(", "org": rb"(?m)^(?:\*+ |#\+\w)"}


def configured(root: Path) -> dict[str, Against]:
    """Each document of `[tool.pinpress.documents]`, with what it is checked against."""
    source, settings = _settings(root)
    table = settings.get("documents", {})
    found: dict[str, Against] = {}
    for pattern, against in table.items() if isinstance(table, dict) else [("documents", None)]:
        at = max(source.text.find(pattern, source.text.index("tool.pinpress")), 0)
        where = source.at(at, at + len(pattern))
        against = [against] if isinstance(against, str) else against
        if not (isinstance(against, list) and all(isinstance(item, str) for item in against)):
            raise where.refuse(
                f"`{pattern}` under [{_TABLE}] must be a list of files",
                'write "README.md" = ["results.json"], with the name in quotes',
            )
        paths = [path for match in _matches(root, pattern) for path in documents_in(root, match)]
        if not paths:
            raise where.refuse(f"no document matches `{pattern}`", "correct it, or take it out")
        sources = [
            in_folder(root, m) if m.is_dir() else Against((relative_path(m, root),))
            for item in against
            for m in _matches(root, item) or [root / item]
        ]
        for path in paths:
            found[path] = Against.joined([found.get(path, Against()), *sources])
    return found


def project_settings(root: Path) -> dict[str, str]:
    """Those that a document may also have in its front matter."""
    return {key: str(_settings(root)[1].get(key, "")).lower() for key in ("reread", "numbers")}


def _settings(root: Path) -> tuple[Source, dict[str, Any]]:
    """pyproject.toml, and its `[tool.pinpress]`."""
    if not mentions_documents(root):
        return Source(PYPROJECT, ""), {}
    source = decode(PYPROJECT, read_bytes(root, PYPROJECT))
    return source, parse_toml(source, 0, len(source.text)).get("tool", {}).get("pinpress", {})


def mentions_documents(root: Path) -> bool:
    with suppress(OSError):
        return bool(re.search(rb"(?m)^\s*\[tool\.pinpress", (root / PYPROJECT).read_bytes()))
    return False


def _matches(root: Path, pattern: str) -> list[Path]:
    pattern = pattern.replace("\\", "/")
    if (root / pattern).exists():
        return [root / pattern]
    return [root / match for match in sorted(glob.glob(pattern, root_dir=root, recursive=True))]


def is_document(file: Path) -> bool:
    return can_be_read(file.name) and (format_of(file.name) != "py" or has_cells(file))


def unread_format(file: Path) -> str:
    """The name of its format, if it holds prose that pinpress can't read."""
    kind = format_of(file.name)
    if kind in _SIGNS:
        with suppress(OSError), file.open("rb") as opened:
            return _UNREAD[kind] if re.search(_SIGNS[kind], opened.read(4000)) else ""
        return ""
    return _UNREAD.get(kind, "")


def documents_in(root: Path, target: Path) -> list[str]:
    """The file itself, or those under a folder, each relative to `root`."""
    return [relative_path(file, root) for file in _files(target) if is_document(file)]


def passed_over(root: Path, target: Path) -> list[Problem]:
    return [
        Location(relative_path(file, root)).warning(
            "skipped-file",
            f"pinpress can't read {name}, so this file is not checked",
            "convert it to Markdown or to a Jupyter notebook, and check that",
        )
        for file in _files(target)
        if (name := unread_format(file))
    ]


def _files(target: Path) -> list[Path]:
    if not target.is_dir():
        return [target]
    found: list[Path] = []
    for folder, folders, files in os.walk(target):
        if {"pyvenv.cfg", ".pinpress-files"} & set(files) and folder != str(target):
            folders.clear()
            continue
        folders[:] = sorted(n for n in folders if n[0] != "." and n not in NOT_WRITTEN)
        paths = (Path(folder, name) for name in sorted(files) if name[0] != ".")
        found += filter(Path.is_file, paths)
    return found
