"""The links that `nav`, `links` and `repository` ask for."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote

from pinpress.model.problems import Location, Problem, did_you_mean
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.config.settings import MenuItem, Settings
from pinpress.site.content.post_types import PostInfo
from pinpress.site.html.urls import url

_EXTERNAL = regex(r"[A-Za-z][\w+.-]*:|//")


class Entry(NamedTuple):
    title: str
    href: str
    address: str = ""  # within the site


def menu(items: Iterable[MenuItem], posts: Mapping[str, PostInfo]) -> list[Entry]:
    """An `href` is an address from the site's root, or the file of a post or a page."""
    found = []
    for title, href in items:
        if _EXTERNAL.match(href):
            found.append(Entry(title, href))
            continue
        path, _, anchor = unquote(href).removeprefix("./").lstrip("/").partition("#")
        if post := posts.get(path) or posts.get(f"{folders.PAGES}/{path}"):
            path = post.address
        elif "." not in path.rpartition("/")[2]:
            path = f"{path.rstrip('/')}/index.html".lstrip("/")
        found.append(Entry(title, url(path, anchor), path))
    return found


def broken(entries: Iterable[Entry], addresses: Collection[str]) -> Iterator[Problem]:
    """Only warnings, since a site may have had its own use for these keys."""
    for entry in entries:
        if entry.address and entry.address not in addresses:
            wanted = entry.address.removesuffix("index.html")
            known = (address.removesuffix("index.html") for address in addresses)
            yield Location(folders.SETTINGS).warning(
                "unsupported",
                f"the link “{entry.title}” leads to /{wanted}, where nothing is published",
                did_you_mean(wanted, known, "give its address from the site's root, like about/"),
            )


def source_links(settings: Settings, post: PostInfo) -> dict[str, str]:
    if not settings.repository or settings.withholds(post.source):
        return {"source_url": "", "colab_url": ""}
    name, tree = settings.repository
    file = f"{name}/blob/{quote(tree, safe='/%')}/{quote(post.source)}"
    on_colab = post.source.lower().endswith(".ipynb")
    return {
        "source_url": f"https://github.com/{file}",
        "colab_url": f"https://colab.research.google.com/github/{file}" if on_colab else "",
    }
