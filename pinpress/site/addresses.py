"""Says where a post is published, and where its links lead."""

import posixpath
import re
from collections.abc import Collection
from unicodedata import normalize
from urllib.parse import unquote

from pinpress.documents.reading import format_of
from pinpress.model.problems import Location
from pinpress.site import folders
from pinpress.site.post_types import Link

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")
_PELICAN = re.compile(r"^[{|](?:filename|static|attach)[}|]")


def is_post(path: str, formats: Collection[str] = ("md",)) -> bool:
    """By its name alone: a Python file also has to have cells."""
    return folders.within(path, *folders.PROSE) and format_of(path) in formats


def post_name(path: str) -> str:
    """`posts/2024/trip.md` and `posts/2024/trip/index.md` are both `2024/trip`."""
    name = normalize("NFC", path).partition("/")[2].rpartition(".")[0]
    return name.removesuffix("/index")


def post_address(path: str) -> str:
    folder = "" if folders.is_page(path) else "posts/"
    return f"{folder}{post_name(path)}/index.html"


def resolve(written: str, post_path: str, where: Location) -> Link | None:
    """What an internal link needs; None for one to another host.

    A relative link is read from the Markdown file, as an editor or GitHub reads it. One that ends
    in a folder or a page is read from the published address instead, as a browser would.
    """
    if _EXTERNAL.match(written):
        return None
    target, _, anchor = written.partition("#")
    target, anchor = unquote(target.partition("?")[0]).replace("\\", "/"), unquote(anchor)
    if _PELICAN.match(target):
        target = re.sub("^/", f"/{folders.POSTS}/", _PELICAN.sub("", target))
    own = post_address(post_path)
    if not target:
        return Link(written, own, anchor, where)

    def seen_from(file: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(file), target).lstrip("/"))

    path = seen_from(post_path)
    if is_post(path):
        return Link(written, post_address(path), anchor, where)
    if target.endswith(("/", "index.html")) or not posixpath.splitext(path)[1]:
        folder = posixpath.join(seen_from(own), "").removesuffix("index.html/").removeprefix("./")
        return Link(written, normalize("NFC", folder + "index.html"), anchor, where)
    if folders.within(path, folders.STATIC):
        return Link(written, normalize("NFC", path.partition("/")[2]), anchor, where)
    copied = folders.within(path, *folders.PROSE, folders.CODE, folders.DATA)
    return Link(written, normalize("NFC", path), anchor, where, path if copied else "")
