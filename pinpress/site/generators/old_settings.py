"""Reads another generator's file of settings, for the few keys that can hide a post."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pinpress.documents.front_matter import parse_yaml
from pinpress.documents.keys import parse_toml
from pinpress.documents.text import read_source
from pinpress.model.documents import Source
from pinpress.model.problems import Location, SiteError
from pinpress.site.generators.rules import File, Rule


def read_table(root: Path, path: str) -> dict[str, Any]:
    """Of YAML, TOML or JSON. Empty if there is no such file. Don't change it: it is shared."""
    return _parsed(path, read_source(root, path).text) if (root / path).is_file() else {}


@lru_cache(maxsize=32)
def _parsed(path: str, text: str) -> dict[str, Any]:
    source = Source(path, text)
    if path.endswith(".toml"):
        return parse_toml(source, 0, len(text))
    if not path.endswith(".json"):
        block = parse_yaml(source, 0, len(text))
        return block.typed if block else {}
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError):
        raise Location(path).refuse("this is not valid JSON", "correct it") from None


def tables(root: Path, names: Sequence[str]) -> Iterator[tuple[str, dict[str, Any] | None]]:
    """Those of the files that are there, with their keys in lower case. None for a broken one."""
    for name in names:
        if (root / name).is_file():
            try:
                yield name, lowered(read_table(root, name))
            except SiteError:
                yield name, None


def unless_readable(root: Path, name: str, keys: Sequence[str]) -> list[Rule[File]]:
    """For a broken file. If it has one of these keys, any post may be one that it hides."""
    text = (root / name).read_bytes().lower()
    found = (key for key in keys if key.lower().encode() in text)
    reasons = (f"`{name}` can't be read, and its `{key}` may hide this" for key in found)
    return [Rule(reason, lambda _: True, meant=False, sure=False) for reason in reasons]


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def lowered(values: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).lower(): value for key, value in values.items()}


def listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def texts(value: object) -> list[str]:
    return [item for item in listed(value) if isinstance(item, str)]
