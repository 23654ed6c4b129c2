"""A site opened for one command: locked, with its settings, its posts and its caches."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pathlib import Path

import locket

from pinpress import limits
from pinpress.files import CACHE, digest, file_digest
from pinpress.model.accounts import Verdict
from pinpress.model.posts import Needs, Post, snapshot_path
from pinpress.model.problems import (
    Location,
    Problem,
    SiteError,
    UsageError,
    did_you_mean,
    each_once,
)
from pinpress.model.runs import Ran, Run, Script
from pinpress.publish import output_folder, recover
from pinpress.read.addresses import is_post, post_name
from pinpress.read.scripts import Scripts
from pinpress.read.settings import read_settings, site_url
from pinpress.read.text import confine, decode, read_bytes, read_source, walk
from pinpress.run.environment import installed_versions
from pinpress.run.faults import faults
from pinpress.run.runner import Runner
from pinpress.store import Memo, Store

StrPath = str | os.PathLike[str]
Judge = Callable[..., Verdict]


@cache
def engine_version() -> str:
    """The engine's own code, since a version number misses a checkout being worked on."""
    folders = os.walk(Path(__file__).parent.parent)
    paths = sorted(
        os.path.join(folder, name)
        for folder, _, names in folders
        for name in names
        if name.endswith(".py")
    )
    return digest(*(file_digest(path) or "" for path in paths))


def _load_later_stages() -> None:
    for module in ("pinpress.checks.posts", "pinpress.render.sheets", "jinja2", "zipfile"):
        import_module(module)
    import_module("pinpress.render.listings").highlight("", "python", Memo())


@dataclass
class Gathered:
    """A post's runs by claim name, and the problems that kept any from it."""

    runs: dict[str, Run] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


class Workspace:
    def __init__(self, root: Path, runner: Runner, url: str | None) -> None:
        self.root = root
        self.runner = runner
        settings = read_settings(root)
        self.settings = settings if url is None else replace(settings, url=url)
        recover(output_folder(root, self.settings))
        self.problems: list[Problem] = []  # those of the site, and of no one post
        found = [
            path for folder in ("posts", "pages") for path in walk(root, folder, self.problems)
        ]
        self.posts = [path for path in found if is_post(path) and not path.endswith("/_index.md")]
        self.other_files = {path for path in found if not is_post(path)}
        self.scripts = Scripts(root)
        self.ran: list[Ran] = []
        self.cached: list[str] = []
        self.writes: set[str] = set()

    def store(self, name: str) -> Store:
        if (self.root / CACHE / name).is_symlink():
            raise Location(f"{CACHE}/{name}").refuse("the cache holds a link", f"delete {CACHE}")
        # A run knows the packages that it had, so that the build can say why it runs again.
        return Store(
            self.root / CACHE / name,
            engine_version() + ("" if name == "runs" else installed_versions()),
        )

    def select(self, names: Sequence[StrPath]) -> list[str]:
        by_name = {post_name(path): path for path in self.posts[::-1]} if names else {}
        chosen = []
        for name in map(str, names):
            paths = (
                os.path.relpath(os.path.realpath(base / name), self.root)
                for base in (self.root, Path.cwd())
            )
            spellings = [
                name,
                *(Path(path).as_posix() for path in paths),
                f"posts/{name}",
                f"{name}.md",
            ]
            path = by_name.get(name) or next(
                (path for path in spellings if path in self.posts), None
            )
            if path is None:
                raise UsageError(
                    f"there is no post `{name}`;"
                    f" {did_you_mean(Path(name).stem, by_name, 'give its name or its path')}"
                )
            chosen.append(path)
        return list(dict.fromkeys(chosen))

    def read(self, path: str, data: bytes | None = None) -> Post:
        from pinpress.read.posts import read_post  # a build with nothing changed goes without

        return read_post(
            decode(path, read_bytes(self.root, path) if data is None else data), self.settings
        )

    def run(self, needs: Mapping[str, Needs]) -> dict[str, Gathered]:
        """Run the scripts of these posts, each script once."""
        named = {path: self.scripts.of(path, wanted) for path, wanted in needs.items()}
        scripts: dict[str, Script] = {
            s.id: s for found, _ in named.values() for s in found.values()
        }
        results, self.ran = self.runner.results(
            self.root, self.settings, self.store("runs"), scripts.values(), _load_later_stages
        )
        self.cached = sorted(
            {script.name for script in scripts.values()} - {ran.script for ran in self.ran}
        )
        self.writes = {path for result in results.values() for path in result.writes}
        failed = faults([Run(script, results[id]) for id, script in scripts.items()])
        gathered = {}
        for path, (found, problems) in named.items():
            runs = {
                name: Run(script, results[script.id])
                for name, script in found.items()
                if script.id not in failed
            }
            gathered[path] = Gathered(
                runs, problems + [failed[s.id] for s in found.values() if s.id in failed]
            )
        return gathered

    def judge(self, post: Post, gathered: Gathered, memo: Memo) -> Judge:
        """A function that checks this post, or a changed copy of it, against today's results."""
        from pinpress.checks.evidence import Evidence
        from pinpress.checks.posts import check_post

        snapshot, problems = None, list(gathered.problems)
        if (path := snapshot_path(post.source.path)) in self.other_files:
            from pinpress.read.snapshots import parse_snapshot

            try:
                snapshot = parse_snapshot(read_source(self.root, path, limits.SNAPSHOT_BYTES))
            except SiteError as error:
                problems += error.problems
        evidence = Evidence(post, gathered.runs)

        def check(version: Post, retie: Collection[int] = ()) -> Verdict:
            verdict = check_post(
                version, evidence, snapshot, memo, complete=not problems, retie=retie
            )
            return replace(
                verdict, problems=each_once([*post.problems, *problems, *verdict.problems])
            )

        return check


def site_root(site: StrPath) -> Path:
    root = Path(site).resolve()
    if not any((root / name).exists() for name in ("posts", "pages", "site.toml")):
        raise UsageError(
            f"{root} has no posts/ folder; put Markdown files there,"
            " or start a site with `pinpress init DIR`"
        )
    return root


@contextmanager
def open_site(site: StrPath, runner: Runner, url: str | None = None) -> Iterator[Workspace]:
    """Waits while another command has the site. A file that can't be written becomes a problem."""
    root = site_root(site)
    try:
        url = None if url is None else site_url(url)
    except ValueError as error:
        raise UsageError(f"the url can't be {url!r}: {error}") from None
    try:
        confine(root, f"{CACHE}/lock")
        if real := confine(root, CACHE).removeprefix(CACHE):
            raise Location(CACHE).refuse(f"the cache is a link to {real}", "delete the link")
        (root / CACHE).mkdir(exist_ok=True)
        with locket.lock_file(str(root / CACHE / "lock")):
            yield Workspace(root, runner, url)
    except OSError as error:
        path = (
            os.path.relpath(error.filename, root) if isinstance(error.filename, str | Path) else "."
        )
        raise Location(Path(path).as_posix()).refuse(
            f"the system refused: {error.strerror or error}",
            "free some space or mend the permissions, and run again",
        ) from None
