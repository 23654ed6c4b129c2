"""Puts the posts, the pages around them and the static files together into one site."""

import os
import re
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from unicodedata import normalize

from pinpress.documents.text import confine, read_source, walk
from pinpress.files import CACHE, digest, file_digest, real_path
from pinpress.gathering.caching import open_store
from pinpress.model.problems import Location, Problem, SiteError
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.content.addresses import post_address, resolve
from pinpress.site.content.post_types import Link
from pinpress.site.downloads.files import may_have_cells, shareable
from pinpress.site.incremental import Posts
from pinpress.site.layout import search
from pinpress.site.layout.menus import broken
from pinpress.site.layout.pages import Layout, Page
from pinpress.site.layout.rendered import Cover, Outline
from pinpress.site.layout.templates import Templates, theme_files
from pinpress.site.layout.thumbnails import first_picture, thumbnail, thumbnail_address
from pinpress.site.output.artifacts import Artifact
from pinpress.site.parallel import in_parallel
from pinpress.site.workspace import Workspace

_LINKABLE = (*folders.PROSE, folders.CODE, folders.DATA, folders.STATIC)


_OF_AN_EDITOR = regex(r"/(?:[^/]*~|\.[^/]*\.sw[a-p]|#[^/]*#|\.#[^/]*)$")


def load_templates(workspace: Workspace) -> Templates:
    own = {}
    for path in walk(workspace.root, folders.TEMPLATES, workspace.problems):
        try:
            own[path.partition("/")[2]] = read_source(workspace.root, path).text
        except SiteError as error:
            workspace.problems += error.problems
    return Templates(own, workspace.settings, open_store(workspace.root, "templates"))


