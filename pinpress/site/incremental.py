"""Takes each post through reading, running, checking and rendering, and skips what still stands."""

import os
import sys
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib import import_module
from itertools import chain
from typing import Any, NamedTuple

from pinpress.documents.reading import document_bytes
from pinpress.files import digest, file_digest
from pinpress.gathering.caching import known_digests, open_store
from pinpress.gathering.sources import Runs
from pinpress.model.accounts import KINDS, Verdict, snapshot_path
from pinpress.model.documents import Needs
from pinpress.model.problems import Problem, SiteError, errors, unless_ignored
from pinpress.model.runs import Sources
from pinpress.site import folders
from pinpress.site.content.post_types import Post
from pinpress.site.content.subjects import arguments_for, looks_like_draft, run_posts
from pinpress.site.downloads.files import shareable
from pinpress.site.layout.rendered import Outline, RenderedPost
from pinpress.site.layout.templates import Templates
from pinpress.site.outline_index import OutlineIndex
from pinpress.site.parallel import in_a_fork, in_parallel
from pinpress.site.workspace import Workspace
from pinpress.store import Memo

_RENDERER = "pinpress.site.layout.rendering"
_NO_SCRIPTS = Needs()


class _Kept(NamedTuple):
    """A post's two results, each under the digest of what it was made from."""

    verdict_key: str
    verdict: Verdict
    stamp: str
    rendered: RenderedPost
    memo: dict[str, Any]


