"""Opens an editor's text as a post or as a document of no site. It runs and writes nothing."""

import os
import time
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from copy import copy
from pathlib import Path
from typing import NamedTuple

from pinpress import limits
from pinpress.documents.reading import is_notebook_file, read_document, unsaved
from pinpress.facts.index import Facts
from pinpress.files import relative_path
from pinpress.gathering.caching import NoStore
from pinpress.gathering.choosing import ResultFiles, Wanted
from pinpress.gathering.finding import PYPROJECT, configured, mentions_documents
from pinpress.gathering.git import Repositories
from pinpress.gathering.history import History
from pinpress.gathering.loose import Loose
from pinpress.gathering.searching.search import Search
from pinpress.gathering.sources import saved_run
from pinpress.gathering.subjects import Subject
from pinpress.lsp.buffers import Buffer
from pinpress.lsp.notebooks import Joined, SavedNotebook
from pinpress.lsp.results import LastResults
from pinpress.model.accounts import snapshot_path
from pinpress.model.documents import Needs
from pinpress.model.problems import Location, Problem, SiteError, shell_word
from pinpress.model.runs import Run
from pinpress.site import folders
from pinpress.site.config.settings_file import read_settings
from pinpress.site.content.subjects import post_subjects
from pinpress.site.freezing.folder import frozen_folder
from pinpress.site.workspace import Workspace, is_built

Stamp = tuple[int, int, int] | None
_OF_GIT = (".git/HEAD", ".git/index", ".git/logs/HEAD")
_CLOCK_TICK = 20_000_000  # nanoseconds, by which a file's time may lag


class Asked(NamedTuple):
    """What the author has done in this editor about a document's code."""

    runs_cells: bool = False  # as `--run` does, for a document of no site
    recent: Mapping[str, Run] = {}


