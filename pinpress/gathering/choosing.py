"""Gives a document of no site the scripts and the files of results that it is checked against."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pinpress.documents.reading import format_of
from pinpress.documents.text import decode, read_bytes
from pinpress.files import relative_path
from pinpress.gathering.against import Against
from pinpress.gathering.result_files import result_file, results_in
from pinpress.gathering.searching.skimming import Skim, UnfitError, content
from pinpress.model.documents import Document
from pinpress.model.problems import SiteError, count
from pinpress.model.runs import Run, Script


class Wanted(NamedTuple):
    """What a command asks for one document."""

    against: Against | None = None  # None if nothing is named for it, not even an empty list
    only_if: frozenset[str] = frozenset()  # it is left out unless it rests on one of these files


class ResultFiles:
    """Each file is read once. `passed_over` has the reason for each that could not be used."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._read: dict[tuple[str, str], Run] = {}
        self.passed_over: dict[str, str] = {}

    def of(self, document: Document, wanted: Wanted) -> Iterator[Script | Run]:
        named, selected = wanted.against or Against()
        for path in named:
            label = self._label(document, path)
            if format_of(path) == "py":
                yield Script(path, decode(path, read_bytes(self._root, path)).text, label)
                continue
            if (path, label) not in self._read:
                self._read[path, label] = result_file(self._root, path, label)
            yield self._read[path, label]
        runs = (self._if_fit(document, path) for path in selected if path != document.path)
        yield from filter(None, runs)

    def _label(self, document: Document, path: str) -> str:
        """From the document, so that its snapshot reads the same from any folder."""
        return relative_path(self._root / path, (self._root / document.path).parent)

    def _if_fit(self, document: Document, path: str) -> Run | None:
        key = path, self._label(document, path)
        try:
            if key not in self._read:
                if Skim(path, data := content(self._root / path)).is_a_data_set:
                    raise UnfitError("a data set")
                self._read[key] = results_in(path, data, key[1])
        except (UnfitError, SiteError) as error:
            self.passed_over[path] = error.flaw if isinstance(error, UnfitError) else "damaged"
        return self._read.get(key)

    @property
    def notes(self) -> set[str]:
        """One file is named for each reason."""
        counts = Counter(self.passed_over.values())
        first = {reason: path for path, reason in sorted(self.passed_over.items(), reverse=True)}
        parts = (
            f"{n:,} {why} ({first[why]}{', …' * (n > 1)})" for why, n in sorted(counts.items())
        )
        files = count(len(self.passed_over), "file")
        return (
            {f"passed over {files} that may hold results: {', '.join(parts)}"} if counts else set()
        )
