"""Chooses a document's files of results among those of its repository."""

import posixpath
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from pinpress import limits
from pinpress.files import relative_path
from pinpress.gathering.git import Repositories, Repository
from pinpress.gathering.history import History
from pinpress.gathering.searching import listing
from pinpress.gathering.searching.evidence import Evidence
from pinpress.gathering.searching.skimming import Skim, UnfitError, content
from pinpress.model.documents import Document

TOO_MANY = "past the limit on what is searched"
IN_A_CROWD = "in a folder of hundreds"


class Search:
    """With no `history`, only what the files hold today counts. `passed_over` has the reason for
    each file that could not be used, and `notes` say what else limited the search."""

    def __init__(self, root: Path, repositories: Repositories, history: History | None) -> None:
        self._root, self._repositories, self._history = root, repositories, history
        self._shelves: dict[Path, _Shelf] = {}
        self.passed_over: dict[str, str] = {}
        self.notes: set[str] = set()

    def files_for(self, document: Document, folder: Path) -> list[str]:
        """The likeliest first. Outside git, the `folder` stands for the repository."""
        file = (self._root / document.path).resolve()
        repository = self._repositories.holding(file.parent)
        repository = None if repository and repository.refusal else repository
        top = repository.top if repository else folder.resolve()
        evidence = Evidence(document, relative_path(file, top))
        if not evidence.has_results:
            return []
        if top not in self._shelves:
            self._shelves[top] = _Shelf(top, repository)
        shelf = self._shelves[top]
        found = self._candidates(shelf, evidence, shelf.project_of(relative_path(file, top)))
        found, rest = shelf.within_limits(found)
        start = relative_path(top, self._root)
        for path, reason in (shelf.unfit | dict.fromkeys(rest, TOO_MANY)).items():
            self.passed_over[posixpath.normpath(f"{start}/{path}")] = reason
        if not shelf.is_whole:
            self.notes.add(f"only the first {limits.WALKED_FILES:,} files of {start} were searched")
        return [posixpath.normpath(f"{start}/{path}") for path in found]

    def _candidates(self, shelf: "_Shelf", evidence: Evidence, project: str) -> list[str]:
        """With a file go the others of its kind, as of other runs or models. Those, and labels
        alone, say little in another project of the repository."""
        named = dict.fromkeys(evidence.named([*shelf.paths, *shelf.logs])[: limits.SKIMMED_FILES])
        skims = [skim for path in (named | shelf.searched) if (skim := shelf.skim(path))]
        found = {
            skim.path: skim
            for skim in skims
            if (skim.path in named and _may_be_named(skim)) or evidence.holds_its_numbers(skim)
        }
        if self._history and shelf.repository:
            others = {skim.path: skim for skim in skims if skim.path not in found}
            for path, old in self._history.earlier(shelf.repository, list(others)):
                if path not in found and evidence.holds_its_numbers(old):
                    found[path] = others[path]
        near = [skim for skim in skims if skim.path not in found and skim.path.startswith(project)]
        by_labels = [skim.path for skim in near if evidence.has_its_labels(skim)]
        kinds = {skim.kind for skim in found.values() if skim.kind}
        return list(
            dict.fromkeys(
                [*found, *by_labels, *(s.path for s in near if kinds and s.kind in kinds)]
            )
        )


def _may_be_named(skim: Skim) -> bool:
    """A document names its data too."""
    return not skim.long or listing.is_called_results(posixpath.basename(skim.path))


class _Shelf:
    """The files of one repository or folder, each of which is read once."""

    def __init__(self, top: Path, repository: Repository | None) -> None:
        self.top, self.repository = top, repository
        self._all, self.is_whole = (repository.files(), True) if repository else listing.walked(top)
        self._items = listing.in_data_sets(
            [p for p in self._all if p.lower().endswith(listing.ENDINGS)]
        )
        self.paths = [p for p in self._all if p in self._items or listing.may_hold_results(p)]
        self.logs = list(filter(listing.may_be_a_log, self._all))  # of use only if they are named
        self.unfit: dict[str, str] = {}
        self._skims: dict[str, Skim | None] = {}
        self._room = limits.SKIMMED_BYTES

    @cached_property
    def searched(self) -> dict[str, None]:
        ordered = listing.likeliest_first(p for p in self.paths if p not in self._items)
        self.unfit |= dict.fromkeys(self._items - self._skims.keys(), IN_A_CROWD)
        rest = ordered[limits.SKIMMED_FILES :]
        self.unfit |= dict.fromkeys((path for path in rest if path not in self._skims), TOO_MANY)
        return dict.fromkeys(ordered[: limits.SKIMMED_FILES])

    def project_of(self, document: str) -> str:
        """The nearest folder around it that has a README, as a start of paths."""
        folder, projects = posixpath.dirname(document), listing.projects(self._all)
        while folder and folder not in projects:
            folder = posixpath.dirname(folder)
        return f"{folder}/" if folder else ""

    def within_limits(self, paths: Sequence[str]) -> tuple[list[str], list[str]]:
        """Those that one document is checked against, and the rest."""
        kept, room = list[str](), limits.FOUND_VALUES
        for path in paths:
            values = len(skim.sizes) if (skim := self.skim(path)) else 0
            if len(kept) < limits.FOUND_FILES and (values <= room or not kept):
                kept.append(path)
                room -= values
        return kept, [path for path in paths if path not in kept]

    def skim(self, path: str) -> Skim | None:
        """None for a data set, prose, or a file that is unfit."""
        if path not in self._skims:
            self._skims[path] = None
            self.unfit[path] = TOO_MANY
            try:
                if self._room > 0:
                    self._room -= len(data := content(self.top / path))
                    skim = Skim(path, data)
                    self._skims[path] = None if skim.is_a_data_set or skim.is_prose else skim
                    del self.unfit[path]
            except UnfitError as error:
                self.unfit[path] = error.flaw
        return self._skims[path]
