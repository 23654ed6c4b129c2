"""The pytest plugin: in a pinpress site, each post is a test. Elsewhere it does nothing."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from pinpress.model.results import Result

_FOLDERS = ("posts", "pages")
_OF_A_SITE = {*_FOLDERS, "code", "data", "templates", "static", "public"}
_SITES = pytest.StashKey[set[Path]]()
_RESULTS = pytest.StashKey[dict[Path, "Result"]]()


@cache
def _is_site(folder: Path) -> bool:
    """Many projects have a posts/ folder, so that is enough only where there is little else."""
    if not any((folder / name).is_dir() for name in _FOLDERS):
        return False
    build = folder / "build.py"
    return (
        (folder / "site.toml").is_file()
        or (folder / ".pinpress").is_dir()
        or (build.is_file() and b"pinpress" in build.read_bytes())
        or any(folder.glob("posts/*.pins"))
        or all(path.name in _OF_A_SITE or path.name[0] in "._" for path in folder.iterdir())
    )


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
                    folder for folder in (start, *start.parents) if _is_site(folder)
                )
    return config.stash[_SITES]


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """The built site holds copies of the scripts, which pytest might take for tests."""
    return True if _sites(config) and (collection_path / ".pinpress-files").exists() else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "PostFile | None":
    if file_path.suffix.lower() in (".md", ".markdown") and not file_path.name.startswith(
        (".", "_index.")
    ):
        path = file_path.parent.resolve() / file_path.name
        for site in _sites(parent.config):
            if any(path.is_relative_to(site / folder) for folder in _FOLDERS):
                return PostFile.from_parent(
                    parent, path=file_path, site=site, post=path.relative_to(site).as_posix()
                )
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
