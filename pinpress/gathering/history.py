"""Goes through a document's earlier versions, and gives what they say as a snapshot."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pinpress import limits
from pinpress.checks.recalling import Recall
from pinpress.documents.reading import is_notebook_file, read_document
from pinpress.facts.index import Facts
from pinpress.files import digest
from pinpress.gathering.caching import NoStore, user_store
from pinpress.gathering.git import Commit, Repositories, Repository
from pinpress.gathering.glances import Glance, glance_at
from pinpress.gathering.result_files import results_in
from pinpress.gathering.sources import saved_run
from pinpress.model.documents import Document
from pinpress.model.problems import SiteError, UsageError
from pinpress.model.runs import Run
from pinpress.model.snapshots import Snapshot
from pinpress.store import Store

_POINTER = b"version https://git-lfs"
NO_GIT = "git is not installed, so no history was read"
NO_REPOSITORY = "no git history was found, so numbers were compared with today's results alone"
SHALLOW = "this clone is shallow, so only part of the history was read"
UNREADABLE = "some old versions are damaged, absent or in Git LFS, and were passed over"
STRIPPED = "some notebooks were committed without their outputs, so their results have no history"
CUT_SHORT = f"the history was cut short: only the last {limits.VERSIONS} versions were read"


class _Version(NamedTuple):
    commit: Commit
    blobs: tuple[str | None, ...]  # of the document, and of each file of results
    until: str  # when the next one came


class History:
    """`since` is the one revision to compare with. `notes` say what limited the look.
    If it `remembers`, what it learns is kept in the user's cache."""

    def __init__(
        self, root: Path, repositories: Repositories, since: str = "", *, remembers: bool = True
    ) -> None:
        self._root, self._repositories, self._since = root, repositories, since
        self._remembers = remembers
        self._starts: dict[Path, Commit | None] = {}
        self.notes: set[str] = set()

    def before(self, data: bytes, document: Document, facts: Facts) -> Snapshot | None:
        """Only saved outputs and files of results have a past: old code is never run."""
        files = {name: run for name, run in facts.runs.items() if name != "post"}
        if not facts.runs or not all(run.result.saved for run in facts.runs.values()):
            return None
        repository, start = self._start_of(document.path)
        if not (repository and start):
            return None
        paths = (document.path, *(run.script.path for run in files.values()))
        names = [repository.path_of((self._root / path).resolve()) for path in paths]
        key = digest(
            data, start.id, self._since, *names, *(r.result.digest for r in files.values())
        )
        if (known := self._store.get(key)) is None:
            gaps, look = repository.gaps, _Look(repository, self._store, data, document, facts)
            found = look.through(list(self._versions(repository, start, names, look.notes)))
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

    def _versions(
        self, repository: Repository, start: Commit, names: Sequence[str], notes: set[str]
    ) -> Iterator[_Version]:
        """The latest first. Each is one in which the document or a file of results changed."""
        names = [n if repository.blob(start.id, n) else repository.name_in(start, n) for n in names]
        if self._since:
            yield _Version(start, tuple(repository.blob(start.id, n) for n in names), f"in {start}")
            return
        logs = [repository.versions(name, limits.VERSIONS + 1) for name in names]
        called = [
            dict.fromkeys([n, *(c.path for c in log)]) for n, log in zip(names, logs, strict=True)
        ]
        commits = {c.id: c for log in logs for c in log}.values()
        notes |= {CUT_SHORT} if len(commits) > limits.VERSIONS else set()
        ordered = sorted(commits, key=lambda commit: -commit.time)[: limits.VERSIONS]
        until, seen = f"in {start}, the last commit", set()
        for commit in (start, *ordered):
            blobs = tuple(
                next(filter(None, (repository.blob(commit.id, n) for n in known)), None)
                for known in called
            )
            if blobs not in seen:
                yield _Version(commit, blobs, until)
            seen.add(blobs)
            until = f"until {commit}"


def _obstacle(repository: Repository | None) -> str:
    if repository is None:
        return NO_REPOSITORY
    if not shutil.which("git"):
        return NO_GIT
    return repository.refusal and f"git would not read the history: {repository.refusal}"


class _Look:
    """At one document."""

    def __init__(
        self,
        repository: Repository,
        store: Store,
        data: bytes,
        document: Document,
        facts: Facts,
    ) -> None:
        self._repository, self._store = repository, store
        self._data, self._document, self._facts = data, document, facts
        self._files = {name: run for name, run in facts.runs.items() if name != "post"}
        self.notes: set[str] = set()

    def through(self, versions: Sequence[_Version]) -> Snapshot | None:
        if not versions[0].blobs[0] and len(versions) == 1:
            return None  # it is not tracked
        recall = Recall(self._document, self._facts)
        if not self._is_as_today(versions[0]) and (latest := self._opened(versions[0])):
            document, runs = latest
            self.notes |= {STRIPPED} if _are_stripped(runs, self._facts.runs) else set()
            if _digests(runs) != _digests(self._facts.runs):
                recall.take_whole(document, Facts(document, runs), versions[0].until)
        tried = set() if self._files or not recall.open else self._glance(versions[0]).digests
        for version in versions[1:] if recall.open else ():
            likely = recall.open
            if not self._files:
                glance = self._glance(version)
                likely = [mention for mention in likely if glance.may_explain(mention, tried)]
                tried |= glance.digests
            if (numbers := recall.unexplained(likely)) and (then := self._opened(version)):
                recall.take(numbers, *then, version.until)
        before = recall.before
        return before if before.ties or any(before.results) else None

    def _is_as_today(self, version: _Version) -> bool:
        blob = version.blobs[0]
        return not self._files and blob is not None and self._repository.read(blob) == self._data

    def _opened(self, version: _Version) -> tuple[Document, dict[str, Run]] | None:
        path, blob = self._document.path, version.blobs[0]
        try:
            document = read_document(path, self._repository.read(blob)) if blob else None
            if document is None:
                return None
            own = saved_run(document) if is_notebook_file(path) else None
            runs = {"post": own} if own else {}
            for (name, run), found in zip(self._files.items(), version.blobs[1:], strict=True):
                if found:
                    runs[name] = results_in(run.script.path, self._results(found), run.script.label)
        except SiteError:
            self.notes.add(UNREADABLE)
            return None
        return document, runs

    def _results(self, blob: str) -> bytes:
        if (data := self._repository.read(blob)).startswith(_POINTER):
            raise SiteError
        return data

    def _glance(self, version: _Version) -> Glance:
        blob = version.blobs[0]
        if blob is None:
            self.notes |= {UNREADABLE} if version.commit.path else set()
            return glance_at(b"")
        glance: Glance | None = self._store.get(blob)
        if glance is None:
            self._store.put(blob, glance := glance_at(self._repository.read(blob)))
        return glance


def _are_stripped(then: Mapping[str, Run], now: Mapping[str, Run]) -> bool:
    """As nbstripout leaves a notebook: with its cells, and none of the outputs that it has now."""
    shown = (
        (run.result.cells, now[name].result.cells) for name, run in then.items() if name in now
    )
    return any(old and not any(old) and any(new) for old, new in shown)


def _digests(runs: Mapping[str, Run]) -> dict[str, str]:
    return {name: run.result.digest for name, run in runs.items()}
