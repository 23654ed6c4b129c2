"""What the files of results in one repository held in the past."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from pinpress import limits
from pinpress.gathering.git import Commit, Repository
from pinpress.gathering.searching.skimming import Skim, Sought, UnfitError, size_limit
from pinpress.gathering.timeline import Timeline, Version
from pinpress.store import Store

_PROSE_VERSIONS = 300


class FileHistory:
    """Paths are from the top of the repository. An old version that can't be read counts among
    the repository's `gaps`."""

    def __init__(self, repository: Repository, store: Store) -> None:
        self._repository, self._store = repository, store
        self.versions = cache(lambda path: self.timeline.versions(path))
        self._text = cache(lambda blob: repository.read(blob).decode(errors="replace"))
        self._skims: dict[str, Skim | None] = {}

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self._repository)

    def replacements(self, path: str) -> list[Version]:
        """The versions that changed the file's content, the latest first."""
        return [v for v in self.versions(path) if v.earlier and v.earlier != v.blob]

    def skim(self, path: str, blob: str) -> Skim | None:
        if blob not in self._skims:
            is_slow, found = path.lower().endswith(".ipynb"), None
            try:
                found = self._store.get(f"skim {blob}") if is_slow else None
                if found is None and (data := self._repository.read(blob, size_limit(path))):
                    found = Skim(path, data)
                    self._store.put(f"skim {blob}", found) if is_slow else None
            except UnfitError:
                pass
            self._skims[blob] = found
        self._repository.gaps += self._skims[blob] is None and not blob.startswith(_EMPTY)
        return self._skims[blob]

    def earlier(self, paths: Iterable[str]) -> Iterator[tuple[str, Skim]]:
        """What these files held before each of their last changes."""
        for path in paths:
            for version in self.replacements(path)[: limits.VERSIONS]:
                if skim := self.skim(path, version.earlier):
                    yield path, skim

    def lost(self, version: Version, numbers: Sequence[Sought]) -> list[bool]:
        """Whether the change took each number out of the file."""
        old, new = (self.skim(version.path, blob) for blob in (version.earlier, version.blob))
        if not (old and new):
            return [bool(old and old.times(number)) for number in numbers]
        # With other rows, or the same values in other places, a count of them shows nothing.
        is_reshaped = old.rows != new.rows or (old.sizes == new.sizes and old.text != new.text)
        return [old.times(n) > (0 if is_reshaped else new.times(n)) for n in numbers]

    def commit_that_wrote(self, document: str, text: str) -> Commit | None:
        """Since which the document has had this number. None if it is not committed."""
        alone, found = re.compile(rf"(?<![\d.]){re.escape(text)}(?!\.?\d)"), None
        for version in self.versions(document)[:_PROSE_VERSIONS]:
            if not alone.search(self._text(version.blob)):
                break
            found = version.commit
        return found

    def held_in(self, commit: Commit, path: str, number: Sought) -> bool:
        """Then, or in the file's next version, since prose is often committed a moment sooner."""
        versions, age = self.versions(path), self.timeline.age
        later = [v for v in versions if age(v.commit) < age(commit)]
        blobs = [v.blob for v in versions[len(later) :][:1]]
        blobs += [blob for v in later[-1:] for blob in (v.earlier, v.blob) if blob]
        skims = (self.skim(path, blob) for blob in blobs)
        return not versions or any(skim and skim.times(number) for skim in skims)


_EMPTY = ("e69de29bb2d1d643", "473a0f4c3be8a936")  # the id of an empty file, by SHA-1 and SHA-256
