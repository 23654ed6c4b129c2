"""Makes a snapshot and today's results spell their paths alike, so that they can be compared.

An older snapshot has whole paths. So has a saved or frozen output that was made in another folder.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.model.facts import Place
from pinpress.model.snapshots import Snapshot
from pinpress.privacy.paths import Paths, former_folder
from pinpress.snapshots.old_formats import OldSnapshot

Pinned = Snapshot | OldSnapshot
Outputs = Mapping[str, tuple[str, ...]]


def with_paths_alike(
    root: Path, document: Document, facts: Facts, snapshot: Pinned
) -> tuple[Facts, Pinned]:
    if not facts.runs:
        return facts, snapshot
    paths = Paths(str(root))
    if former := _former_folders(paths, snapshot.outputs, facts):
        paths = Paths(str(root), *former)
        runs = {
            n: run._replace(result=paths.in_result(run.result)) for n, run in facts.runs.items()
        }
        facts = Facts(document, runs)
    outputs = {
        name: _lines(paths, lines, facts.outputs.get(name, ()))
        for name, lines in snapshot.outputs.items()
    }
    if isinstance(snapshot, OldSnapshot):
        changed = outputs != snapshot.outputs
        return facts, paths.in_value(snapshot)._replace(outputs=outputs) if changed else snapshot
    return facts, _with_places(replace(snapshot, outputs=outputs), paths, facts)


def _former_folders(paths: Paths, pinned: Outputs, facts: Facts) -> set[str]:
    """Code that runs today names the site's folder as it is now, and so no former one."""
    stored = any(run.result.saved or run.result.frozen for run in facts.runs.values())
    for name, lines in pinned.items():
        for line, new in zip(lines, facts.outputs.get(name, ()), strict=False):
            if line != new and (old := paths.in_text(line)) != new:
                found = former_folder(old, new) or (stored and former_folder(new, old))
                if found:
                    return {found}
    return set()


def _lines(paths: Paths, old: tuple[str, ...], today: tuple[str, ...]) -> tuple[str, ...]:
    """The padding beside a path is no change."""
    if old == today:
        return old
    lines = paths.in_text("\n".join(old)).split("\n") if old else []
    for n, (before, line, new) in enumerate(zip(old, lines, today, strict=False)):
        if before != line and line.split() == new.split():
            lines[n] = new
    return tuple(lines)


def _with_places(value: Any, paths: Paths, facts: Facts) -> Any:
    """A printed number is known by the words beside it, and those may hold a path. The author's
    own words, which a snapshot also has, stay as they are."""
    if isinstance(value, Place):
        new = value._replace(key=paths.in_text(value.key), under=paths.in_text(value.under))
        return new if new != value and (facts.find(new) or not facts.find(value)) else value
    if isinstance(value, tuple) and not (
        value and isinstance(value[0], str) and type(value) is tuple
    ):
        return getattr(value, "_make", tuple)(_with_places(v, paths, facts) for v in value)
    if is_dataclass(value) and not isinstance(value, type):
        names = (field.name for field in fields(value) if field.init)
        return replace(value, **{n: _with_places(getattr(value, n), paths, facts) for n in names})
    return value
