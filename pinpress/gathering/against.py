"""Says which files `--against`, or a list in pyproject.toml, stands for."""

import glob
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pinpress.documents.reading import format_of
from pinpress.files import relative_path
from pinpress.gathering.searching import listing


class Against(NamedTuple):
    """Paths from the project's folder."""

    named: tuple[str, ...] = ()
    selected: tuple[str, ...] = ()  # by a folder or a pattern. One that is unfit is passed over

    @classmethod
    def joined(cls, parts: Iterable["Against"]) -> "Against":
        parts = list(parts)
        named = dict.fromkeys(path for part in parts for path in part.named)
        selected = (path for part in parts for path in part.selected if path not in named)
        return cls(tuple(named), tuple(dict.fromkeys(selected)))


def in_folder(root: Path, folder: Path) -> Against:
    found = filter(listing.may_hold_results, listing.walked(folder)[0])
    return Against((), tuple(relative_path(folder / path, root) for path in sorted(found)))


def by_pattern(root: Path, base: Path, pattern: str) -> Against:
    """It never selects a script, which would be run, or prose."""
    found = []
    for match in sorted(glob.glob(pattern.replace("\\", "/"), root_dir=base, recursive=True)):
        if (base / match).is_dir():
            found.append(in_folder(root, base / match))
        elif format_of(match) not in ("py", "md", "qmd", "rmd", "pins"):
            found.append(Against((), (relative_path(base / match, root),)))
    return Against.joined(found)
