"""`addresses`: compares what an old site published with what the built one does."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from pinpress import limits
from pinpress.documents.text import read_bytes
from pinpress.model.problems import Location, SiteError, UsageError
from pinpress.run.runner import Runner
from pinpress.site.output.publishing import output_folder
from pinpress.site.workspace import Workspace, open_site

# Hosts serve a folder's index.html, and most serve name.html for /name.
_ENDINGS = ("", "index.html", "/index.html", ".html")


class Comparison(NamedTuple):
    lacking: list[str]  # the old addresses that lead nowhere now
    total: int  # of the old addresses
    new: dict[str, str]  # the address of each post that the old site did not have, by its file


def compare_addresses(root: Path, old: Path, runner: Runner) -> Comparison:
    """The addresses of an old folder are its pages and feeds."""
    with open_site(root, runner) as workspace:
        settings = workspace.settings
        built = output_folder(root, settings)
        if not (built / "index.html").is_file():
            raise UsageError(
                f"there is no site in {settings.output}/ to compare with; build it first"
            )
        if not old.exists():
            raise UsageError(f"there is no file or folder {old}")
        base = unquote(urlsplit(settings.url).path) or "/"
        addresses = set(_pages(old) if old.is_dir() else _listed(old, base))
        there = set(_files(built))
        lacking = sorted(a for a in addresses if not {a + end for end in _ENDINGS} & there)
        served = {address + end for address in addresses for end in _ENDINGS}
        return Comparison(lacking, len(addresses), dict(_new_posts(workspace, there, served)))


def _new_posts(
    workspace: Workspace, there: Collection[str], served: Collection[str]
) -> Iterator[tuple[str, str]]:
    """One of these may be a draft that the old generator hid by a rule which is unknown here."""
    for path in workspace.posts:
        with suppress(SiteError):
            post = workspace.read(path).info
            own, *former = (f"/{address}" for address in (post.address, *post.redirects))
            if own in there and not (post.draft or any(a in served for a in (own, *former))):
                yield path, own.removesuffix("index.html")


def _files(folder: Path) -> Iterator[str]:
    for parent, _, names in os.walk(folder):
        paths = (Path(parent, name).relative_to(folder).as_posix() for name in names)
        yield from (normalize("NFC", f"/{path}") for path in paths)


def _pages(folder: Path) -> Iterator[str]:
    pages = (path for path in _files(folder) if path.endswith((".html", ".htm", ".xml")))
    pages = (path for path in pages if not _is_blank(folder / path[1:]))
    return (
        path.removesuffix("index.html") if path.endswith("/index.html") else path for path in pages
    )


def _is_blank(file: Path) -> bool:
    """Quarto leaves such a page in the place of a draft."""
    with suppress(OSError), file.open("rb") as page:
        return bool(
            re.fullmatch(rb"(?i)<!doctype html>\s*<html[^>]*>\s*</html>\s*", page.read(500))
        )
    return False


def _listed(sitemap: Path, base: str) -> Iterator[str]:
    data = read_bytes(Path(), str(sitemap), limits.RESULT_FILE_BYTES, "name the output folder")
    help = "name the old sitemap.xml, or the folder that the old site was built into"
    try:
        tree = ElementTree.fromstring(data.lstrip())
    except ElementTree.ParseError as error:
        raise Location(str(sitemap), error.position[0]).refuse("this is not XML", help) from None
    if not tree.tag.endswith("urlset"):
        raise Location(str(sitemap)).refuse("this is no sitemap of pages", help)
    for place in tree.iterfind("{*}url/{*}loc"):
        path = normalize("NFC", unquote(urlsplit((place.text or "").strip()).path)) or "/"
        yield "/" + f"{path}/"[len(base) : -1] if f"{path}/".startswith(base) else path
