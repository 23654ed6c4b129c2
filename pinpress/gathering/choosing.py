"""Gives a document of no site the scripts and the files of results that it is checked against.

Those that a command or pyproject.toml names come first, then those that its snapshot records, and
then those that a search finds.
"""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pinpress.documents.reading import format_of
from pinpress.documents.text import decode, read_bytes
from pinpress.files import relative_path
from pinpress.gathering.against import Against
from pinpress.gathering.pins_files import pins_file
from pinpress.gathering.result_files import result_file, results_in
from pinpress.gathering.searching.search import Search
from pinpress.gathering.searching.skimming import Skim, UnfitError, content
from pinpress.model.documents import Document
from pinpress.model.problems import SiteError, count
from pinpress.model.runs import Run, Script
from pinpress.snapshots.old_formats import OldSnapshot
from pinpress.snapshots.reading import read_snapshot


class Wanted(NamedTuple):
    """What a command asks for one document."""

    against: Against | None  # None if nothing is named for it, not even an empty list
    folder: Path  # which is searched, outside git
    only_if: frozenset[str] = frozenset()  # it is left out unless it rests on one of these files


class Pinned(NamedTuple):
    """What a document's snapshot means for the choice."""

    against: tuple[str, ...] = ()
    is_old: bool = False  # an earlier release wrote it, and it is checked as that release did


class ResultFiles:
    """Each file is read once. Only if it is `pinning` is an old snapshot no bar to a search."""

    def __init__(self, root: Path, search: Search, *, pinning: bool = False) -> None:
        self._root, self._search, self._pinning = root, search, pinning
        self._read: dict[tuple[str, str, bool], Run] = {}
        self._passed_over: dict[str, str] = {}

    def pinned(self, path: str) -> Pinned:
        with suppress(SiteError):  # which the check reports
            snapshot = read_snapshot(self._root, pins_file(self._root, path))
            if isinstance(snapshot, OldSnapshot):
                return Pinned((), not self._pinning)
            paths = (
                (posixpath.join(posixpath.dirname(path), p) for p in snapshot.against)
                if snapshot
                else ()
            )
            return Pinned(tuple(map(posixpath.normpath, paths)))
        return Pinned()

    def of(
        self, document: Document, wanted: Wanted, pinned: Pinned, *, has_outputs: bool
    ) -> Iterator[Script | Run]:
        if wanted.against is not None:
            yield from (self._named(document, path) for path in wanted.against.named)
            yield from self._those_fit(document, wanted.against.selected, found=False)
        elif pinned.against:
            yield from self._recorded(document, pinned.against)
        elif not (has_outputs or pinned.is_old or format_of(document.path) in ("py", "ipynb")):
            paths = self._search.files_for(document, wanted.folder)
            yield from self._those_fit(document, paths, found=True)

    def _label(self, document: Document, path: str) -> str:
        """From the document, so that its snapshot reads the same from any folder."""
        return relative_path(self._root / path, (self._root / document.path).parent)

    def _named(self, document: Document, path: str) -> Script | Run:
        key = path, self._label(document, path), False
        if format_of(path) == "py":
            return Script(path, decode(path, read_bytes(self._root, path)).text, key[1])
        if key not in self._read:
            self._read[key] = result_file(self._root, path, key[1])
        return self._read[key]

    def _recorded(self, document: Document, paths: Iterable[str]) -> Iterator[Script | Run]:
        """A search may have chosen them. If one is gone, so are the sources that were in it."""
        for path in paths:
            if not (self._root / path).exists():
                self._passed_over[path] = "missing"
            elif isinstance(source := self._named(document, path), Run):
                yield source._replace(result=replace(source.result, found=True))
            else:
                yield source

    def _those_fit(self, document: Document, paths: Iterable[str], *, found: bool) -> Iterator[Run]:
        for path in (path for path in paths if path != document.path):
            key = path, self._label(document, path), found
            try:
                if key not in self._read:
                    data = content(self._root / path)
                    if not found and Skim(path, data).is_a_data_set:
                        raise UnfitError("a data set")
                    self._read[key] = results_in(path, data, key[1], found=found)
                yield self._read[key]
            except (UnfitError, SiteError) as error:
                self._passed_over[path] = error.flaw if isinstance(error, UnfitError) else "damaged"

    @property
    def notes(self) -> set[str]:
        """One file is named for each reason to pass over some."""
        reasons = self._search.passed_over | self._passed_over
        counts = Counter(reasons.values())
        first = {reason: path for path, reason in sorted(reasons.items(), reverse=True)}
        parts = (
            f"{n:,} {why} ({first[why]}{', …' * (n > 1)})" for why, n in sorted(counts.items())
        )
        note = (
            f"passed over {count(len(reasons), 'file')} that may hold results: {', '.join(parts)}"
        )
        return self._search.notes | ({note} if reasons else set())
