"""What Hugo's settings, and the `cascade` of a folder's `_index.md`, say of a post."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from pinpress.documents.fields import NO
from pinpress.documents.front_matter import Block, as_block, read_block
from pinpress.documents.text import read_source
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.generators.old_settings import (
    listed,
    lowered,
    table,
    tables,
    texts,
    unless_readable,
)
from pinpress.site.generators.rules import UNCLEAR, File, Listing, Rule, folders_above

NAMES = tuple(
    f"{name}.{kind}"
    for name in ("hugo", "config", "config/_default/hugo", "config/_default/config")
    for kind in ("toml", "yaml", "yml", "json")
)
KEYS = ("ignoreFiles", "excludeFiles", "cascade")
PUBLISHED = ("publishdate", "pubdate", "published")
EXPIRED = ("expirydate", "unpublishdate")
# As a key of the front matter, which no post has: the keys that the settings take dates from.
DATE_KEYS = "the keys of its dates"
LIST_PAGE = regex(r"_index(?:\.[\w-]+)?\.(?:md|markdown|html)")
_HIDING = ("draft", "build", "_build", "headless", *PUBLISHED, *EXPIRED)


def cascading_files(file: File, names_in: Listing) -> list[str]:
    """The list page of the whole site has been moved into pages/."""
    above = dict.fromkeys([folders.PAGES, *folders_above(file.path)])
    indexes = (
        f"{folder}/{name}"
        for folder in above
        for name in names_in(folder, "_index")
        if LIST_PAGE.fullmatch(name)
    )
    tops = (name for start in ("hugo.", "config") for name in names_in("", start))
    found = [n for top in tops for n in NAMES if n.partition("/")[0] == top]
    return [*(name for name in found if (file.root / name).is_file()), *indexes]


def read_cascades(file: File, names: Sequence[str]) -> Block:
    """The nearest folder wins, and in a list the first entry."""
    values: dict[str, Any] = {}
    for name in names:
        if name in NAMES:
            front = dict(tables(file.root, [name])).get(name) or {}
            if renamed := lowered(table(front.get("frontmatter"))):
                values[DATE_KEYS] = {key: texts(names) for key, names in renamed.items()}
        else:
            front = lowered(read_block(read_source(file.root, name)).typed)
        for group in listed(front.get("cascade"))[::-1]:
            if isinstance(group, dict):
                values |= _handed_down(group)
            elif group:
                values[UNCLEAR] = f"the `cascade` of {name} is not understood"
    return as_block(values)


def _handed_down(group: dict[Any, Any]) -> dict[str, Any]:
    """One with a `target` is taken to hide every post, and to bring none out, so that no draft
    gets out. The `target` is kept only where it hides a post, which is then warned of."""
    keys = lowered(table(lowered(group).get("params"))) | lowered(group)
    hiding = {key: value for key, value in keys.items() if key in _HIDING}
    if target := keys.get("target") or keys.get("_target"):
        hiding = {key: value for key, value in hiding.items() if not _shows(value)}
        hiding |= {"target": target} if hiding else {}
    own = (*_HIDING, "target", "_target")
    return {str(k): value for k, value in group.items() if str(k).lower() not in own} | hiding


def _shows(value: object) -> bool:
    if isinstance(value, dict):
        return all(str(option).lower() in ("always", "true") for option in value.values())
    return str(value).lower() in NO


def ignoring_rules(root: Path) -> Iterator[Rule[File]]:
    for name, settings in tables(root, NAMES):
        if settings is None:
            yield from unless_readable(root, name, KEYS)
            continue
        yield from (_ignoring(name, pattern) for pattern in texts(settings.get("ignorefiles")))
        for mount in listed(lowered(table(settings.get("module"))).get("mounts")):
            options = lowered(table(mount))
            if str(options.get("target")).startswith("content"):
                yield from (_excluding(name, glob) for glob in texts(options.get("excludefiles")))


def _in_content(file: File) -> str:
    return file.path.removeprefix(f"{folders.PAGES}/")


def _ignoring(name: str, pattern: str) -> Rule[File]:
    try:
        search = re.compile(pattern).search
    except (re.error, OverflowError, RecursionError):
        reason = f"a pattern under `ignoreFiles` in `{name}` is not understood"
        return Rule(reason, lambda _: True, meant=False, sure=False)
    reason = f"`{name}` lists it under `ignoreFiles`"
    return Rule(reason, lambda file: search(f"/site/content/{_in_content(file)}"))


def _excluding(name: str, glob: str) -> Rule[File]:
    """A mount may start in any folder, so the pattern may too."""
    pattern = f"*/{posixpath.normpath(glob).lstrip('/')}"

    def holds(file: File) -> bool:
        return any(fnmatchcase(f"/{_in_content(file)}", pattern + end) for end in ("", "/*"))

    return Rule(f"`excludeFiles` in `{name}` may name it", holds, meant=False, sure=False)
