"""The documents that a project's `_quarto.yml` keeps off its site."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pinpress.site import folders
from pinpress.site.generators.old_settings import read_table, texts
from pinpress.site.generators.rules import File, Rule

NAMES = ("_quarto.yml", "_quarto.yaml")


def project_rules(root: Path) -> Iterator[Rule[File]]:
    """Which profile the site was built with is not known, so each may hide a post."""
    if name := next((name for name in NAMES if (root / name).is_file()), None):
        yield from _rules(root, name)
        for profile in sorted(root.glob("_quarto-*.y*ml")):
            yield from (r._replace(meant=False, sure=False) for r in _rules(root, profile.name))
            if read_table(root, profile.name).get("draft"):
                reason = f"`{profile.name}` sets `draft`"
                yield Rule(reason, lambda _: True, meant=False, sure=False)


def _rules(root: Path, name: str) -> Sequence[Rule[File]]:
    own = read_table(root, name)
    every = [own, *(read_table(root, file) for file in texts(own.get("metadata-files")))]
    drafts = [posixpath.normpath(path).lstrip("/") for path in _listed(every, "website", "drafts")]
    targets = _listed(every, "project", "render")
    barred = [target[1:] for target in targets if target.startswith("!")]
    wanted = [target for target in targets if not target.startswith("!")]
    return (
        Rule(f"`{name}` lists it under `drafts`", lambda file: {*drafts} & {*_old_paths(file)}),
        Rule(
            f"a folder or pattern under `drafts` in `{name}` covers it",
            lambda file: any(_matches(file, path, anywhere=False) for path in drafts),
            meant=False,
            sure=False,
        ),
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


def _listed(files: Sequence[dict[str, Any]], section: str, key: str) -> list[str]:
    sections = (found for file in files if isinstance(found := file.get(section), dict))
    return [text for found in sections for text in texts(found.get(key))]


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
