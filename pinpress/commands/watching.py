"""Tells `serve` when something has changed that the site may depend on."""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path

import watchfiles

from pinpress.files import relative_path
from pinpress.model.results import Result
from pinpress.run.probes import site_folders
from pinpress.site.previewing import Preview

_OF_SQLITE = ("wal", "shm", "journal")
_POLL_SECONDS = 0.3


class Watcher:
    """Folders are watched one by one, which leaves out a `.venv` and its thousands."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._site = Preview(Result())
        self._polled: dict[str, tuple[int, int] | None] = {}
        self._next_poll = 0.0
        self._watch()

    def follow(self, site: Preview) -> None:
        """Files outside the site, and those that scripts write too, are polled from now on."""
        self._site = site
        polled = (
            p
            for p in site.read | site.listed
            if os.path.isabs(p) or p in site.written or p.endswith("-wal")
        )
        self._polled = {path: self._stamp(path) for path in polled}

    def changed(self) -> bool:
        """Waits a moment for a change."""
        try:
            changes = next(self._batches)
        except (OSError, RuntimeError, StopIteration):  # a folder went while it was being watched
            self._watch()
            return True
        if any(
            os.path.isdir(path) and change != watchfiles.Change.modified for change, path in changes
        ):
            self._watch()
        if time.monotonic() > self._next_poll:
            self._next_poll = time.monotonic() + _POLL_SECONDS
            before, self._polled = self._polled, {path: self._stamp(path) for path in self._polled}
            return bool(changes) or before != self._polled
        return bool(changes)

    def _watch(self) -> None:
        folders = (
            self._root / prefix for prefix, _ in site_folders(str(self._root), self._site.output)
        )
        self._batches = watchfiles.watch(
            *folders,
            watch_filter=self._matters,
            recursive=False,
            debounce=200,
            step=8,
            rust_timeout=20,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        with suppress(OSError, StopIteration):
            next(self._batches)  # the first batch comes once watching has begun

    def _matters(self, _: watchfiles.Change, changed: str) -> bool:
        path = relative_path(changed, self._root)
        of_tools = any(
            p.startswith(".pinpress") or p in (".git", ".venv", "__pycache__")
            for p in path.split("/")
        )
        built = f"{path}/".startswith(f"{self._site.output}/")
        return not (of_tools or built or path in self._site.written or _is_of_sqlite(changed))

    def _stamp(self, path: str) -> tuple[int, int] | None:
        with suppress(OSError):
            found = os.stat(self._root / path)
            if found.st_size and (stat.S_ISREG(found.st_mode) or path in self._site.listed):
                return found.st_mtime_ns, found.st_size
        return None


def _is_of_sqlite(path: str) -> bool:
    """Whether it is one of the files that come and go beside a database while it is read."""
    database, _, ending = path.rpartition("-")
    return ending in _OF_SQLITE and os.path.isfile(database) and not os.path.isdir(path)
