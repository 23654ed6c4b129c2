"""What Pelican's settings, and pelican-jupyter's `NAME.nbdata`, say of a post.

The settings are Python. They are parsed, and never run.
"""

import ast
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from pinpress.documents.front_matter import Block, as_block, bare_keys
from pinpress.documents.reading import is_notebook_file
from pinpress.documents.text import read_source
from pinpress.site import folders
from pinpress.site.generators.old_settings import lowered, table, unless_readable
from pinpress.site.generators.rules import UNCLEAR, File, Listing, Rule

NAMES = ("pelicanconf.py", "publishconf.py")
KEYS = (
    *("IGNORE_FILES", "ARTICLE_PATHS", "ARTICLE_EXCLUDES", "PAGE_EXCLUDES"),
    *("DEFAULT_METADATA", "EXTRA_PATH_METADATA", "WITH_FUTURE_DATES"),
)
NO_FUTURE = "the site has no future dates"  # as a key of the front matter, which no post has
Settings = dict[str, list[ast.stmt]]


def data_beside(path: str) -> str:
    return path.rpartition(".")[0] + ".nbdata"


def metadata_files(file: File, names_in: Listing) -> list[str]:
    found = [name for name in NAMES if names_in("", name)]
    if is_notebook_file(file.path) and (file.root / data_beside(file.path)).is_file():
        found.append(data_beside(file.path))
    return found


@lru_cache(maxsize=4)
def _statements(code: bytes) -> Settings | None:
    """By name, those that set or change it. None if the file is no Python."""
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return None
    found: Settings = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr):
            names = (n for n in ast.walk(node) if isinstance(n, ast.Name))
            if first := min(names, key=lambda n: (n.lineno, n.col_offset), default=None):
                found.setdefault(first.id, []).append(node)
    return found


def _value(settings: Settings, key: str) -> object:
    """`...` where only running the file would tell."""
    match settings.get(key, []):
        case []:
            return None
        case [ast.Assign(targets=[ast.Name()], value=value)]:
            try:
                return ast.literal_eval(value)
            except (ValueError, TypeError):
                return ...
    return ...


def _words(settings: Settings, key: str, seen: tuple[str, ...] = ()) -> Iterator[str]:
    """Every text that goes into a setting, also through other names."""
    for node in (node for statement in settings.get(key, []) for node in ast.walk(statement)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.keyword) and node.arg:
            yield node.arg
        elif isinstance(node, ast.Name) and node.id not in (key, *seen):
            yield from _words(settings, node.id, (key, *seen))


def _in_content(file: File) -> str:
    return file.path.removeprefix(f"{folders.POSTS}/")


def _is_under(places: Sequence[str], file: File) -> bool:
    return any(f"{_in_content(file)}/".startswith(place.strip("/") + "/") for place in places)


def _is_ignored(patterns: Sequence[str], file: File) -> bool:
    path = _in_content(file)
    return any(fnmatchcase(name, p) for name in (path, *path.split("/")) for p in patterns)


def excluding_rules(root: Path) -> Iterator[Rule[File]]:
    for name in (name for name in NAMES if (root / name).is_file()):
        if (settings := _statements((root / name).read_bytes())) is None:
            yield from unless_readable(root, name, KEYS)
            continue
        for key in ("IGNORE_FILES", "ARTICLE_EXCLUDES", "PAGE_EXCLUDES"):
            words, sure = list(_words(settings, key)), _value(settings, key) is not ...
            if words:
                holds = partial(_excludes, key, words)
                yield Rule(f"`{name}` lists it under `{key}`", holds, meant=sure, sure=sure)
            elif not sure:
                reason = f"`{key}` in `{name}` is not understood"
                yield Rule(reason, lambda _: True, meant=False, sure=False)


def _excludes(key: str, words: Sequence[str], file: File) -> bool:
    if key == "IGNORE_FILES":
        return _is_ignored(words, file)
    return folders.is_page(file.path) == (key == "PAGE_EXCLUDES") and _is_under(words, file)


def read_metadata(file: File, names: Sequence[str]) -> Block:
    """Of the settings it takes only what says whether a post is published."""
    values: dict[str, Any] = {}
    for name in names:
        if name not in NAMES:
            own = bare_keys(read_source(file.root, name).text)
            values = {k: v for k, v in values.items() if k not in lowered(own)} | own
        elif settings := _statements((file.root / name).read_bytes()):
            values |= _status(settings, name, file)
            if _value(settings, "WITH_FUTURE_DATES") not in (None, True):
                values[NO_FUTURE] = True
    return as_block(values)


def _status(settings: Settings, name: str, file: File) -> dict[str, Any]:
    by_path = table(_value(settings, "EXTRA_PATH_METADATA"))
    fitting = (by_path[path] for path in sorted(by_path, key=str) if _is_under([str(path)], file))
    groups = (lowered(table(g)) for g in (_value(settings, "DEFAULT_METADATA"), *fitting))
    found = {key: value for group in groups for key, value in group.items() if key == "status"}
    for key in ("DEFAULT_METADATA", "EXTRA_PATH_METADATA"):
        if _value(settings, key) is ... and "status" in map(str.lower, _words(settings, key)):
            found[UNCLEAR] = f"`{key}` in `{name}` gives a `status` that is not understood"
    return found
