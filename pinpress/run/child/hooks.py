"""Connects the watch to every way in which Python reaches a file, a variable or a program."""

import functools
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any

from pinpress.privacy.variables import is_credential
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
        *("open", "os.listdir", "os.scandir", "tempfile.mkdtemp", "os.rename", "os.remove"),
        *("subprocess.Popen", "sqlite3.connect", "ctypes.dlopen"),
    )
)


_opened: dict[int, str] = {}


def install(watch: Watch) -> None:
    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and watch.idle:
            _audit(watch, event, arguments, sys._getframe(1).f_code.co_filename)

    sys.addaudithook(on_event)
    _watch_stat(watch)
    _watch_descriptors(watch)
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
            folder = (
                "." if first is None else _opened.get(first, first) if type(first) is int else first
            )
            watch.read("sizes" if sized else "list", folder)
            if watch.timed and event == "os.scandir":
                watch.read("times", folder)
        case "tempfile.mkdtemp":
            watch.temporary.append(os.fsdecode(first))
            watch.ignore(os.path.abspath(os.fsdecode(first)))
        case "os.rename":
            watch.read("file", first)
            watch.write(arguments[1], whole=True)
        case "os.remove" if arguments[1] == -1:
            watch.write(first, whole=True)
        case "sqlite3.connect" if first not in (":memory:", ""):
            _open_database(watch, os.fsdecode(first))
        case "ctypes.dlopen" if first and origin() == "script":
            watch.lose_sight(_words(first))
        case "subprocess.Popen":
            watch.lose_sight(_words(arguments[1]), arguments[2])
        case _ if event in _STARTS_A_PROGRAM:
            watch.lose_sight(_words(arguments[:3]))


def _open_database(watch: Watch, path: str) -> None:
    if path.startswith("file:"):
        from urllib.parse import unquote, urlsplit

        path = unquote(urlsplit(path).path)
    watch.open_database(path)


def patches(watch: Watch) -> dict[str, Callable[[Any], None]]:
    """For modules whose native code opens a file by its name, to be applied once they load."""

    def sqlite(module: Any) -> None:
        connect = module.connect

        def authorize(action: int, name: str | None, *_: object) -> int:
            if action == module.SQLITE_ATTACH and name is None:  # it is a parameter
                watch.lose_sight(library=True)
            elif action == module.SQLITE_ATTACH and name not in ("", ":memory:"):
                _open_database(watch, name or "")
            return 0

        @functools.wraps(connect)
        def watched_connect(*arguments: Any, **keywords: Any) -> Any:
            connection = connect(*arguments, **keywords)
            connection.set_authorizer(authorize)
            return connection

        module.connect = watched_connect

    def fonts(module: Any) -> None:
        if isinstance(module.core, ModuleType):
            _before(module.core, "getfont", watch, lambda path: watch.read("file", path or None))

    return {"sqlite3.dbapi2": sqlite, "PIL.ImageFont": fonts}


def _words(value: object) -> str:
    if isinstance(value, list | tuple):
        return "\0".join(map(_words, value))
    return os.fsdecode(value) if isinstance(value, str | bytes | os.PathLike) else ""


def _before(owner: object, name: str, watch: Watch, notice: Callable[..., None]) -> None:
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        if watch.idle:
            notice(_path(arguments, keywords))
        return original(*arguments, **keywords)

    _install(owner, name, wrapper)


def _path(arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
    path, folder = arguments[0] if arguments else keywords.get("path"), keywords.get("dir_fd")
    if folder is None:
        return path
    return os.path.join(_opened[folder], os.fsdecode(path or "")) if folder in _opened else None


def _watch_descriptors(watch: Watch) -> None:
    """`os.fwalk` and its kin name a file by the descriptor of its folder."""
    original = os.open

    @functools.wraps(original)
    def tracked_open(*arguments: Any, **keywords: Any) -> int:
        descriptor = original(*arguments, **keywords)
        if (path := _path(arguments, keywords)) is not None:
            _opened[descriptor] = os.path.abspath(os.fsdecode(path))
            if watch.idle and keywords.get("dir_fd") is not None:
                watch.read("file", path, glance=True)
        return descriptor

    _install(os, "open", tracked_open)


def _install(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(owner, name)
    for abilities in (
        os.supports_fd,
        os.supports_dir_fd,
        os.supports_follow_symlinks,
        os.supports_effective_ids,
    ):
        if original in abilities:
            abilities.add(wrapper)
    setattr(owner, name, wrapper)


def _is_of_python(watch: Watch, path: object) -> bool:
    """As they load, packages look around their virtual environment, which may be in the site, and
    follow its links to the interpreter. Python's version stands for those in a result's key."""
    if not isinstance(path, str):
        return False
    environment = os.path.join(sys.prefix, "")
    is_within = os.path.join(path, "").startswith(environment)
    is_apart = not os.path.join(watch.root, "").startswith(environment)
    return ((is_within and is_apart) or _is_the_interpreter(watch, path)) and origin() == "import"


def _is_the_interpreter(watch: Watch, path: str) -> bool:
    if not os.path.basename(path).startswith("python"):
        return False
    with watch.paused():
        return os.path.realpath(path) == os.path.realpath(sys.executable)


def _watch_stat(watch: Watch) -> None:
    """`exists`, `getsize` and their kin raise no audit event."""

    def notice(path: object, kind: str = "file") -> None:
        # Resolving a path visits the folders above the site, which differ in a moved checkout.
        above = (
            isinstance(path, str)
            and watch.root.startswith(os.path.join(path, ""))
            and os.path.isabs(path)
        )
        if not (above or _is_of_python(watch, path)):
            watch.read(kind, path, glance=True)
            if watch.timed and kind == "file" and origin() == "script":
                watch.read("time", path)

    for name in ("stat", "lstat", "access"):
        _before(os, name, watch, notice)
    for name in ("lstat", "readlink"):
        _before(
            os, name, watch, lambda path: notice(path, "link") if origin() == "script" else None
        )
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

        def __setitem__(self, key: Any, value: Any) -> None:
            super().__setitem__(key, value)
            name, text = os.fsdecode(key), os.fsdecode(value)
            if is_credential(name, text) and text != watch.environment.get(name):
                watch.note("credential", f"{name}={text}")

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
