"""The only writer of the output folder.

Changed files are staged first, so a full disk harms nothing. A plan is then written and carried
out by renames; if the build dies between those, the next run of any command finishes the plan.
"""

import json
import os
import posixpath
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from pinpress.files import CACHE, blaming, file_digest, real_path, replace_file
from pinpress.gathering.caching import known_digests
from pinpress.model.problems import Location
from pinpress.site import folders
from pinpress.site.config.settings import Settings
from pinpress.site.output.artifacts import Artifact

MANIFEST = ".pinpress-files"
_STAGING = ".pinpress-staging"
_SOURCES = (*folders.SOURCES, folders.SETTINGS, CACHE, ".git", "build.py")


def output_folder(root: Path, settings: Settings) -> Path:
    where = Location(folders.SETTINGS if settings.output != Settings.output else settings.output)
    real = real_path(root, settings.output)
    help = "give the built site a plain folder of its own within the site, like public"
    if real is None:
        raise where.refuse(f"the output folder {settings.output} is outside the site", help)
    for source in _SOURCES:
        a, b = (Path(path.casefold()) for path in (real, real_path(root, source) or source))
        if a.is_relative_to(b) or b.is_relative_to(a):
            raise where.refuse(
                f"the output folder {settings.output} overlaps the site's sources", help
            )
    if (root / real).is_file():
        raise where.refuse(f"the output folder {settings.output} is a file", help)
    return root / real


def publish(root: Path, settings: Settings, artifacts: Collection[Artifact]) -> tuple[str, ...]:
    """Returns the paths that it wrote."""
    folder = output_folder(root, settings)
    prefix = os.path.join(folder, "")
    before = _read_manifest(folder)
    now = {artifact.path: artifact.digest for artifact in artifacts}
    with known_digests(root, "published") as digest_of:
        changed = [
            a for a in artifacts if a.path not in before or digest_of(prefix + a.path) != a.digest
        ]
    # A file that somebody has since changed is no longer one that pinpress wrote.
    stale = [
        path for path in before.keys() - now.keys() if file_digest(prefix + path) == before[path]
    ]
    if not changed and before == now:
        return ()
    existed = folder.exists()
    if existed:
        _refuse_obstacles(folder, settings, changed, before, set(stale))
    manifest = Artifact.of(MANIFEST, json.dumps(now, indent=0, sort_keys=True).encode())
    staging = folder / _STAGING
    try:
        staging.mkdir(parents=True)
        for number, artifact in enumerate([*changed, manifest]):
            data = artifact.load()
            with blaming(folder / artifact.path), open(f"{staging}/{number}", "wb") as file:
                file.write(data)
        plan = {"remove": stale, "move": [artifact.path for artifact in (*changed, manifest)]}
        replace_file(staging / "plan", json.dumps(plan).encode())
        recover(folder)
    except BaseException:
        recover(folder)
        if not existed:
            with suppress(OSError):
                folder.rmdir()
        raise
    return tuple(artifact.path for artifact in changed)


def recover(folder: Path) -> None:
    """Carry out the plan if there is one, and clear the staging folder. Safe to repeat."""
    staging = folder / _STAGING
    if staging.is_symlink():
        staging.unlink()
    if not staging.exists():
        return
    try:
        plan = json.loads((staging / "plan").read_bytes())
    except (OSError, ValueError):
        plan = {"remove": [], "move": []}
    # Once a move is done, the removals are, and one of those paths may be in use again.
    for path in plan["remove"] if (staging / "0").exists() else ():
        if _within(folder, path):
            with suppress(OSError):  # gone already, or its folder holds other files
                (folder / path).unlink(missing_ok=True)
                for parent in Path(path).parents[:-1]:
                    (folder / parent).rmdir()
    for number, path in enumerate(plan["move"]):
        if os.path.exists(f"{staging}/{number}") and _within(folder, path):
            os.makedirs(os.path.dirname(f"{folder}/{path}"), exist_ok=True)
            os.replace(f"{staging}/{number}", f"{folder}/{path}")
    shutil.rmtree(staging)


def _within(folder: Path, path: str) -> bool:
    """Whether the way to this file stays in the folder, and passes through no link."""
    parts = path.replace(os.sep, "/").split("/")
    if os.path.isabs(path) or {"", "..", ".git"} & set(parts):
        return False
    return not any(os.path.islink(os.path.join(folder, *parts[:n])) for n in range(1, len(parts)))


def _read_manifest(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError):
        if isinstance(found := json.loads((folder / MANIFEST).read_bytes()), dict):
            return found
    return {}


def _refuse_obstacles(
    folder: Path, settings: Settings, changed: list[Artifact], ours: dict[str, str], stale: set[str]
) -> None:
    for artifact in changed:
        target, obstacle = folder / artifact.path, ""
        if not _within(folder, artifact.path):
            obstacle = posixpath.dirname(artifact.path)
        elif target.is_dir():
            if not (inside := [p for p in target.rglob("*") if not p.is_dir()]) or any(
                p.relative_to(folder).as_posix() not in stale for p in inside
            ):
                obstacle = artifact.path
        elif not target.exists():
            parents = (parent.as_posix() for parent in Path(artifact.path).parents)
            obstacle = next(
                (
                    parent
                    for parent in parents
                    if (folder / parent).is_file() and parent not in stale
                ),
                "",
            )
        elif settings.output != Settings.output and file_digest(target) not in (
            artifact.digest,
            ours.get(artifact.path),
        ):
            # public/ is the build's by convention; another folder may not be.
            obstacle = artifact.path
        if obstacle:
            raise Location(f"{settings.output}/{obstacle}").refuse(
                f"pinpress did not write this as it is, and it is in the way of {artifact.path}",
                "move it elsewhere, or delete it",
            )