class Opened:
    """A document with its results and its snapshot, as the disk had them at one moment.

    With no `subject`, the `problems` say why. An `earlier` one lends its list of the site's files.
    """

    def __init__(
        self, file: Path, buffer: Buffer, asked: Asked, earlier: "Opened | None" = None
    ) -> None:
        started = time.time_ns() - _CLOCK_TICK
        self.root = root = _root_of(file)
        self.path = path = relative_path(file, root)
        self.subject: Subject | None = None
        self.problems: tuple[Problem, ...] = ()
        self.workspace: Workspace | None = None
        self.results = LastResults("loose-runs", asked.recent)
        self._notebook: SavedNotebook | None = None
        self._watched = {folders.SETTINGS, PYPROJECT, snapshot_path(path), f"{path}.pins"}
        if earlier and (earlier.root != root or earlier.is_behind()):
            earlier = None
        try:
            if buffer.is_notebook:
                self._watched.add(path)
                self._notebook = (earlier and earlier._notebook) or SavedNotebook(root, path)
            data, edited = self.joined(buffer)
            with unsaved(root / path, data):
                if self._is_a_post():
                    self._open_post(data, asked, earlier.workspace if earlier else None)
                else:
                    self._open_loose(asked.runs_cells or self._has_run(), looks_back=not edited)
                    if self._has_only_unrun_cells():
                        self._open_loose(True, looks_back=False)
        except SiteError as error:
            self.problems = error.problems
        above = (f / name for f in file.parents for name in (folders.SETTINGS, PYPROJECT))
        self._stamps = _stamps([*above, *(root / name for name in self._files())])
        # What was written while it was being read may have been missed.
        times = (stamp[0] for stamp in self._stamps.values() if stamp)
        self._is_torn = any(started <= changed <= time.time_ns() for changed in times)

    def joined(self, buffer: Buffer) -> Joined:
        """The bytes that the file would have if it were saved."""
        if self._notebook:
            return self._notebook.with_cells(buffer.parts)
        data = buffer.parts[0].text.encode(errors="replace")
        if len(data) > limits.POST_BYTES:
            raise Location(self.path).refuse(
                f"the text is larger than the limit of {limits.POST_BYTES // limits.MB} MB",
                "split it, or move what it embeds into files of their own",
            )
        return Joined(data, 0)

    def is_behind(self) -> bool:
        """Whether a file that it follows from has changed."""
        return self._is_torn or _stamps(self._stamps) != self._stamps

    def drop_index(self) -> None:
        """The index of results remembers a little of each check. The next check makes a new one."""
        if self.subject:
            self.subject = self.subject.copy()
            self.subject.facts = Facts(self.subject.document, self.subject.facts.runs)

    def other_script(self, name: str) -> dict[str, Run]:
        """A script of the site that the post does not name yet, if its results are up to date."""
        if not self.workspace:
            return {}
        scripts, _ = self.workspace.scripts.of(self.path, Needs(names=(name,)))
        last = LastResults("runs", {})
        found = last.results(self.workspace.project, NoStore(), scripts.values(), None).results
        return {} if last.out_of_date else {n: Run(s, found[s.id]) for n, s in scripts.items()}

    def _files(self) -> set[str]:
        problems = (*self.problems, *(self.subject.obstacles if self.subject else ()))
        named = {*(p.file for p in problems), *(script.path for script in self.results.scripts)}
        if self.subject:
            named |= {run.script.path for run in self.subject.facts.runs.values()}
            included = self.subject.document.source.included
            named |= {included.source.path} if included else set()
        return self._watched | self.results.watched | (named - {self.path})

    def _is_a_post(self) -> bool:
        if not (folders.within(self.path, *folders.PROSE) and folders.is_site(self.root)):
            return False
        return is_built(self.root, self.path, read_settings(self.root))

    def _open_post(self, data: bytes, asked: Asked, known: Workspace | None) -> None:
        root, path = self.root, self.path
        self.results = LastResults(
            "runs", asked.recent, lambda: saved_run(read_document(path, data), root=str(root))
        )
        self._watched |= {folders.CODE, frozen_folder(path)}
        self.workspace = copy(known) if known else Workspace(root, self.results, None)
        self.workspace.runner = self.results
        self._watched.update(*self.workspace.defaults_for(path).values())
        subjects, unreadable = post_subjects(self.workspace, [path], all_posts=False)
        self.subject, self.problems = next(iter(subjects), None), unreadable.get(path, ())
        if self.subject and path in self.workspace.frozen:
            scripts, _ = self.workspace.scripts.of(path, self.subject.document.needs)
            read = (i.name for run in self.subject.facts.runs.values() for i in run.result.inputs)
            self._watched |= {*read, *(s.path for s in scripts.values() if not s.document)}

    def _has_run(self) -> bool:
        """A notebook has its own outputs. Other cells have only those of their last run."""
        store = self.results.store(self.root)
        return not is_notebook_file(self.path) and store.get(self.path) is not None

    def _has_only_unrun_cells(self) -> bool:
        """Then it is opened as under `--run`, so that its claims wait for them, and don't fail."""
        subject = self.subject
        is_bare = subject and not (subject.facts.runs or self.results.scripts)
        return bool(subject and is_bare and subject.document.needs.own)

    def _open_loose(self, run: bool, *, looks_back: bool) -> None:
        """History is slow to read, and says nothing of outputs that are out of date."""
        root, path = self.root, self.path
        against, folder = configured(root).get(path), (root / path).parent
        arguments = " ".join([shell_word(path), *["--run"] * run])
        with closing(Repositories()) as repositories:
            history = History(root, repositories, remembers=False)
            files = ResultFiles(root, Search(root, repositories, history))
            loose = Loose(
                root,
                self.results,
                {path: Wanted(against, folder)},
                files=files,
                run=run,
                arguments=lambda _: arguments,
                history=history,
                looks_back=looks_back,
            )
            self.subject = next(loose.subjects(), None)
            repository = repositories.holding(folder)
        self.problems = loose.unreadable.get(path, ())
        named = [*files.pinned(path).against, *(against.named if against else ())]
        selected = against.selected if against else ()
        self._watched |= {*named, *(os.path.dirname(file) for file in selected)}
        self._watched |= {str(repository.top / n) for n in _OF_GIT} if repository else {str(folder)}


def _root_of(file: Path) -> Path:
    """Its site, the project that lists documents, or its repository; or else its own folder."""
    for folder in file.parents:
        with suppress(OSError):
            if folders.is_site(folder) or mentions_documents(folder) or (folder / ".git").exists():
                return folder
    return file.parent


def _stamps(files: Iterable[Path]) -> dict[Path, Stamp]:
    return {file: _stamp(file) for file in files}


def _stamp(file: Path) -> Stamp:
    with suppress(OSError, ValueError):
        found = file.stat()
        return found.st_ctime_ns, found.st_mtime_ns, found.st_size
    return None
