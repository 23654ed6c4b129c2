"""Puts the posts, the pages around them and the static files together into one site."""

import os
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from unicodedata import normalize

from pinpress.checker.caching import open_store
from pinpress.documents.text import confine, read_source, walk
from pinpress.files import CACHE, file_digest, real_path
from pinpress.model.problems import Location, Problem, SiteError
from pinpress.site import folders
from pinpress.site.addresses import post_address
from pinpress.site.artifacts import Artifact
from pinpress.site.download_files import shareable
from pinpress.site.incremental import Posts
from pinpress.site.pages import Layout, Page
from pinpress.site.parallel import in_parallel
from pinpress.site.post_types import Link
from pinpress.site.templates import Templates, theme_files
from pinpress.site.workspace import Workspace

_LINKABLE = (*folders.PROSE, folders.CODE, folders.DATA, folders.STATIC)


def load_templates(workspace: Workspace) -> Templates:
    own = {}
    for path in walk(workspace.root, folders.TEMPLATES, workspace.problems):
        try:
            own[path.partition("/")[2]] = read_source(workspace.root, path).text
        except SiteError as error:
            workspace.problems += error.problems
    return Templates(own, workspace.settings, open_store(workspace.root, "templates"))


def _render(pages: Iterator[Page]) -> dict[str, bytes]:
    return {page.path: page.render() for page in pages}


