"""What every stage does with a file: name its content, confine it, replace it."""

import hashlib
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pinpress.patterns import regex

CACHE = ".pinpress"
StrPath = str | os.PathLike[str]
_DRAFT = regex(r"\.pinpress-[0-9a-f]{16}(\.old)?\.tmp")
_ABANDONED_AFTER = 600  # seconds


def digest(*parts: bytes | str) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode("utf-8", "surrogatepass")
        hasher.update(b"%d:" % len(data))
        hasher.update(data)
    return hasher.hexdigest()[:32]


def file_digest(path: str | Path) -> str | None:
    """The digest of a file's bytes, equal to `digest(data)`; None if it can't be read."""
    try:
        with open(path, "rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            hasher = hashlib.sha256(b"%d:" % size)
            while chunk := file.read(min(max(size, 4096), 1 << 17)):
                hasher.update(chunk)
    except (OSError, ValueError):
        return None
    return hasher.hexdigest()[:32]


def real_path(root: Path, path: str) -> str | None:
    """Where `path` leads once links are followed, relative to `root`; None if outside it."""
    try:
        return Path(os.path.realpath(root / path)).relative_to(root).as_posix()
    except ValueError:
        return None


def replace_file(path: Path, data: bytes, *, durable: bool = False) -> None:
    """Write a file so that a reader, or a crash, finds the old bytes or the new."""
    with drafted(path, data, durable=durable) as draft:
        os.replace(draft, path)


@contextmanager
def drafted(path: Path, data: bytes, *, durable: bool) -> Iterator[Path]:
    """A file beside `path` with these bytes, under a name that no other writer has.
    A `durable` one is for the author's folders: it is on the disk, and has the mode of `path`."""
    draft = path.with_name(f".pinpress-{os.urandom(8).hex()}.tmp")
    if durable:
        _remove_abandoned_drafts(path.parent)
    with blaming(path):
        try:
            with draft.open("xb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            if durable:
                with suppress(FileNotFoundError):
                    draft.chmod(stat.S_IMODE(path.stat().st_mode))
            yield draft
        finally:
            draft.unlink(missing_ok=True)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A kill leaves its draft behind. One that is recent may be another command's."""
    with suppress(OSError):
        for name in filter(_DRAFT.fullmatch, os.listdir(folder)):
            if time.time() - (folder / name).stat().st_ctime > _ABANDONED_AFTER:
                (folder / name).unlink()


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """A failed write names its draft, or no file at all. This names the file that was meant."""
    try:
        yield
    except OSError as error:
        error.filename = path
        raise


def relative_path(path: StrPath, root: str | Path) -> str:
    """With `/` between its parts. It stays absolute on another of Windows' drives."""
    try:
        return Path(os.path.relpath(path, root)).as_posix()
    except ValueError:
        return Path(path).as_posix()
