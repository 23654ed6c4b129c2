"""Decides which of the files that scripts read may be handed to readers."""

import os
import posixpath
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from pinpress import limits
from pinpress.documents.reading import format_of
from pinpress.documents.text import read_bytes, walk
from pinpress.files import real_path
from pinpress.model.runs import Run, Script
from pinpress.site import folders
from pinpress.site.config.settings import Settings

_SHAREABLE = (folders.CODE, folders.DATA)
_OF_THE_SYSTEM = ("/usr/", "/etc/", "/bin/", "/lib", "/System/", "/Library/", "C:\\Windows")


class DownloadFiles(NamedTuple):
    """The files that a post's scripts read: those that may be packed, and those that may not."""

    packed: Mapping[str, bytes]
    private: frozenset[str]
    elsewhere: frozenset[str]

    @property
    def withheld(self) -> frozenset[str]:
        return self.private | self.elsewhere


def shareable(
    root: Path, settings: Settings, path: str, places: tuple[str, ...] = _SHAREABLE
) -> bool:
    """Both its name and, behind any link, its real place must be fit to publish."""
    real = real_path(root, path)
    return real is not None and all(
        folders.within(p, *places) and not settings.withholds(p) for p in (path, real)
    )


def may_have_cells(path: str) -> bool:
    """A script in code/ or static/ is published as it is."""
    kind = format_of(path)
    return kind in ("ipynb", "qmd") or (kind == "py" and folders.within(path, *folders.PROSE))


def find_download_files(root: Path, settings: Settings, runs: Collection[Run]) -> DownloadFiles:
    frozen = next((run.result.frozen for run in runs if run.result.frozen), None)
    read = _read_by(root, runs)
    # A notebook keeps its data beside itself. One that a post includes may be in static/.
    notebooks = {run.script.path for run in runs if run.script.notebook}
    beside = (*folders.PROSE, *(path.partition("/")[0] for path in notebooks))
    places = (*_SHAREABLE, *beside) if notebooks else _SHAREABLE
    packed, private, elsewhere = {}, set[str](), set[str]()
    if frozen:
        packed, private, elsewhere = dict(frozen.packed), set(frozen.private), set(frozen.elsewhere)
    for path in sorted(
        read | notebooks | {run.script.path for run in runs if not run.script.document}
    ):
        if os.path.isabs(path):
            if not (
                path.startswith(_OF_THE_SYSTEM) or path.endswith((".ttf", ".otf", ".so", ".pyd"))
            ):
                elsewhere.add(os.path.basename(path))  # the rest of the path is nobody's business
        elif shareable(root, settings, path, places):
            packed[path] = read_bytes(
                root,
                path,
                limits.NOTEBOOK_BYTES if path in notebooks else limits.DOWNLOAD_BYTES,
                "list it under `private` in site.toml, and tell readers where to get it",
            )
        else:
            (private if settings.is_private(path) else elsewhere).add(path)
    for path in packed.keys() - notebooks:
        if may_have_cells(path):
            from pinpress.site.downloads.notebook_copies import published_copy

            packed[path] = published_copy(root, path, packed[path])
    return DownloadFiles(packed, frozenset(private), frozenset(elsewhere))


def _read_by(root: Path, runs: Collection[Run]) -> set[str]:
    inputs = (i for run in runs if not run.result.frozen for i in run.result.inputs if i.own)
    read = {i.name for i in inputs if i.kind == "file" and (root / i.name).is_file()}
    if any(found.kind == "site" for run in runs for found in run.result.inputs):
        read |= _mentioned(root, read, [run.script for run in runs])
    return read


def _mentioned(root: Path, read: set[str], scripts: list[Script]) -> set[str]:
    """Where reads can't be seen: the files that the code names, and those that they name."""
    candidates = [
        path
        for folder in (*_SHAREABLE, *(posixpath.dirname(s.path) for s in scripts if s.notebook))
        for path in walk(root, folder, [])
        if "__pycache__" not in path
    ]
    found = set(read)
    texts = [script.source for script in scripts] + [
        (root / path).read_text("utf-8", "replace")
        for path in sorted(read)
        if folders.within(path, folders.CODE)
    ]
    for text in texts:
        for path in candidates:
            if path not in found and posixpath.basename(path) in text:
                found.add(path)
                if folders.within(path, folders.CODE):
                    texts.append((root / path).read_text("utf-8", "replace"))
    return found