class Assembly:
    """`artifacts` is the whole site only when every post was checked."""

    def __init__(self, workspace: Workspace, posts: Posts, templates: Templates) -> None:
        self._workspace = workspace
        self._posts = posts
        self._store = open_store(workspace.root, "pages")
        self._known: dict[str, tuple[str, str]] = self._store.get("pages") or {}
        self._owners: dict[str, tuple[str, str]] = {}  # by folded address: the address, its source
        self.artifacts: dict[str, Artifact] = {}
        self.addresses = {post_address(path) for path in posts.unreadable}
        self._layout = Layout(posts.entries, posts.rendered, templates, workspace.settings)

    def assemble(self, *, whole: bool) -> None:
        posts = self._posts
        pages = []
        for source, page in self._layout.of_posts():
            # A script's files are the same whichever post publishes them.
            shared = folders.within(page.path, folders.CODE) and page.path.endswith(".py.html")
            if self._claim(page.path, source, shared=shared) and source in posts.problems:
                pages.append(page)
        for source, entry in posts.entries.items():
            for address, content in entry.files:
                if self._claim(
                    address,
                    source,
                    shared=address in entry.listings and folders.within(address, folders.CODE),
                ):
                    self.artifacts[address] = Artifact(
                        address, content, partial(self._from_rendered, source, address)
                    )
        self._add_static()
        styles = [
            self.artifacts[name] for name in ("style.css", "site.css") if name in self.artifacts
        ]
        for page in self._layout.of_site(styles):
            # The author's own archive or 404 page takes the place of the theme's.
            if page.path.casefold() not in self._owners and self._claim(page.path, "") and whole:
                pages.append(page)
        digests = self._add_pages(pages)
        for source, problems in posts.problems.items():
            links = posts.entries[source].links if source in posts.entries else ()
            if links:
                problems += self._check_links(
                    [link for link in links if self._copy_asset(link, problems)]
                )
        self._refuse_files_as_folders()
        if whole and digests != self._known:
            self._store.put("pages", digests)

    def _from_rendered(self, source: str, address: str) -> bytes:
        return self._posts.rendered(source).files[address]

    def _add_pages(self, pages: list[Page]) -> dict[str, tuple[str, str]]:
        """Returns each page's key and digest, for the next build to know it by."""
        outdated = {p.path: p for p in pages if self._known.get(p.path, ("",))[0] != p.key}
        rendered = in_parallel(_render, list(outdated.values()), self._workspace.runner.jobs)
        digests = {}
        for path, key, render in pages:
            try:
                self.artifacts[path] = (
                    Artifact.of(path, rendered.get(path) or render())
                    if path in outdated
                    else Artifact(path, self._known[path][1], render)
                )
            except SiteError as error:
                self._workspace.problems += error.problems
            else:
                digests[path] = key, self.artifacts[path].digest
        return digests

    def _add_file(self, address: str, file: Path, source: str) -> None:
        content = file_digest(file)
        if content is None:
            self._workspace.problems.append(
                Location(source).problem(
                    "bad-input", "the file can't be read", "check its permissions"
                )
            )
        elif self._claim(address, source):
            self.artifacts[address] = Artifact(address, content, file.read_bytes)

    def _add_static(self) -> None:
        root, settings = self._workspace.root, self._workspace.settings
        for path in walk(root, folders.STATIC, self._workspace.problems, hidden=True):
            names = (path, real_path(root, path) or path) if settings.private else ()
            if not any(map(settings.is_private, names)) and not path.startswith(
                f"{folders.STATIC}/{CACHE}"
            ):
                self._add_file(normalize("NFC", path.partition("/")[2]), root / path, path)
        for address, file in theme_files("static").items():
            if address.casefold() not in self._owners:
                self._add_file(address, file, "")

    def _copy_asset(self, link: Link, problems: list[Problem]) -> bool:
        """Publishes a file that a post links to. False if the link is refused."""
        root = self._workspace.root
        if not link.asset or link.address in self.addresses or "\0" in link.asset:
            return True
        try:
            confine(root, link.asset, link.where)
            if os.path.isfile(root / link.asset):
                if not shareable(root, self._workspace.settings, link.asset, _LINKABLE):
                    raise link.where.refuse(
                        f"{link.asset} is private, or a dot file",
                        "take the link out, or link to a copy that may be published",
                    )
                self._add_file(link.address, root / link.asset, link.asset)
        except SiteError as error:
            problems += error.problems
            return False
        return True

    def _check_links(self, links: list[Link]) -> Iterator[Problem]:
        from pinpress.site.links import check_links

        return check_links(links, self.addresses, self._anchors, lambda: self._candidates)

    def _anchors(self, address: str) -> frozenset[str] | None:
        _, source = self._owners.get(address.casefold(), ("", ""))
        entry = self._posts.entries.get(source)
        return entry.anchors if entry and entry.info.address == address else None

    @cached_property
    def _candidates(self) -> tuple[list[str], set[str]]:
        """The files that a broken link may have meant, and the addresses of the drafts."""
        workspace = self._workspace
        files = [
            path
            for folder in (folders.STATIC, folders.CODE, folders.DATA)
            for path in walk(workspace.root, folder, [])
        ]
        return [*self._posts.entries, *sorted(workspace.other_files), *files], {
            e.info.address for e in self._posts.drafts.values()
        }

    def _claim(self, address: str, source: str, *, shared: bool = False) -> bool:
        """Addresses that differ only in case are one, as they are on macOS and Windows."""
        self.addresses.add(address)
        if len(address) > 60 and max(len(part.encode()) for part in address.split("/")) > 255:
            self._workspace.problems.append(
                Location(source).problem(
                    "bad-input", "its name is too long to publish", "shorten it"
                )
            )
        taken = self._owners.get(address.casefold())
        if taken is None:
            self._owners[address.casefold()] = address, source
        elif not (shared and taken[0] == address):
            self._clash(source, taken[1], address)
        return taken is None

    def _refuse_files_as_folders(self) -> None:
        for folded, (_, source) in self._owners.items():
            while folded := folded.rpartition("/")[0]:
                if folded in self._owners:
                    self._clash(self._owners[folded][1], source, self._owners[folded][0])

    def _clash(self, one: str, other: str, address: str) -> None:
        one, other = (one, other) if one else (other, one)
        problem = Location(one).problem(
            "bad-input",
            f"{other or 'the theme'} and {one} have the same address,"
            f" /{address.removesuffix('index.html')}",
            "rename one of them",
        )
        owners = [path for path in (one, other) if path in self._posts.entries]
        for problems in [self._posts.problems.get(path, []) for path in owners] or [
            self._workspace.problems
        ]:
            if not any(p.file == one and p.message.startswith(f"{other} and") for p in problems):
                problems.append(problem)
