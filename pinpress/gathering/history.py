"""Gives a document that has no snapshot what git's history says of its numbers."""

import shutil
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from pinpress import limits
from pinpress.facts.index import Facts
from pinpress.files import digest
from pinpress.gathering.caching import NoStore, user_store
from pinpress.gathering.file_history import FileHistory
from pinpress.gathering.git import Commit, Repositories, Repository
from pinpress.gathering.looking_back import CUT_SHORT, UNREADABLE, Look
from pinpress.gathering.searching.skimming import Skim
from pinpress.model.documents import Document
from pinpress.model.problems import UsageError
from pinpress.model.runs import OWN_CODE
from pinpress.model.snapshots import Snapshot
from pinpress.store import Store

NO_GIT = "git is not installed, so no history was read"
NO_REPOSITORY = "no git history was found, so numbers were compared with today's results alone"
SHALLOW = "this clone is shallow, so only part of the history was read"


class History:
    """`since` is the one revision to compare with. `notes` say what limited the look.
    If it `remembers`, what it learns is kept in the user's cache."""

    def __init__(
        self, root: Path, repositories: Repositories, since: str = "", *, remembers: bool = True
    ) -> None:
        self._root, self._repositories, self._since = root, repositories, since
        self._remembers = remembers
        self._starts: dict[Path, Commit | None] = {}
        self._pasts: dict[Path, FileHistory] = {}
        self.notes: set[str] = set()

    def before(self, data: bytes, document: Document, facts: Facts) -> Snapshot | None:
        """Only saved outputs and files of results have a past: old code is never run."""
        files = {name: run for name, run in facts.runs.items() if name != OWN_CODE}
        if not facts.runs or not all(run.result.saved for run in facts.runs.values()):
            return None
        repository, start = self._start_of(document.path)
        if not (repository and start):
            return None
        paths = (document.path, *(run.script.path for run in files.values()))
        names = [repository.path_of((self._root / path).resolve()) for path in paths]
        key = digest(
            data,
            start.id,
            self._since,
            *names,
            *(f"{r.result.digest} {r.result.found}" for r in files.values()),
        )
        if (known := self._store.get(key)) is None:
            gaps, past = repository.gaps, self._past_of(repository)
            look = Look(repository, past, self._store, data, document, facts)
            found = look.back_from(start, names, only=bool(self._since))
            known = found, look.notes | ({UNREADABLE} if repository.gaps > gaps else set())
            if not (UNREADABLE in known[1] or repository.is_shallow):  # more may be fetched later
                self._store.put(key, known)
        self.notes |= known[1]
        before: Snapshot | None = known[0]
        return before

    def moment(self, path: str) -> str | None:
        """Names all that a look at a file's past goes by. None if more of it may be fetched."""
        repository, start = self._start_of(path)
        if not (repository and start):
            return ""
        name = repository.path_of((self._root / path).resolve())
        then = name if repository.blob(start.id, name) else repository.name_in(start, name)
        return None if repository.is_shallow else digest(start.id, self._since, then)

    @cached_property
    def _store(self) -> Store:
        return user_store("history") if self._remembers else NoStore()

    def _start_of(self, path: str) -> tuple[Repository | None, Commit | None]:
        repository = self._repositories.holding((self._root / path).resolve().parent)
        if obstacle := _obstacle(repository):
            if self._since:
                raise UsageError(
                    f"--since: {obstacle if repository else 'this is no git repository'}"
                )
            self.notes.add(obstacle)
        if obstacle or not repository:
            return None, None
        if repository.top not in self._starts:
            start = self._starts[repository.top] = repository.commit(self._since or "HEAD")
            if self._since and not start:
                fetch = "; a shallow clone may have to fetch it" if repository.is_shallow else ""
                raise UsageError(f"--since: there is no revision {self._since}{fetch}")
            self.notes |= {NO_REPOSITORY} if not start else set()
            self.notes |= {SHALLOW} if not self._since and repository.is_shallow else set()
        return repository, self._starts[repository.top]

    def earlier(self, repository: Repository, paths: Sequence[str]) -> Iterator[tuple[str, Skim]]:
        """What these files once held, for the search for results."""
        _, start = self._start_of(str(repository.top / "file"))
        if not start:
            return
        gaps, past = repository.gaps, self._past_of(repository)
        if self._since:
            then, now = (repository.blobs(commit, paths) for commit in (start.id, "HEAD"))
            skims = (
                (path, past.skim(path, blob))
                for path, blob in then.items()
                if blob != now.get(path)
            )
            yield from ((path, skim) for path, skim in skims if skim)
        uncommitted = repository.uncommitted(paths)
        skims = ((path, past.skim(path, blob)) for path, blob in uncommitted.items())
        yield from ((path, skim) for path, skim in skims if skim)
        if not self._since:
            earlier = past.earlier(paths)
            yield from islice(earlier, limits.SKIMMED_VERSIONS)
            is_cut_short = next(earlier, None) or past.timeline.is_cut_short
            self.notes |= {CUT_SHORT} if is_cut_short else set()
        self.notes |= {UNREADABLE} if repository.gaps > gaps else set()

    def _past_of(self, repository: Repository) -> FileHistory:
        if repository.top not in self._pasts:
            self._pasts[repository.top] = FileHistory(repository, self._store)
        return self._pasts[repository.top]


def _obstacle(repository: Repository | None) -> str:
    if repository is None:
        return NO_REPOSITORY
    if not shutil.which("git"):
        return NO_GIT
    return repository.refusal and f"git would not read the history: {repository.refusal}"