class Posts:
    """`entries` has the posts that are on the site, and `problems` those that were checked."""

    def __init__(self, workspace: Workspace, templates: Templates) -> None:
        self._workspace = workspace
        self._templates = templates
        self._store = open_store(workspace.root, "posts")
        self._index = OutlineIndex(self._store, digest(repr(workspace.settings)))
        self._known = dict(self._index.outlines)
        self._rendered: dict[str, RenderedPost] = {}
        self._in_progress: dict[str, tuple[_Kept | None, Memo]] = {}  # read, and not yet rendered
        self.runs = Runs()
        self.entries: dict[str, Outline] = {}
        self.drafts: dict[str, Outline] = {}
        self.unreadable: list[str] = []
        self.problems: dict[str, list[Problem]] = {}

    def process(self, chosen: Collection[str], *, drafts: bool) -> None:
        """Check the `chosen` posts, or all. The others are only read, for links to them."""
        workspace = self._workspace
        if not chosen:
            unknown = [path for path in workspace.posts if path not in self._known]
            self._known |= in_parallel(
                self._fill_cache, unknown, workspace.runner.jobs, first=_load_for_prose
            )
        waiting: dict[str, Post | None] = {}
        unchanged = self._unchanged()
        for path in workspace.posts:
            checked, even_a_draft = path in chosen or not chosen, drafts or path in chosen
            post = self._enter(
                path, unchanged.get(path), checked=checked, even_a_draft=even_a_draft
            )
            if checked and path in self.entries:
                if self.entries[path].needs == _NO_SCRIPTS:
                    self._finish(path, post)  # at once, so that few trees are alive at a time
                else:
                    waiting[path] = post
        needs = {path: self.entries[path].needs for path in waiting}
        self.runs = run_posts(workspace, needs, meanwhile=_load_for_scripts)
        changed = [(path, post) for path, post in waiting.items() if post]
        self.entries |= in_parallel(
            self._finish_all, changed, workspace.runner.jobs, least=3, first=_load_for_scripts
        )
        for path, post in waiting.items():
            self._finish(path, post)
        self._index.save(self.entries | self.drafts)

    def _unchanged(self) -> dict[str, Outline]:
        """The posts whose text is as it was when their outlines were made."""
        root = os.path.join(self._workspace.root, "")
        with known_digests(self._workspace.root, "texts") as digest_of:
            return {
                path: known
                for path in self._workspace.posts
                if (known := self._known.get(path)) and not known.follows_the_clock
                if known.text == self._text_key(path, digest_of(root + path) or "", known.included)
            }

    def _enter(
        self, path: str, entry: Outline | None, *, checked: bool, even_a_draft: bool
    ) -> Post | None:
        """Files it as an entry, a draft or unreadable. Returns the post, if it had to be read."""
        data, post = b"", None
        try:
            if entry is None:
                data = document_bytes(self._workspace.root, path)
                entry, post = self._outline(path, data)
        except SiteError as error:
            self.unreadable.append(path)
            if checked and (even_a_draft or not looks_like_draft(path, data)):
                self.problems[path] = list(error.problems)
            return None
        (self.drafts if entry.info.draft and not even_a_draft else self.entries)[path] = entry
        return post

    def rendered(self, path: str) -> RenderedPost:
        if path not in self._rendered:
            kept: _Kept | None = self._store.get(path)
            if kept and kept.stamp == self.entries[path].stamp:
                self._rendered[path] = kept.rendered
            else:
                self._make(path, None, *self._keys(path))
        return self._rendered[path]

    def _fill_cache(self, paths: Iterable[str]) -> dict[str, Outline]:
        """In a fork: does the posts without scripts, so that the build finds them done."""
        for path in paths:
            with suppress(SiteError):
                data = document_bytes(self._workspace.root, path)
                self.entries[path], post = self._outline(path, data)
                if self.entries[path].needs == _NO_SCRIPTS:
                    self._finish(path, post)
            self._rendered.clear()
        return self.entries

    def _finish_all(self, posts: Iterable[tuple[str, Post]]) -> dict[str, Outline]:
        """In a fork: does posts whose scripts have run. Their figures make them slow."""
        done = {}
        for path, post in posts:
            self._finish(path, post)
            done[path] = self.entries[path]
        return done

    def _outline(self, path: str, data: bytes) -> tuple[Outline, Post]:
        _, memo = self._in_progress[path] = self._last_time(path)
        post = self._workspace.read(path, data, memo)
        included = (notebook.source.path,) if (notebook := post.document.source.included) else ()
        text = self._text_key(path, digest(data), included)
        needs = post.document.needs
        anchors = _with_figures(post, _most_figures(post))
        return Outline(
            digest(text, repr(post.info)) if post.follows_the_clock else text,
            post.info,
            digest(repr(post.info)),
            needs,
            post.links,
            anchors,
            post.bibliographies,
            post.document.rules.ignore,
            included,
            post.omission,
            post.follows_the_clock,
        ), post

    def _last_time(self, path: str) -> tuple[_Kept | None, Memo]:
        kept: _Kept | None = self._store.get(path) if path in self._index.paths else None
        return kept, Memo(kept.memo if kept else None)

    def _text_key(self, path: str, content: str, included: Iterable[str]) -> str:
        files = chain(*self._workspace.defaults_for(path).values(), included)
        return digest(content, *(file_digest(self._workspace.root / file) or "" for file in files))

    def _keys(self, path: str) -> tuple[str, str]:
        """The digests of what the verdict depends on, and of what the page does."""
        workspace, sources = self._workspace, self.runs.sources.get(path, Sources())
        checked = [
            path,
            self.entries[path].text,
            workspace.settings.numbers,
            workspace.settings.reread,
            str(workspace.settings.run),
        ]
        pins = (p for p in (snapshot_path(path), f"{path}.pins") if p in workspace.other_files)
        checked += (f"{file} {file_digest(workspace.root / file)}" for file in pins)
        shared: list[str] = []
        for name, (script, result) in sources.runs.items():
            checked += [name, script.path, result.digest]
            # A file may become a link to a private one and keep its content.
            read = (script.path, *(i.name for i in result.inputs if i.kind == "file" and i.own))
            shared += (
                p for p in read if shareable(workspace.root, workspace.settings, p, folders.SOURCES)
            )
        verdict_key = digest(*checked, *map(repr, sources.problems), str(sources.waiting))
        shared += (
            file_digest(workspace.root / file) or "" for file in self.entries[path].bibliographies
        )
        return verdict_key, digest(verdict_key, self._templates.digest, *shared)

    def _finish(self, path: str, post: Post | None) -> None:
        entry, (verdict_key, stamp) = self.entries[path], self._keys(path)
        if entry.sound and entry.stamp == stamp:
            self.problems[path] = list(entry.warnings)
        else:
            self._make(path, post, verdict_key, stamp)

    def _check(self, post: Post, sources: Sources, memo: Memo) -> Verdict:
        """After one edit, most of the time goes to loading the checks and the renderer. So the
        first post is checked on another core, while this one loads the renderer."""

        def check() -> tuple[Verdict, dict[str, Any]]:
            from pinpress.gathering.subjects import Subject

            root, arguments = self._workspace.root, arguments_for(post)
            return Subject(root, b"", post.document, sources, memo, arguments).verdict(), memo.used

        is_first, jobs = _RENDERER not in sys.modules, self._workspace.runner.jobs
        forked = in_a_fork(check, self._load_renderer, jobs) if is_first else None
        verdict, used = forked or check()
        memo.used |= used
        return verdict

    def _load_renderer(self) -> None:
        import_module(_RENDERER)
        self._templates.load("post.html", "parts.html", "page.html", "base.html", "receipts.html")
        self._templates.load("feed.xml")

    def _make(self, path: str, post: Post | None, verdict_key: str, stamp: str) -> None:
        workspace = self._workspace
        begun = self._in_progress.pop(path, None)
        kept, memo = begun or self._last_time(path)
        post = post or workspace.read(path, None, memo)
        sources = post.with_saved(self.runs.sources.get(path, Sources()))
        if kept and kept.verdict_key == verdict_key:
            verdict = kept.verdict
        else:
            verdict = self._check(post, sources, memo)
        from pinpress.site.content.titles import with_computed_title
        from pinpress.site.layout.rendering import render_post

        post = with_computed_title(post, sources, workspace.settings)
        rendered, more = render_post(post, sources, workspace, verdict, self._templates, memo)
        found = unless_ignored(
            [*post.problems, *verdict.problems, *more], post.document.rules.ignore
        )
        self.problems[path] = list(found)
        counts = Counter(account.account for account in verdict.accounts)
        self.entries[path] = self.entries[path]._replace(
            info=post.info,
            info_key=digest(repr(post.info)),
            anchors=_with_figures(post, rendered.figures if sources.whole else _most_figures(post)),
            stamp=stamp,
            sound=not errors(found),
            totals=tuple(counts[kind] for kind in KINDS),
            files=tuple((address, digest(data)) for address, data in rendered.files.items()),
            listings=tuple(
                (address, digest(repr(listing[1:])) if listing.printed else "")
                for address, listing in rendered.listings.items()
            ),
            archive=rendered.download.address if rendered.download else "",
            output_links=rendered.links,
            cover=rendered.cover,
            warnings=tuple(problem for problem in found if problem.warning),
        )
        self._rendered[path] = rendered
        self._store.put(path, _Kept(verdict_key, verdict, stamp, rendered, memo.used))


def _load_for_prose() -> None:
    """Once, and not in each of the forks that are to come."""
    for module in ("pinpress.site.content.posts", "pinpress.gathering.subjects", _RENDERER):
        import_module(module)
    import_module("jinja2")


def _load_for_scripts() -> None:
    _load_for_prose()
    for module in ("pinpress.checks.verdicts", "pinpress.site.layout.script_pages", "zipfile"):
        import_module(module)
    import_module("pinpress.site.html.listings").highlight("", "python", Memo())


def _most_figures(post: Post) -> int:
    """Until its scripts have run, any call or cell may turn out to be one."""
    return len(post.document.calls) + len(post.document.cells)


def _with_figures(post: Post, figures: int) -> frozenset[str]:
    return post.anchors.union(f"figure-{n + 1}" for n in range(figures))
