"""Goes through one document's earlier versions, and gives what they say as a snapshot."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from pinpress import limits
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.recalling import Recall
from pinpress.documents.backticks import with_numbers_in_backticks
from pinpress.documents.reading import read_document
from pinpress.facts.index import Facts
from pinpress.files import digest
from pinpress.garbage import remembered
from pinpress.gathering.file_history import FileHistory
from pinpress.gathering.git import Commit, Repository
from pinpress.gathering.glances import Glance, glance_at
from pinpress.gathering.result_files import results_in
from pinpress.gathering.searching.skimming import POINTER, Sought
from pinpress.gathering.sources import saved_run
from pinpress.gathering.timeline import Version
from pinpress.model.documents import Document
from pinpress.model.problems import SiteError
from pinpress.model.runs import OWN_CODE, Run
from pinpress.model.snapshots import Snapshot
from pinpress.store import Store

UNREADABLE = "some old versions are damaged, absent or in Git LFS, and were passed over"
STRIPPED = "some notebooks were committed without their outputs, so their results have no history"
CUT_SHORT = (
    f"the history was cut short: at most {limits.VERSIONS} versions of a file were read,"
    f" in the last {limits.COMMITS:,} commits"
)


class _Then(NamedTuple):
    """A document with its results, as one commit had them."""

    document: Document
    runs: dict[str, Run]


class Look:
    """At one document. `notes` say what limited it."""

    def __init__(
        self,
        repository: Repository,
        past: FileHistory,
        store: Store,
        data: bytes,
        document: Document,
        facts: Facts,
    ) -> None:
        self._repository, self._past, self._store = repository, past, store
        self._data, self._document, self._facts = data, document, facts
        self._files = {name: run for name, run in facts.runs.items() if name != OWN_CODE}
        self._names: dict[str, list[str]] = {}  # by run, and "" for the document: what git calls it
        self._results = remembered(self._results_in)
        self.notes: set[str] = set()

    def back_from(self, start: Commit, paths: Sequence[str], *, only: bool) -> Snapshot | None:
        """`paths` are the document's and then its files', from the top of the repository.
        `only` leaves out the commits before the first."""
        repository, there = self._repository, self._repository.blobs(start.id, paths)
        for key, path in zip(("", *self._files), paths, strict=True):
            self._names[key] = [path if path in there else repository.name_in(start, path)]
        if not repository.blobs(start.id, self._names[""]):
            return None  # it is not tracked
        recall = Recall(self._document, self._facts)
        note = f"in {start}" if only else f"in {start}, the last commit"
        latest = self._opened(start)
        is_as_today = latest is None or _digests(latest.runs) == _digests(self._facts.runs)
        if latest and not is_as_today:
            self.notes |= {STRIPPED} if _are_stripped(latest.runs, self._facts.runs) else set()
            recall.take_whole(latest.document, Facts(*latest), note)
        if self._files and latest and (numbers := recall.unexplained(recall.open)):
            runs = None if is_as_today and latest.document is self._document else latest.runs
            holders = self._all_files if only else self._holders
            recall.take_files(numbers, latest.document, runs, note, holders)
        if recall.open and not only and OWN_CODE in self._facts.runs:
            self._through_its_outputs(recall)
        if recall.open and not only and self._files:
            self._through_its_files(recall)
        before = recall.before
        return before if before.ties or any(before.results) else None

    def _through_its_outputs(self, recall: Recall) -> None:
        commits = self._repository.versions(self._names[""][0], limits.VERSIONS + 1)
        self.notes |= {CUT_SHORT} if len(commits) > limits.VERSIONS else set()
        self._names[""] += (commit.path for commit in commits)
        tried = self._glance(commits[0]).digests if commits else set()
        for later, commit in pairwise(commits[: limits.VERSIONS]):
            glance = self._glance(commit)
            likely = [mention for mention in recall.open if glance.may_explain(mention, tried)]
            tried |= glance.digests
            if (numbers := recall.unexplained(likely)) and (then := self._opened(commit)):
                recall.take(numbers, *then, f"until {later}")

    def _through_its_files(self, recall: Recall) -> None:
        """Each time that one of them lost a number that the document still has."""
        for commit, versions in self._changes():
            sought = [Sought(mention.number, mention.digits) for mention in recall.open]
            lost = zip(*(self._past.lost(version, sought) for version in versions), strict=True)
            likely = [m for m, gone in zip(recall.open, lost, strict=True) if any(gone)]
            numbers = [mention for mention in likely if self._holders(mention)]
            parent = self._past.timeline.commits.get(commit.parent)
            if numbers and parent and (then := self._opened(parent, numbers)):
                recall.take_files(numbers, *then, f"until {commit}", self._holders)

    def _changes(self) -> Iterator[tuple[Commit, list[Version]]]:
        """The latest first."""
        past, found = self._past, dict[Commit, list[Version]]()
        for key, names in self._names.items():
            names += (version.earlier_path for version in past.versions(names[0]))
            versions = past.replacements(names[0]) if key else []
            is_cut_short = len(versions) > limits.VERSIONS or past.timeline.is_cut_short
            self.notes |= {CUT_SHORT} if is_cut_short else set()
            for version in versions[: limits.VERSIONS]:
                found.setdefault(version.commit, []).append(version)
        self.notes |= {UNREADABLE} if past.timeline.has_gaps else set()
        return iter(sorted(found.items(), key=lambda item: past.timeline.age(item[0])))

    def _all_files(self, mention: Mention) -> list[str]:
        return [run.script.label for run in self._files.values()]

    def _holders(self, mention: Mention) -> list[str]:
        digits = mention.passage.text[slice(*mention.number.digits)]
        if (commit := self._past.commit_that_wrote(self._names[""][0], digits)) is None:
            return []
        number = Sought(mention.number, mention.digits)
        return [
            run.script.label
            for key, run in self._files.items()
            if self._past.held_in(commit, self._names[key][0], number)
        ]

    def _opened(self, commit: Commit, numbers: Sequence[Mention] = ()) -> _Then | None:
        """With `numbers`, the notebooks that had none of them are left out, to save time."""
        there = self._repository.blobs(commit.id, [n for ns in self._names.values() for n in ns])
        blobs = {
            key: blob
            for key, names in self._names.items()
            if (blob := next(filter(None, map(there.get, names)), None))
        }
        if not (data := self._repository.read(blobs[""]) if "" in blobs else b""):
            return None
        try:
            document = self._document if data == self._data else self._read(data)
        except SiteError:
            self.notes.add(UNREADABLE)
            return None
        own = self._facts.runs.get(OWN_CODE)
        own = own if own is None or document is self._document else saved_run(document)
        runs = {OWN_CODE: own} if own else {}
        wanted = {label for mention in numbers for label in self._holders(mention)}
        for key, run in self._files.items():
            is_needed = not (numbers and run.script.source) or run.script.label in wanted
            if key in blobs and is_needed and (old := self._results(key, blobs[key])):
                runs[key] = old
        return _Then(document, runs)

    def _read(self, data: bytes) -> Document:
        return with_numbers_in_backticks(read_document(self._document.path, data))

    def _results_in(self, key: str, blob: str) -> Run | None:
        script, result = today = self._files[key]
        data = self._repository.read(blob)
        if digest(data) == result.digest:
            return today
        try:
            if not data.startswith(POINTER):
                return results_in(script.path, data, script.label, found=result.found)
        except SiteError:
            pass
        self.notes.add(UNREADABLE)
        return None

    def _glance(self, commit: Commit) -> Glance:
        if (blob := self._repository.blob(commit.id, commit.path)) is None:
            return glance_at(b"")
        glance: Glance | None = self._store.get(blob)
        if glance is None:
            glance = glance_at(data := self._repository.read(blob))
            self._store.put(blob, glance) if data else None
        return glance


def _are_stripped(then: Mapping[str, Run], now: Mapping[str, Run]) -> bool:
    """As nbstripout leaves a notebook: with its cells, and none of the outputs that it has now."""
    shown = (
        (run.result.cells, now[name].result.cells) for name, run in then.items() if name in now
    )
    return any(old and not any(old) and any(new) for old, new in shown)


def _digests(runs: Mapping[str, Run]) -> dict[str, str]:
    return {name: run.result.digest for name, run in runs.items()}
