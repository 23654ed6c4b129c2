"""The lock under which documents and their snapshots are written, with a site or without."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import locket

from pinpress.files import digest

_TOP_OF_A_PROJECT = (".git", "site.toml")
_MOST_LOCKS = 100  # each keeps a file open, and macOS allows a process 256


@contextmanager
def writing(paths: Iterable[Path], waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Waits until no other process or thread is writing these documents, or folders of them.

    Read the documents inside the block, so that what is written follows from what is there.
    `waiting` is called before a wait, and may raise in order not to wait. Take this lock before
    a site's, and never twice.

    The lock files are in the user's cache, so that none is left among the documents. If that
    can't be written, and past a hundred projects, there is no lock. Nothing is lost then either,
    since a file that has changed is never overwritten, but a command may have to be run again.
    """
    from platformdirs import user_cache_path

    folder = user_cache_path("pinpress") / "locks"
    with ExitStack() as stack:
        for project in _projects(paths):
            lock = str(folder / digest(str(project)))
            try:
                with suppress(OSError):
                    folder.mkdir(parents=True, exist_ok=True)
                    stack.enter_context(locket.lock_file(lock, timeout=0))
            except locket.LockError:
                waiting()
                stack.enter_context(locket.lock_file(lock))
        yield


def _projects(paths: Iterable[Path]) -> list[Path]:
    """For each path its repository or site, or else its folder, wherever the command was typed.
    They are in order, so that two commands never each hold a lock that the other waits for."""

    @cache
    def is_top(folder: Path) -> bool:
        return any(os.path.exists(folder / name) for name in _TOP_OF_A_PROJECT)

    real = (Path(os.path.realpath(path)) for path in paths)
    folders = {path if os.path.isdir(path) else path.parent for path in real}
    found = sorted({next(filter(is_top, (folder, *folder.parents)), folder) for folder in folders})
    return found[:_MOST_LOCKS]
