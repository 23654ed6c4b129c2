"""A site opened for one command: its settings and its files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pinpress.documents.reading import document_bytes, format_of, has_cells
from pinpress.documents.text import walk
from pinpress.files import StrPath, relative_path
from pinpress.gathering.caching import locked, refusals_as_problems
from pinpress.model.problems import SiteError, UsageError, did_you_mean
from pinpress.model.runs import Project
from pinpress.privacy.paths import Paths
from pinpress.run.runner import Runner
from pinpress.site import folders
from pinpress.site.config.settings import Settings
from pinpress.site.config.settings_file import read_settings, site_url
from pinpress.site.content.addresses import is_post, post_name
from pinpress.site.content.hiding import first_rule
from pinpress.site.content.post_types import Post
from pinpress.site.content.scripts import Scripts
from pinpress.site.freezing.folder import Folder, frozen_folder
from pinpress.site.generators import GENERATORS, generator_named
from pinpress.site.generators.rules import File, Rule
from pinpress.site.output.publishing import output_folder, recover
from pinpress.store import Memo

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


class Workspace:
    def __init__(self, root: Path, runner: Runner, url: str | None) -> None:
        self.root = root
        self.runner = runner
        settings = read_settings(root)
        self.settings = settings if url is None else replace(settings, url=url)
        self.problems = list(settings.warnings)  # those of the site, and of no one post
        found = [path for folder in folders.PROSE for path in walk(root, folder, self.problems)]
        rules = generator_named(settings.generator).file_rules(root)
        self.posts = [path for path in found if _is_built(root, path, settings, rules)]
        holding = {path.rpartition("/")[0] for path in found}
        with_folders = [path for path in self.posts if frozen_folder(path) in holding]
        self.frozen = {path for path in with_folders if Folder(root, path).is_frozen()}
        stored = tuple(f"{frozen_folder(path)}/" for path in with_folders)
        self.other_files = {path for path in found if not path.startswith(stored)} - {*self.posts}
        self._listings: dict[tuple[str, str], list[str]] = {}
        self.scripts = Scripts(root)
        self.project = Project(
            str(root), settings.timeout, settings.output, folders.CODE, folders.PROSE
        )

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {post_name(path): path for path in self.posts[::-1]}

    def find(self, name: str) -> str | None:
        """The post with this name or path."""
        real = (os.path.realpath(base / name) for base in (self.root, Path.cwd()))
        paths = (relative_path(path, self.root) for path in real)
        spellings = [name, *paths, f"{folders.POSTS}/{name}", f"{name}.md"]
        return self._by_name.get(name) or next((p for p in spellings if p in self.posts), None)

    def select(self, names: Sequence[StrPath]) -> list[str]:
        chosen = []
        for name in map(str, names):
            if (path := self.find(name)) is None:
                help = did_you_mean(Path(name).stem, self._by_name, "give its name or its path")
                raise UsageError(f"there is no post `{name}`; {help}")
            chosen.append(path)
        return list(dict.fromkeys(chosen))

    def read(self, path: str, data: bytes | None = None, memo: Memo | None = None) -> Post:
        # A build with nothing changed goes without it.
        from pinpress.site.content import posts

        data = document_bytes(self.root, path) if data is None else data
        file, own = File(self.root, path), generator_named(self.settings.generator)
        defaults = {}
        for name, files in self.defaults_for(path).items():
            # Another tool's broken file doesn't stop a site that isn't `from` it.
            with suppress(*([] if name == own.name else [SiteError])):
                defaults[name] = generator_named(name.lower()).read_defaults(file, files)
        post = posts.read_post(file, data, self.settings, defaults, memo)
        if post.saved:
            result = Paths(str(self.root)).in_result(post.saved.result)
            return replace(post, saved=post.saved._replace(result=result))
        return post

    def defaults_for(self, path: str) -> dict[str, list[str]]:
        """By generator, the files that hold front matter for a post. A site with no `from` has
        those of them all, in order to warn of what they would hide."""
        if not self._may_have_defaults:
            return {}
        own = generator_named(self.settings.generator)
        asked = [own] if self.settings.generator else [*GENERATORS.values()]
        asked += [own] if self.settings.formats != ("md",) else []
        files = {g.name: [*g.defaults(File(self.root, path), self._names_in)] for g in asked}
        return {name: found for name, found in files.items() if found}

    @cached_property
    def _may_have_defaults(self) -> bool:
        settings = (name for generator in GENERATORS.values() for name in generator.unread)
        return (
            bool(self.settings.generator)
            or any(not file.endswith((".pins", *_PICTURES)) for file in self.other_files)
            or any("/_index." in path for path in self.posts)
            or any((self.root / name).is_file() for name in settings)
        )

    def _names_in(self, folder: str, start: str) -> list[str]:
        if (folder, start) not in self._listings:
            names = os.listdir(self.root / folder) if (self.root / folder).is_dir() else []
            self._listings[folder, start] = sorted(n for n in names if n.startswith(start))
        return self._listings[folder, start]


def is_built(root: Path, path: str, settings: Settings) -> bool:
    return _is_built(root, path, settings, generator_named(settings.generator).file_rules(root))


def _is_built(root: Path, path: str, settings: Settings, rules: Sequence[Rule[File]]) -> bool:
    if not is_post(path, settings.formats) or path.endswith("/_index.md"):
        return False
    if first_rule(rules, File(root, path)):
        return False
    return format_of(path) != "py" or has_cells(root / path)


@contextmanager
def open_site(site: StrPath, runner: Runner, url: str | None = None) -> Iterator[Workspace]:
    """Waits while another command has the site."""
    root = folders.site_root(site)
    try:
        url = None if url is None else site_url(url)
    except ValueError as error:
        raise UsageError(f"the url can't be {url!r}: {error}") from None
    with refusals_as_problems(root), locked(root, runner.progress):
        workspace = Workspace(root, runner, url)
        recover(output_folder(root, workspace.settings))
        yield workspace
