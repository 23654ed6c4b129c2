"""Reads the author's files, and only those inside the site."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pinpress import limits
from pinpress.files import real_path
from pinpress.model.documents import Source
from pinpress.model.problems import Location, Problem, SiteError


def confine(root: Path, path: str, where: Location | None = None) -> str:
    """The real path of a file within the root. Refuses one that leads out of it."""
    real = real_path(root, path)
    if real is None:
        raise (where or Location(path)).refuse(
            f"{path} leads outside the site", "move or copy the file into the site"
        )
    return real


def read_bytes(
    root: Path,
    path: str,
    limit: int = limits.POST_BYTES,
    remedy: str = "split it, or move what it embeds into files of their own",
) -> bytes:
    try:
        with open(os.path.join(root, path), "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise Location(path).refuse(
                    f"the file is larger than the limit of {limit // limits.MB} MB",
                    remedy,
                )
            return file.readall()
    except OSError as error:
        raise Location(path).refuse(
            f"the file can't be read: {error.strerror}", "check that it exists, and its permissions"
        ) from None


def decode(path: str, data: bytes) -> Source:
    remedy = "save it as UTF-8: in most editors, Save As and then Encoding"
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Location(path, line).refuse("the file is not UTF-8", remedy) from None
    source = Source(path, text.replace("\r\n", "\n").replace("\r", "\n"))
    if "\0" in text:
        raise source.at(source.text.index("\0")).refuse(
            "the file is not UTF-8 text: it holds a NUL byte", remedy
        )
    return source


def read_source(root: Path, path: str, limit: int = limits.POST_BYTES) -> Source:
    confine(root, path)
    return decode(path, read_bytes(root, path, limit))


def walk(
    root: Path, folder: str, problems: list[Problem], *, hidden: bool = False
) -> Iterator[str]:
    """The files under a folder, in order. A link that leaves the site is a problem."""

    def descend(path: str, above: tuple[str, ...]) -> Iterator[str]:
        real = confine(root, path)
        if real in above:
            return
        for entry in sorted(os.scandir(root / path), key=lambda entry: entry.name):
            if entry.name.startswith(".") and (not hidden or entry.name in (".git", ".DS_Store")):
                continue
            inner = f"{path}/{entry.name}"
            try:
                if not entry.name.isprintable() and re.search("[\0-\x1f\ud800-\udfff]", entry.name):
                    raise Location(path).refuse(
                        f"the name {entry.name!a} is not plain UTF-8 text", "rename the file"
                    )
                if entry.is_dir():
                    yield from descend(inner, (*above, real))
                elif entry.is_file():
                    if entry.is_symlink():
                        confine(root, inner)
                    yield inner
            except SiteError as error:
                problems.extend(error.problems)

    try:
        if (root / folder).is_dir():
            yield from descend(folder, ())
    except SiteError as error:
        problems.extend(error.problems)


def align(text: str, source: str, start: int, end: int) -> Sequence[int]:
    """Where each character of `text` stands in `source[start:end]`, which escapes or wraps it."""
    found = source.find(text, start, end)
    if found >= 0:
        return range(found, found + len(text))
    offsets = []
    for character in text:
        # A space may stand for a line break, and must not skip ahead to a later one.
        found = source.find(character, start, start + 1 if character == " " else end)
        offsets.append(found if found >= 0 else min(start, max(end - 1, 0)))
        start = max(start, found + 1)
    return offsets


def spliced(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """The text with each span replaced. The spans don't overlap."""
    pieces, done = [], 0
    for start, end, new in sorted(changes):
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]
