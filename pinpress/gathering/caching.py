"""The cache's folder, and the lock that lets one command at a time use it."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import locket

from pinpress.documents.text import confine
from pinpress.files import CACHE, digest, file_digest, relative_path
from pinpress.model.problems import Location
from pinpress.model.runs import Progress
from pinpress.run.environment import installed_versions
from pinpress.store import Store

_COARSEST_CLOCK = 2_000_000_000  # nanoseconds within which a second write may leave the same times


@cache
def engine_version() -> str:
    """The engine's own code, since a version number misses a checkout being worked on."""
    paths: list[str] = []
    for folder, folders, names in os.walk(Path(__file__).parent.parent):
        folders[:] = (name for name in folders if name != "__pycache__")
        paths += (os.path.join(folder, name) for name in names if name.endswith(".py"))
    return digest(*(file_digest(path) or "" for path in sorted(paths)))


def open_store(root: Path, name: str) -> Store:
    if (root / CACHE / name).is_symlink():
        raise Location(f"{CACHE}/{name}").refuse("the cache holds a link", f"delete {CACHE}")
    # A run knows the packages that it had, so that the build can say why it runs again.
    holds_runs = name.endswith("runs")
    packages = "" if holds_runs else installed_versions()
    return Store(root / CACHE / name, engine_version() + packages, signed=holds_runs)


@contextmanager
def known_digests(root: Path, name: str) -> Iterator[Callable[[str], str | None]]:
    """Gives a `file_digest` that doesn't read a file again while nobody has touched it. As for git,
    that is while its inode, size and times are the same. No program can set the time of the last
    change, but Windows doesn't keep one, and there every file is read."""
    store, settled = open_store(root, name), time.time_ns() - _COARSEST_CLOCK
    known: dict[tuple[object, ...], str | None] = store.get("digests") or {}
    used = {}

    def digest_of(path: str) -> str | None:
        try:
            found = os.stat(path)
        except (OSError, ValueError):
            return None
        key = path, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
        content = known.get(key) or file_digest(path)
        if found.st_ctime_ns < settled and sys.platform != "win32":
            used[key] = content
        return content

    yield digest_of
    if used != known:
        store.put("digests", used)


def user_store(name: str) -> Store:
    """For what is learnt of a folder that is only read. If it can't be written, it stays empty."""
    from platformdirs import user_cache_path

    return Store(user_cache_path("pinpress") / name, engine_version(), needed=False)


class NoStore(Store):
    """For a command that may load no pickle."""

    def __init__(self) -> None:
        pass

    def get(self, key: str) -> None:
        return None

    def put(self, key: str, value: object) -> None:
        pass


@contextmanager
def locked(root: Path, progress: Progress) -> Iterator[None]:
    confine(root, f"{CACHE}/lock")
    if real := confine(root, CACHE).removeprefix(CACHE):
        raise Location(CACHE).refuse(f"the cache is a link to {real}", "delete the link")
    (root / CACHE).mkdir(exist_ok=True)
    path = str(root / CACHE / "lock")
    with ExitStack() as stack:
        try:
            stack.enter_context(locket.lock_file(path, timeout=0))
        except locket.LockError:
            progress.waiting()
            stack.enter_context(locket.lock_file(path))
        yield


@contextmanager
def refusals_as_problems(root: Path) -> Iterator[None]:
    """A file that can't be written becomes a problem."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        named = isinstance(error.filename, str | Path)
        raise Location(relative_path(error.filename, root) if named else ".").refuse(
            f"the system refused: {error.strerror or error}",
            "free some space or mend the permissions, and run again",
        ) from None
