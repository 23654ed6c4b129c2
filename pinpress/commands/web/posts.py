"""The posts of a previewed site, as far as they are under review."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from urllib.parse import quote

from pinpress.commands.web.listing import Listed, left_in
from pinpress.commands.web.marking import Setting
from pinpress.commands.web.sitting import Sitting, results_key
from pinpress.commands.web.view import View
from pinpress.documents.reading import document_bytes
from pinpress.files import digest
from pinpress.gathering.caching import open_store
from pinpress.gathering.subjects import Subject
from pinpress.model.documents import Document, Needs
from pinpress.model.problems import Problem
from pinpress.model.results import Result
from pinpress.model.runs import Sources
from pinpress.site.content.post_types import Post
from pinpress.site.content.subjects import arguments_for
from pinpress.site.output.assembly import load_templates
from pinpress.site.previewing import Material, Preview

_SEEN_AS_IT_LOADS = (".css", ".js", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


class Posts:
    """Those that are `named`, or else all, with the drafts if it `has_drafts`."""

    def __init__(self, named: Collection[str] = (), *, has_drafts: bool = True) -> None:
        self._named, self._has_drafts = named, has_drafts
        self._site = Preview(Result())
        self._under_review: dict[str, str] = {}  # their addresses, by path
        self._views: dict[str, tuple[str, View]] = {}
        self._setting: Setting | None = None
        self._lock = threading.Lock()
        self.frame = ""  # names what a page can only get by loading again

    def follow(self, site: Preview) -> None:
        with self._lock:
            self._site = site
            if material := site.material:
                self._follow(site, material)

    def _follow(self, site: Preview, material: Material) -> None:
        workspace, entries = material.workspace, material.entries
        named = {workspace.find(name) for name in self._named}
        self._under_review = {
            path: entry.info.address
            for path, entry in entries.items()
            if (path in named if named else self._has_drafts or not entry.info.draft)
        }
        self._views = {path: kept for path, kept in self._views.items() if path in entries}
        self._setting = Setting(
            workspace,
            load_templates(workspace),
            lambda path: entries[path].info.address if path in entries else path,
        )
        loaded = (
            file.digest
            for path, file in site.files.items()
            if path.endswith(_SEEN_AS_IT_LOADS) and site.sources[path] not in entries
            if not path.startswith("pagefind/")
        )
        self.frame = digest(self._setting.templates.digest, *loaded)

    def path_at(self, address: str) -> str:
        path = self._site.sources.get(address, "")
        return path if self._under_review.get(path) == address else ""

    def view(self, path: str) -> View | None:
        """Of the file as it is now. One that was saved elsewhere is read again."""
        with self._lock:
            material, setting = self._site.material, self._setting
            if not (material and setting and path in self._under_review):
                return None
            sources = material.sources.get(path, Sources())
            key = digest(results_key(sources), setting.templates.digest)
            known, view = self._views.get(path, ("", None))
            if not (view and known == key and view.sitting.is_current and self._is_settled(view)):
                view = _opened(path, material, setting, sources)
                self._views[path] = key, view
            return view

    def _is_settled(self, view: View) -> bool:
        """False if it was opened between a save of its code and the start of the run."""
        path, material = view.sitting.subject.path, self._site.material
        known = material.sources.get(path, Sources()) if material else Sources()
        return view.sitting.sources.waiting == known.waiting

    @property
    def views(self) -> list[View]:
        return [view for _, view in list(self._views.values())]

    @property
    def problems(self) -> tuple[Problem, ...]:
        return (*self._site.result.problems, *self._site.result.warnings)

    def listed(self) -> Iterator[Listed]:
        site, warnings = self._site, defaultdict(list)
        for warning in site.result.warnings:
            warnings[warning.file].append(warning)
        for path, address in self._under_review.items():
            if site.material and (entry := site.material.entries.get(path)):
                found = [*site.result.posts.get(path, ()), *warnings[path]]
                is_running = site.material.sources.get(path, Sources()).waiting
                href = "/" + quote(address.removesuffix("index.html"))
                yield Listed(path, entry.info.title, href, *left_in(found), is_running)


def _opened(path: str, material: Material, setting: Setting, sources: Sources) -> View:
    workspace, posts = material.workspace, dict[int, Post]()

    def read(data: bytes) -> Document:
        post = workspace.read(path, data)
        document = replace(post.document, problems=(*post.document.problems, *post.problems))
        posts[id(document)] = replace(post, document=document)
        return document

    data = document_bytes(workspace.root, path)
    post = posts[id(document := read(data))]
    if _code(document.needs) != _code(material.entries[path].needs):
        sources = Sources(waiting=True)  # the preview has yet to hear of the save
    sources = post.with_saved(sources)
    subject = Subject(workspace.root, data, document, sources, None, arguments_for(post), read)
    cache = open_store(workspace.root, "runs")
    return View(Sitting(subject, sources), setting, lambda document: posts[id(document)], cache)


def _code(needs: Needs) -> object:
    return [file for file, _ in needs.files], set(needs.names), needs.own and needs.own.source
