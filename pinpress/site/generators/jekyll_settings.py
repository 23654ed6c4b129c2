"""What Jekyll's `_config.yml` says of a post: `exclude`, `defaults` and `timezone`."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from pinpress.documents.front_matter import Block, as_block
from pinpress.site import folders
from pinpress.site.generators.old_settings import listed, table, tables, texts, unless_readable
from pinpress.site.generators.rules import UNCLEAR, File, Listing, Rule

NAMES = ("_config.yml", "_config.yaml", "_config.toml")
KEYS = ("exclude", "defaults")
ZONE = "the site's timezone"  # as a key of the front matter, which no post has


def settings_files(_: File, names_in: Listing) -> list[str]:
    return [name for name in names_in("", "_config.") if name in NAMES]


def _old_place(file: File) -> tuple[str, str]:
    """Its path before it was moved, and its `type`."""
    inside = file.path.partition("/")[2]
    if folders.is_page(file.path):
        return inside, "pages"
    return (inside, "drafts") if inside.startswith("_drafts/") else (f"_posts/{inside}", "posts")


def _is_named(patterns: Sequence[str], file: File) -> bool:
    """As in Jekyll, a pattern is a glob, or just the start of a path."""
    path = _old_place(file)[0]
    paths = [path, *(path[:n] for n, letter in enumerate(path) if letter == "/")]
    return any(
        path.startswith(pattern) or any(fnmatchcase(each, pattern) for each in paths)
        for pattern in (written.removeprefix("./").lstrip("/") for written in patterns)
    )


def excluding_rules(root: Path) -> Iterator[Rule[File]]:
    for name, settings in tables(root, NAMES):
        if settings is None:
            yield from unless_readable(root, name, KEYS)
        elif patterns := list(filter(None, texts(settings.get("exclude")))):
            yield Rule(f"`{name}` lists it under `exclude`", partial(_is_named, patterns))


def read_defaults(file: File, names: Sequence[str]) -> Block:
    """Of `defaults` it takes only what says whether a post is published."""
    values: dict[str, Any] = {}
    for name, settings in tables(file.root, names):
        values |= {ZONE: zone} if (zone := (settings or {}).get("timezone")) else {}
        fitting = []
        for entry in listed((settings or {}).get("defaults")):
            scope, given = (table(table(entry).get(part)) for part in ("scope", "values"))
            path, kind = str(scope.get("path") or "").strip("."), scope.get("type")
            if not given and "published" in str(entry):
                values[UNCLEAR] = f"an entry under `defaults` in `{name}` is not understood"
            elif "published" in given and _is_named([path], file):
                if kind is None or str(kind).rstrip("s") + "s" == _old_place(file)[1]:
                    fitting.append(((len(path), bool(kind)), given["published"]))
        if fitting:  # the narrowest scope wins, and then the last
            values["published"] = max(fitting[::-1], key=lambda pair: pair[0])[1]
    return as_block(values)
