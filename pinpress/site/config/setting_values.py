"""Reads the values of `site.toml` that are more than a word. Each raises ValueError with help."""

import re

from pinpress.patterns import regex
from pinpress.site.config.settings import MenuItem, Repository

_GISCUS = {
    "mapping": "pathname",
    "reactions-enabled": "1",
    "input-position": "top",
    "theme": "preferred_color_scheme",
}
_GISCUS_KEYS = (
    *("repo", "repo-id", "category", "category-id", "term", "strict", "emit-metadata", "lang"),
    *("loading", *_GISCUS),
)
_GITHUB = regex(
    r"https://(?:www\.)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?(?:/tree/([^\s?#]+?))?/?"
)


def menu(value: object) -> tuple[MenuItem, ...]:
    help = 'write a list like [{title = "About", href = "about/"}]'
    if not isinstance(value, list):
        raise ValueError(help)
    items = []
    for item in value:
        match item:
            case {"title": str(title), "href": str(href)} if title.strip():
                if re.match(r"(?i)\s*(?!https?:|mailto:|tel:)[a-z][\w+.-]*:", href):
                    raise ValueError(f"give {title!r} a path in the site, or an https: address")
                items.append(MenuItem(title, href.strip()))
            case _:
                raise ValueError(help)
    return tuple(items)


def repository(value: object) -> Repository:
    if found := isinstance(value, str) and _GITHUB.fullmatch(value.strip()):
        return Repository(found[1], found[2] or "HEAD")
    raise ValueError('write "https://github.com/OWNER/NAME", with /tree/BRANCH/FOLDER if need be')


def giscus(value: object) -> dict[str, str]:
    """Under the names of its `data-` attributes, however they are spelled here."""
    table = value.get("giscus", value) if isinstance(value, dict) else None
    found = {}
    for written, given in table.items() if isinstance(table, dict) else ():
        key = re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", written).lower().removeprefix("data-")
        key = "lang" if key == "language" else key
        if key not in _GISCUS_KEYS or not isinstance(given, str | int):
            raise ValueError(f"giscus takes text or true or false for {', '.join(_GISCUS_KEYS)}")
        found[key] = str(int(given) if isinstance(given, bool) else given)
    if not (found.get("repo") and found.get("repo-id")):
        raise ValueError("give `repo`, `repo-id`, `category` and `category-id` from giscus.app")
    return _GISCUS | found
