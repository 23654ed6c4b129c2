"""The documents that a project's `_quarto.yml` keeps off its site."""

import os
import posixpath
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pinpress.documents.front_matter import parse_yaml
from pinpress.documents.text import read_source
from pinpress.model.documents import Source
from pinpress.site import folders
from pinpress.site.generators.rules import File, Rule

NAMES = ("_quarto.yml", "_quarto.yaml")


def project_rules(root: Path) -> Sequence[Rule[File]]:
    name = next((name for name in NAMES if (root / name).is_file()), None)
    if name is None:
        return ()
    own = _settings(root, name)
    every = [own, *(_settings(root, file) for file in _texts(own.get("metadata-files")))]
    drafts = set(map(posixpath.normpath, _listed(every, "website", "drafts")))
    targets = _listed(every, "project", "render")
    barred = [target[1:] for target in targets if target.startswith("!")]
    wanted = [target for target in targets if not target.startswith("!")]
    return (
        Rule(f"`{name}` lists it under `drafts`", lambda file: drafts & {*_old_paths(file)}),
        Rule(
            f"`{name}` excludes it under `render`",
            lambda file: any(_matches(file, target, anywhere=True) for target in barred),
        ),
        Rule(
            f"`{name}` doesn't list it under `render`",
            lambda file: wanted and not any(_matches(file, t, anywhere="*" in t) for t in wanted),
            meant=False,
        ),
    )


def _settings(root: Path, path: str) -> dict[str, Any]:
    return _parsed(path, read_source(root, path).text) if (root / path).is_file() else {}


@lru_cache(maxsize=16)
def _parsed(path: str, text: str) -> dict[str, Any]:
    block = parse_yaml(Source(path, text), 0, len(text))
    return block.typed if block else {}


def _texts(value: object) -> list[str]:
    return [
        item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)
    ]


def _listed(files: Sequence[dict[str, Any]], section: str, key: str) -> list[str]:
    sections = (found for file in files if isinstance(found := file.get(section), dict))
    return [text for found in sections for text in _texts(found.get(key))]


def _old_paths(file: File) -> tuple[str, str]:
    """A page has been moved into its folder."""
    return file.path, file.path.removeprefix(f"{folders.PAGES}/")


def _matches(file: File, target: str, *, anywhere: bool) -> bool:
    """A folder stands for all that it holds, and a leading slash for the project's own."""
    from wcmatch import glob

    start = "**/" if anywhere and not target.startswith(("/", "./")) else ""
    name = target.lstrip("/")
    is_folder = target.endswith("/") or any(
        os.path.isdir(file.root / above / name) for above in ("", folders.PAGES)
    )
    pattern = posixpath.normpath(start + name + "/**" * is_folder)
    flags = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB
    return any(glob.globmatch(path, pattern, flags=flags) for path in _old_paths(file))
