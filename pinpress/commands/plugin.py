"""The pytest plugin: each post of a site is a test, and so is each document that pyproject.toml
lists. Elsewhere it does nothing."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pinpress.site import folders

if TYPE_CHECKING:
    from pinpress.model.results import Result

_SITES = pytest.StashKey[set[Path]]()
_RESULTS = pytest.StashKey[dict[Path, "Result"]]()


_is_site = cache(folders.is_site)


@cache
def _documents(folder: Path) -> Collection[str]:
    """With pyproject.toml itself in their place if the list has a fault."""
    listing = folder / "pyproject.toml"
    if not (listing.is_file() and b"tool.pinpress" in listing.read_bytes()):
        return ()
    from pinpress.gathering.finding import configured
    from pinpress.model.problems import SiteError

    try:
        return configured(folder)
    except SiteError:
        return (listing.name,)


def _is_post(site: Path, path: str) -> bool:
    if not (folders.within(path, *folders.PROSE) and _is_site(site)) or "/." in path:
        return False
    from pinpress.model.problems import SiteError
    from pinpress.site.config.settings import Settings
    from pinpress.site.config.settings_file import read_settings
    from pinpress.site.workspace import is_built

    try:
        return is_built(site, path, read_settings(site))
    except SiteError:
        return is_built(site, path, Settings())


def _sites(config: pytest.Config) -> set[Path]:
    """Those that pytest was started in or pointed at: not one among some project's fixtures."""
    if _SITES not in config.stash:
        here = config.invocation_params.dir
        starts = [
            here,
            config.rootpath,
            *(here / argument.partition("::")[0] for argument in config.args),
        ]
        config.stash[_SITES] = set()
        for start in map(Path.resolve, starts):
            with suppress(OSError):
                config.stash[_SITES].update(
                    folder
                    for folder in (start, *start.parents)
                    if _is_site(folder) or _documents(folder)
                )
    return config.stash[_SITES]


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """The built site holds copies of the scripts, which pytest might take for tests."""
    return True if _sites(config) and (collection_path / ".pinpress-files").exists() else None


def pytest_configure(config: pytest.Config) -> None:
    """A bare `pytest` covers the listed documents, even where `testpaths` would miss them."""
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS:
        root = config.rootpath.resolve()
        covered = [root / path for path in config.args]
        config.args += [
            path
            for path in _documents(root)
            if not any((root / path).is_relative_to(c) for c in covered)
        ]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "PostFile | None":
    for site in _sites(parent.config):
        file = file_path.parent.resolve() / file_path.name
        if file.is_relative_to(site):
            path = file.relative_to(site).as_posix()
            if path in _documents(site) or _is_post(site, path):
                return PostFile.from_parent(parent, path=file_path, site=site, post=path)
    return None


class PostFile(pytest.File):
    def __init__(self, *, site: Path, post: str, **others: Any) -> None:
        super().__init__(**others)
        self.site, self.post = site, post

    def collect(self) -> Iterator["PostItem"]:
        yield PostItem.from_parent(self, name="check")


class PostItem(pytest.Item):
    parent: PostFile

    def runtest(self) -> None:
        from pinpress.api import check
        from pinpress.report import format_problems

        site, post = self.parent.site, self.parent.post
        results = self.config.stash.setdefault(_RESULTS, {})
        if site not in results:  # one check of the whole site, so that scripts run side by side
            results[site] = check(site)
        result = results[site]
        if post not in result.posts and (result.posts or result.ok):
            pytest.skip("a draft")
        if problems := result.posts.get(post, result.problems):
            pytest.fail(format_problems(site, problems), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.parent.post
