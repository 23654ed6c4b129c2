"""Connects the watch to every way in which Python reaches a file, a variable or a program."""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from pinpress.run.child.origin import installed, origin
from pinpress.run.child.watch import Watch

_STARTS_A_PROGRAM = (
    "os.system",
    "os.exec",
    "os.spawn",
    "os.posix_spawn",
    "os.startfile",
    "_winapi.CreateProcess",
)
_EVENTS = frozenset(
    (
        *_STARTS_A_PROGRAM,
        *("open", "os.listdir", "os.scandir", "os.mkdir", "os.rename", "os.remove"),
        *("subprocess.Popen", "sqlite3.connect", "ctypes.dlopen"),
    )
)


def install(watch: Watch) -> None:
    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and watch.idle:
            _audit(watch, event, arguments, sys._getframe(1).f_code.co_filename)

    sys.addaudithook(on_event)
    _watch_stat(watch)
    _watch_environment(watch)
    if sys.platform != "win32":
        import _posixsubprocess

        # multiprocessing and joblib start interpreters this way, which raises no event.
        _before(_posixsubprocess, "fork_exec", watch, lambda *_: watch.lose_sight())


def _audit(watch: Watch, event: str, arguments: tuple[Any, ...], caller: str) -> None:
    first = arguments[0]
    match event:
        case "open":
            flags = arguments[2]
            whole = bool(flags & (os.O_TRUNC | os.O_EXCL))
            if not (whole or flags & os.O_WRONLY):
                watch.read("file", first)
            if flags & (os.O_WRONLY | os.O_RDWR):
                watch.write(first, whole=whole)
        case "os.listdir" | "os.scandir" if not caller.startswith("<frozen importlib"):
            # The entries of scandir give their sizes with no further event.
            sized = event == "os.scandir" and not installed(caller)
            watch.read("sizes" if sized else "list", "." if first is None else first)
        case "os.mkdir":
            watch.make_folder(first)
        case "os.rename":
            watch.read("file", first)
            watch.write(arguments[1], whole=True)
        case "os.remove" if arguments[1] == -1:
            watch.write(first, whole=True)
        case "sqlite3.connect" if first not in (":memory:", ""):
            path = os.fsdecode(first)
            if path.startswith("file:"):
                from urllib.parse import unquote, urlsplit

                path = unquote(urlsplit(path).path)
            watch.read("file", path)
            watch.read("file", path + "-wal")
        case "ctypes.dlopen" if first and origin() == "script":
            watch.lose_sight(_words(first))
        case "subprocess.Popen":
            watch.lose_sight(_words(arguments[1]), arguments[2])
        case _ if event in _STARTS_A_PROGRAM:
            watch.lose_sight(_words(arguments[:3]))


def _words(value: object) -> str:
    if isinstance(value, list | tuple):
        return "\0".join(map(_words, value))
    return os.fsdecode(value) if isinstance(value, str | bytes | os.PathLike) else ""


def _before(owner: object, name: str, watch: Watch, notice: Callable[..., None]) -> None:
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        if watch.idle and keywords.get("dir_fd") is None:
            notice(arguments[0] if arguments else keywords.get("path"))
        return original(*arguments, **keywords)

    for abilities in (
        os.supports_fd,
        os.supports_dir_fd,
        os.supports_follow_symlinks,
        os.supports_effective_ids,
    ):
        if original in abilities:
            abilities.add(wrapper)
    setattr(owner, name, wrapper)


def _watch_stat(watch: Watch) -> None:
    """`exists`, `getsize` and their kin raise no audit event."""

    def notice(path: object) -> None:
        # Resolving a path visits the folders above the site, which differ in a moved checkout.
        above = (
            isinstance(path, str)
            and watch.root.startswith(os.path.join(path, ""))
            and os.path.isabs(path)
        )
        if not above:
            watch.read("file", path, glance=True)

    for name in ("stat", "lstat", "access"):
        _before(os, name, watch, notice)
    for name in ("exists", "lexists", "isfile", "isdir"):
        if not hasattr(getattr(os.path, name), "__code__"):  # native on Windows
            _before(os.path, name, watch, notice)


def _watch_environment(watch: Watch) -> None:
    base: Any = type(os.environ)

    class Watched(base):  # type: ignore[misc]
        def __getitem__(self, key: Any) -> Any:
            if watch.idle and isinstance(key, str | bytes):
                name = os.fsdecode(key)
                watch.depend("env", name.upper() if sys.platform == "win32" else name)
            return super().__getitem__(key)

        def __iter__(self) -> Iterator[Any]:
            if watch.idle:
                watch.depend("environ", "")
            keys: Iterator[Any] = super().__iter__()
            return keys

        def __repr__(self) -> str:
            return f"environ({dict(self)!r})"

    os.environ.__class__ = Watched
    if sys.platform != "win32":
        os.environb.__class__ = Watched
