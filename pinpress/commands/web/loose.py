"""The documents of no site that are under review. Each gets a plain page in the theme's style."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from pinpress import limits
from pinpress.commands.web.listing import Listed, left_in
from pinpress.commands.web.marking import Setting
from pinpress.commands.web.sitting import Sitting
from pinpress.commands.web.view import View
from pinpress.documents.fields import Fields
from pinpress.documents.reading import parse_file
from pinpress.documents.text import read_bytes
from pinpress.files import CACHE, real_path
from pinpress.gathering.caching import NoStore, open_store
from pinpress.gathering.subjects import Subject
from pinpress.model.documents import Document
from pinpress.model.nodes import LinkNode
from pinpress.model.outputs import IMAGE_ENDINGS
from pinpress.model.problems import Problem, SiteError
from pinpress.model.runs import Sources
from pinpress.run.runner import Runner
from pinpress.site.config.settings import Settings
from pinpress.site.content.anchors import Anchors
from pinpress.site.content.post_types import Post, PostInfo
from pinpress.site.layout.templates import Templates
from pinpress.site.workspace import Workspace
from pinpress.targets import Targets

PAGES = "/.pinpress/review/documents/"
_PICTURES = tuple(f".{ending}" for ending in (*IMAGE_ENDINGS.values(), "jpeg"))


class _NoSite(Workspace):
    """All that rendering asks of a site."""

    def __init__(self, root: Path) -> None:
        self.root, self.settings = root, Settings()


class LooseDocuments:
    def __init__(self, targets: Targets, runner: Runner) -> None:
        self._targets, self._runner, self._root = copy(targets), runner, targets.root
        self._targets.posts, self._targets.whole_site = [], False
        files = [os.path.abspath(self._root / path) for path in targets.loose]
        self._top = Path(os.path.commonpath([self._root, *map(os.path.dirname, files)]))
        self._addresses = {
            path: Path(file).relative_to(self._top).as_posix()
            for path, file in zip(targets.loose, files, strict=True)
        }
        self._setting = Setting(
            _NoSite(self._root), Templates({}, Settings(), NoStore()), has_titles=False
        )
        self._views: dict[str, View] = {}
        self._unreadable: dict[str, tuple[Problem, ...]] = {}
        self._stamps: dict[str, tuple[int, int] | None] = {}

    def read(self) -> None:
        """All of them again. One that is as it was keeps what there is to undo."""
        stamps = {path: self._stamp(path) for path in (*self._addresses, *self._stamps)}
        try:
            with self._targets.subjects(self._runner, writes=False) as (subjects, unreadable):
                self._views = {subject.path: self._view_of(subject) for subject in subjects}
        except SiteError as error:
            self._views, unreadable = {}, dict.fromkeys(self._addresses, error.problems)
        own = [path for view in self.views for path in (*view.sitting.paths, *_read_by(view))]
        faulty = (problem.file for problems in unreadable.values() for problem in problems)
        self._stamps = {path: self._stamp(path) for path in (*own, *faulty)} | stamps
        self._unreadable = unreadable

    def have_changed(self) -> bool:
        """Other than by an answer."""
        now = {path: self._stamp(path) for path in self._stamps}
        changed = {path for path, stamp in now.items() if stamp != self._stamps[path]}
        ours = (v.sitting for v in self.views if not changed.isdisjoint(v.sitting.paths))
        answered = {path for sitting in ours if sitting.is_current for path in sitting.paths}
        self._stamps |= {path: now[path] for path in changed & answered}
        return bool(changed - answered)

    def hold(self) -> None:
        """While they are read again, no answer may rest on the results that they had."""
        for view in self.views:
            view.sitting.is_held = True

    def _view_of(self, subject: Subject) -> View:
        sitting = Sitting(subject, Sources(subject.facts.runs, tuple(subject.obstacles)))
        if (old := self._views.get(subject.path)) and old.sitting.version == sitting.version:
            old.sitting.is_held = False
            return old
        has_cache = self._runner.loads_pickles and (self._root / CACHE / "loose-runs").is_dir()
        cache = open_store(self._root, "loose-runs") if has_cache else NoStore()
        return View(sitting, self._setting, _as_a_post, cache)

    def _stamp(self, path: str) -> tuple[int, int] | None:
        with suppress(OSError):
            found = os.stat(self._root / path)
            return found.st_mtime_ns, found.st_size
        return None

    def view(self, path: str) -> View | None:
        return self._views.get(path)

    @property
    def views(self) -> list[View]:
        return list(self._views.values())

    @property
    def problems(self) -> Iterator[Problem]:
        for problems in self._unreadable.values():
            yield from problems
        for view in self.views:
            with view.sitting.lock:
                found = view.shown.verdict.problems
            yield from found

    def listed(self) -> Iterator[Listed]:
        for path, address in self._addresses.items():
            numbers, passages, others, pin = left_in(self._unreadable.get(path, ()))
            if view := self._views.get(path):
                with view.sitting.lock:
                    numbers, passages, others, _ = left_in(view.shown.verdict.problems)
                    pin = view.shown.needs_pin
            yield Listed(path, path, PAGES + quote(address), numbers, passages, others, pin)

    def path_at(self, address: str) -> str:
        return next((path for path, own in self._addresses.items() if own == address), "")

    def picture_at(self, address: str) -> bytes | None:
        """Only one that a document shows, and that lies in the folder under review."""
        shown = (
            posixpath.normpath(posixpath.join(posixpath.dirname(self._addresses[path]), written))
            for path, view in self._views.items()
            for written in _files_named(view.sitting.subject.document)
        )
        if address.lower().endswith(_PICTURES) and address in shown:
            with suppress(SiteError):
                real = real_path(self._top, address)
                return read_bytes(self._top, real, limits.RESULT_FILE_BYTES) if real else None
        return None


def _files_named(document: Document) -> Iterator[str]:
    for node in document.tree.walk():
        if isinstance(node, LinkNode) and node.url:
            with suppress(ValueError):
                yield unquote(urlsplit(node.url).path)


def _read_by(view: View) -> Iterator[str]:
    subject = view.sitting.subject
    for script, result in subject.facts.runs.values():
        yield script.id
        own = (i for i in result.inputs if i.kind == "file" and i.own)
        yield from (found.name for found in own if found.name not in result.writes)
    yield from (problem.file for problem in subject.obstacles)


def _as_a_post(document: Document) -> Post:
    """Its links stay as they were written, and so lead from its page as they do from its file."""
    path = document.path
    info = PostInfo(
        path, "document", "document/index.html", True, "", None, "", "", (), "", None, False, 0, {}
    )
    anchors = Anchors(document.source, info, ())
    anchors.visit(document)
    for root in (document.title, document.summary, document.tree):
        for node in root.walk():
            if isinstance(node, LinkNode):
                node.link = None
    fields = Fields(document.source, parse_file("empty.md", b"").front)
    return Post(document, fields, info, (), frozenset(anchors.names), ())
