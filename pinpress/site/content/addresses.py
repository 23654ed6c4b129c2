"""Says where a post is published, and where its links lead."""

import posixpath
import re
from collections.abc import Collection
from unicodedata import normalize
from urllib.parse import unquote

from pinpress.documents.reading import format_of
from pinpress.model.problems import Location
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.content.post_types import Link, PostInfo

_EXTERNAL = regex(r"[A-Za-z][A-Za-z0-9+.-]+:|//")
_SITE_VARIABLE = regex(r"^(?:\{\{ *site\.(?:base)?url *\}\})+/?")
_BARE_HOST = regex(r"www\.[\w-]+\.[a-z]{2,}")
_PELICAN = regex(r"^[{|](?:filename|static|attach)[}|]")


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


def page_address(written: str) -> str | None:
    """The file that a browser gets for this path. None if it leaves the site."""
    path = normalize("NFC", unquote(written)).strip()
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if (
        _EXTERNAL.match(path)
        or ".." in parts
        or re.search(r'[\x00-\x1f\\?#:*"<>|]|/\.', "/" + path)
    ):
        return None
    return "/".join(parts if path.endswith((".html", ".htm")) else [*parts, "index.html"])


def external(written: str) -> str:
    return "https://" + written if _BARE_HOST.match(written) else written


def resolve(written: str, post: PostInfo, where: Location, formats: Collection[str]) -> list[Link]:
    """What an internal link needs; nothing for one to another host.

    A relative link is read from the Markdown file, as an editor or GitHub reads it. One that ends
    in a folder or a page is read from the published address instead, as a browser would.
    """
    if _EXTERNAL.match(written) or _BARE_HOST.match(written):
        return []
    target, _, anchor = _SITE_VARIABLE.sub("/", written).partition("#")
    target, anchor = unquote(target.partition("?")[0]).replace("\\", "/"), unquote(anchor)
    from_content = _PELICAN.match(target) and _PELICAN.sub("", target).startswith("/")
    target = _PELICAN.sub(f"/{folders.POSTS}" if from_content else "", target)
    if not target:
        return [Link(written, post.address, anchor, where)]

    def seen_from(file: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(file), target).lstrip("/"))

    path = seen_from(where.file)
    if is_post(path, {"md", *formats}):
        # A Python file may turn out to be no post, and is then published as it is.
        return [
            Link(
                written,
                post_address(path),
                anchor,
                where,
                path if format_of(path) == "py" else "",
                path,
            )
        ]
    if target.endswith(("/", "index.html")) or not posixpath.splitext(path)[1]:
        folder = (
            posixpath.join(seen_from(post.address), "")
            .removesuffix("index.html/")
            .removeprefix("./")
        )
        return [Link(written, normalize("NFC", folder + "index.html"), anchor, where)]
    if folders.within(path, folders.STATIC):
        return [Link(written, normalize("NFC", path.partition("/")[2]), anchor, where)]
    copied = folders.within(path, *folders.PROSE, folders.CODE, folders.DATA)
    link = Link(written, normalize("NFC", path), anchor, where, path if copied else "")
    if from_content:  # Pelican serves it from the root, whether it is in posts/ or static/ here
        return [link._replace(address=link.address.partition("/")[2]), link._replace(optional=True)]
    return [link]
