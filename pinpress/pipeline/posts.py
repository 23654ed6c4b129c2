"""Takes each post through read, run, check and render, if anything that it needs has changed."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from pinpress.files import digest, file_digest
from pinpress.model.accounts import KINDS
from pinpress.model.posts import Needs, Post, snapshot_path
from pinpress.model.problems import Problem, SiteError
from pinpress.model.runs import Supplies
from pinpress.model.sheets import Entry, Sheet
from pinpress.pipeline.spread import spread
from pinpress.pipeline.workspace import Gathered, Workspace
from pinpress.read.frontmatter import looks_like_draft
from pinpress.read.supplies import gather, shareable
from pinpress.read.text import read_bytes
from pinpress.render.templates import Templates
from pinpress.store import Memo

_INDEX = "index"
_NO_SCRIPTS = Needs()
_BATCH_BYTES = 60_000


class Posts:
    """`entries` has the posts that are on the site, and `problems` those that were checked."""

    def __init__(self, workspace: Workspace, templates: Templates) -> None:
        self._workspace = workspace
        self._templates = templates
        self._store = workspace.store("posts")
        setup, known = self._store.get(_INDEX) or ("", {})
        self._stored: dict[str, Entry] = known if setup == templates.digest else {}
        self._known = dict(self._stored)
        self._seen_before = set(known)
        self._sheets: dict[str, Sheet] = {}
        self.gathered: dict[str, Gathered] = {}
        self.entries: dict[str, Entry] = {}
        self.drafts: dict[str, Entry] = {}
        self.unreadable: list[str] = []
        self.problems: dict[str, list[Problem]] = {}

    def process(self, chosen: Collection[str], *, drafts: bool) -> None:
        """Check the `chosen` posts, or all. The others are only read, for links to them."""
        unknown = [path for path in self._workspace.posts if path not in self._known]
        if not chosen:
            self._known |= spread(self._head_start, unknown, self._workspace.runner.jobs)
        waiting: dict[str, Post | None] = {}
        for path in self._workspace.posts:
            data = b""
            try:
                data = read_bytes(self._workspace.root, path)
                entry, post = self._outline(path, data)
            except SiteError as error:
                self.unreadable.append(path)
                if path in chosen or (not chosen and (drafts or not looks_like_draft(path, data))):
                    self.problems[path] = list(error.problems)
                continue
            if entry.card.draft and not (drafts or path in chosen):
                self.drafts[path] = entry
                continue
            self.entries[path] = entry
            if chosen and path not in chosen:
                continue
            if entry.needs == _NO_SCRIPTS:
                self._finish(path, post)  # at once, so that few trees are alive at a time
            else:
                waiting[path] = post
        self.gathered = self._workspace.run({path: self.entries[path].needs for path in waiting})
        for path, post in waiting.items():
            self._finish(path, post)
        index = self.entries | self.drafts
        if index.keys() != self._seen_before:
            self._store.keep_only([_INDEX, *index])
        if index != self._stored:
            self._store.put(_INDEX, (self._templates.digest, index))

    def sheet(self, path: str) -> Sheet:
        if path not in self._sheets:
            stored = self._store.get(path)
            if stored and stored[0] == self.entries[path].stamp:
                self._sheets[path] = stored[1]
            else:
                self._render(path, self._workspace.read(path), self.entries[path].stamp)
        return self._sheets[path]

    def _head_start(self, paths: Iterable[str]) -> dict[str, Entry]:
        """In a fork: leaves the sheets of the posts without scripts in the cache."""
        for batch in self._batches(paths):
            for path, post in batch.items():
                with suppress(SiteError):
                    self._finish(path, post)
            self._sheets.clear()
        return self.entries

    def _batches(self, paths: Iterable[str]) -> Iterator[dict[str, Post | None]]:
        """Read a few at a time, so that one stage's code stays in the processor's cache."""
        batch, size = {}, 0
        for path in paths:
            with suppress(SiteError):
                data = read_bytes(self._workspace.root, path)
                self.entries[path], post = self._outline(path, data)
                if self.entries[path].needs == _NO_SCRIPTS:
                    batch[path], size = post, size + len(data)
            if size > _BATCH_BYTES:
                yield batch
                batch, size = {}, 0
        yield batch

    def _outline(self, path: str, data: bytes) -> tuple[Entry, Post | None]:
        text, known = digest(data), self._known.get(path)
        if known and known.text == text:
            return known, None
        post = self._workspace.read(path, data)
        return _entry(post, text), post

    def _finish(self, path: str, post: Post | None) -> None:
        workspace, entry, gathered = self._workspace, self.entries[path], self.gathered.get(path)
        parts = [path, entry.text, self._templates.digest]
        if (pins := snapshot_path(path)) in workspace.other_files:
            parts.append(file_digest(workspace.root / pins) or "")
        for name, (script, result) in gathered.runs.items() if gathered else ():
            # A file may become a link to a private one and keep its content.
            read = (script.path, *(i.name for i in result.inputs if i.kind == "file" and i.own))
            parts += [
                name,
                script.path,
                result.digest,
                *(p for p in read if shareable(workspace.root, workspace.settings, p)),
            ]
        stamp = digest(*parts)
        if entry.sound and entry.stamp == stamp and not (gathered and gathered.problems):
            self.problems[path] = []
        else:
            self._render(path, post or workspace.read(path), stamp)

    def _render(self, path: str, post: Post, stamp: str) -> None:
        from pinpress.render.sheets import render_sheet

        workspace, gathered = self._workspace, self.gathered.get(path, Gathered())
        before = self._store.get(path) if path in self._seen_before else None
        memo = Memo(before[1].memo if before else None)
        verdict = workspace.judge(post, gathered, memo)(post)
        problems = list(verdict.problems)
        supplies = Supplies({}, frozenset(), frozenset())
        try:
            if gathered.runs:
                supplies = gather(workspace.root, workspace.settings, gathered.runs.values())
        except SiteError as error:
            problems += error.problems
        sheet, more = render_sheet(post, gathered.runs, supplies, verdict, self._templates, memo)
        self.problems[path] = problems + more
        counts = Counter(account.account for account in sheet.accounts)
        figures = len(post.calls) if gathered.problems else sheet.figures
        self.entries[path] = self.entries[path]._replace(
            anchors=post.anchors.union(f"figure-{n + 1}" for n in range(figures)),
            stamp=stamp + digest(*map(repr, gathered.problems)) * bool(gathered.problems),
            sound=not self.problems[path],
            totals=tuple(counts[kind] for kind in KINDS),
            files=tuple((address, digest(data)) for address, data in sheet.files.items()),
            listings=tuple(sheet.listings),
        )
        self._sheets[path] = sheet
        self._store.put(path, (self.entries[path].stamp, sheet))


def _entry(post: Post, text: str) -> Entry:
    # Until its scripts have run, any call or fence of a post may turn out to be a figure.
    figures = len(post.calls) + len(post.needs.embedded.block_ends if post.needs.embedded else ())
    anchors = post.anchors.union(f"figure-{n + 1}" for n in range(figures))
    return Entry(text, post.card, digest(repr(post.card)), post.needs, post.links, anchors)