def _render(pages: Iterator[Page]) -> dict[str, Artifact]:
    return {page.path: Artifact.packed(page.path, page.render()) for page in pages}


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
        self._images = {
            path: link
            for path, entry in posts.entries.items()
            if entry.info.image and (link := self._image(entry))
        }
        images = {path: link.address for path, link in self._images.items()}
        self._covers = {
            path: Cover(first_picture([images[path]])) if path in images else entry.cover
            for path, entry in posts.entries.items()
        }
        lacking = search.missing_extra() if workspace.settings.search else None
        workspace.problems += filter(None, [lacking])
        self._searching = workspace.settings.search and not lacking
        self._layout = Layout(
            posts.entries,
            posts.rendered,
            templates,
            workspace.settings,
            images,
            self._covers,
            search=self._searching,
        )

    def source_of(self, address: str) -> str:
        return self._owners.get(address.casefold(), ("", ""))[1]

    def assemble(self, *, whole: bool) -> None:
        """Whatever claims an address first has it."""
        posts = self._posts
        pages = [
            page
            for source, page in self._layout.of_posts()
            if self._claim(page.path, source) and source in posts.problems
        ]
        self._add_files_of_posts()
        self._add_static()
        around = [*self._pages_of_site(), *self._redirects()]
        digests = self._add_pages(pages + around if whole else pages)
        for source, problems in posts.problems.items():
            if source in posts.entries:
                self._follow_links(posts.entries[source], problems)
        if whole:
            self._add_what_lists_need()
        self._refuse_files_as_folders()
        if whole and digests != self._known:
            self._store.put("pages", digests)

    def _add_files_of_posts(self) -> None:
        for source, entry in self._posts.entries.items():
            for address, content in entry.files:
                # A script is the same whichever post publishes it.
                if self._claim(address, source, shared=folders.within(address, folders.CODE)):
                    load = partial(self._from_rendered, source, address)
                    self.artifacts[address] = Artifact(address, content, load)

    def _pages_of_site(self) -> Iterator[Page]:
        """The author's own archive or 404 page takes the place of the theme's."""
        styles = [self.artifacts[n] for n in ("style.css", "site.css") if n in self.artifacts]
        for page in self._layout.of_site(styles):
            if page.path.casefold() not in self._owners and self._claim(page.path, ""):
                yield page

    def _redirects(self) -> Iterator[Page]:
        for source, page in self._layout.redirects():
            if page.path.casefold() in self._owners:
                message = f"/{page.path} is taken, so it doesn't redirect here"
                help = "take the alias out, or move what is there"
                self._warn(self._posts.entries[source], message, help)
            elif self._claim(page.path, source):
                yield page

    def _follow_links(self, entry: Outline, problems: list[Problem]) -> None:
        image = self._images.get(entry.info.source)
        links = map(self._settled, (*entry.links, *entry.output_links, *filter(None, [image])))
        if needed := [k for k in links if self._copy_asset(k, problems) and not k.optional]:
            problems += self._check_links(needed)

    def _add_what_lists_need(self) -> None:
        """Thumbnails, and the index for search."""
        workspace, entries, made = self._workspace, self._posts.entries, []
        store = open_store(workspace.root, "thumbnails")
        for path, cover in self._covers.items():
            address = thumbnail_address(entries[path].info, cover.address)
            if address != cover.address and cover.address in self.artifacts:
                made.append(thumbnail(address, self.artifacts[cover.address], store))
        store.keep_only(artifact.path for artifact in made)
        if self._searching:
            made += search.search_index(workspace, entries.values(), self._posts.rendered)
        self.artifacts |= {file.path: file for file in made if self._claim(file.path, "")}
        workspace.problems += broken(
            [*(self._layout.nav or ()), *self._layout.links], self.addresses
        )

    def _settled(self, link: Link) -> Link:
        """With the address that its post has chosen, or else as a link to the file."""
        if target := self._posts.entries.get(link.post) or self._posts.drafts.get(link.post):
            return link._replace(address=target.info.address, asset="")
        return link._replace(address=link.asset) if link.post and link.asset else link

    def _image(self, entry: Outline) -> Link | None:
        """Quarto gives its path from the post, and Jekyll and Hugo from the site's root."""
        root, settings, info = self._workspace.root, self._workspace.settings, entry.info
        links = [
            link
            for start in ("", "/")
            for link in resolve(start + info.image, info, Location(info.source), ())
        ]
        for link in links:
            path = link.asset or f"{folders.STATIC}/{link.address}"
            if shareable(root, settings, path, _LINKABLE) and os.path.isfile(root / path):
                return link
        if not re.match("https?://", info.image):
            self._warn(
                entry,
                f"`image` names no file that can be published: {info.image}",
                "give its path from this file",
            )
        return None

    def _warn(self, entry: Outline, message: str, help: str) -> None:
        if entry.info.source in self._posts.problems and "skipped-file" not in entry.ignore:
            self._posts.problems[entry.info.source].append(
                Location(entry.info.source).warning("skipped-file", message, help)
            )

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
                    (rendered.get(path) or Artifact.of(path, render()))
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
            whole = Artifact(address, content, file.read_bytes)
            self.artifacts[address] = self._copy(whole, source) if may_have_cells(source) else whole

    def _copy(self, notebook: Artifact, source: str) -> Artifact:
        """As readers get it. It is made again only when the notebook has changed."""

        def load() -> bytes:
            from pinpress.site.downloads.notebook_copies import published_copy

            return published_copy(self._workspace.root, source, notebook.load())

        key = digest(notebook.digest, str(self._workspace.root), os.path.expanduser("~"))
        known, content = self._store.get(source) or ("", "")
        if known != key:
            self._store.put(source, (key, content := digest(load())))
        return Artifact(notebook.path, content, load)

    def _add_static(self) -> None:
        root, settings = self._workspace.root, self._workspace.settings
        for path in walk(root, folders.STATIC, self._workspace.problems, hidden=True):
            names = (path, real_path(root, path) or path) if settings.private else ()
            ours = path.startswith(f"{folders.STATIC}/{CACHE}")
            if not (ours or _OF_AN_EDITOR.search(path) or any(map(settings.is_private, names))):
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
        from pinpress.site.output.links import check_links

        return check_links(links, self.addresses, self._anchors, lambda: self._candidates)

    def _anchors(self, address: str) -> frozenset[str] | None:
        entry = self._posts.entries.get(self.source_of(address))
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
