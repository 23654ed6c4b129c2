"""`addresses`: lists what an old site published, and the built one does not."""

import os
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from pinpress import limits
from pinpress.documents.text import read_bytes
from pinpress.model.problems import Location, UsageError
from pinpress.site.publishing import output_folder
from pinpress.site.settings_file import read_settings


def lacking_addresses(root: Path, old: Path) -> tuple[list[str], int]:
    """And how many the old site has. Those of a folder are its pages and feeds."""
    settings = read_settings(root)
    built = output_folder(root, settings)
    if not (built / "index.html").is_file():
        raise UsageError(f"there is no site in {settings.output}/ to compare with; build it first")
    if not old.exists():
        raise UsageError(f"there is no file or folder {old}")
    base = unquote(urlsplit(settings.url).path) or "/"
    addresses = set(_pages(old) if old.is_dir() else _listed(old, base))
    there = set(_files(built))
    # Hosts serve a folder's index.html, and most serve name.html for /name.
    endings = ("", "index.html", "/index.html", ".html")
    return sorted(a for a in addresses if not {a + end for end in endings} & there), len(addresses)


def _files(folder: Path) -> Iterator[str]:
    for parent, _, names in os.walk(folder):
        paths = (Path(parent, name).relative_to(folder).as_posix() for name in names)
        yield from (normalize("NFC", f"/{path}") for path in paths)


def _pages(folder: Path) -> Iterator[str]:
    pages = (path for path in _files(folder) if path.endswith((".html", ".htm", ".xml")))
    return (
        path.removesuffix("index.html") if path.endswith("/index.html") else path for path in pages
    )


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
