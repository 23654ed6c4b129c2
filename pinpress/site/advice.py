"""The warnings that are about the site as a whole."""

import json
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from pinpress.documents.reading import FORMATS, format_of, has_cells
from pinpress.model.accounts import snapshot_path
from pinpress.model.problems import Location, Problem
from pinpress.site import folders
from pinpress.site.freezing.folder import ENDING, INDEX
from pinpress.site.rendered import Outline
from pinpress.site.workspace import Workspace

_OTHER_PROSE = (
    "rmd",
    "rst",
    "mdx",
    "org",
    "adoc",
    "docx",
    "html",
    "htm",
    "txt",
    "tex",
    "textile",
    "mdown",
    "mkd",
)


def leftovers(workspace: Workspace, linked: Collection[str]) -> Iterator[Problem]:
    """`linked` are the files that some post publishes by linking to them."""
    pinned = set(map(snapshot_path, workspace.posts)) if workspace.other_files else set()
    unbuilt = {snapshot_path(path) for path in workspace.other_files if format_of(path) in FORMATS}
    for path in sorted(workspace.other_files.difference(linked)):
        kind, where = format_of(path), Location(path)
        stem = path.removesuffix(".pins")
        if kind == "pins" and not (
            path in pinned or path in unbuilt or (workspace.root / stem).is_file()
        ):
            help = "if its post was renamed, give it the new name too; otherwise delete it"
            yield where.warning("orphan-snapshot", "this snapshot has no post", help)
        elif f"{ENDING}/" in path:
            if path.endswith(f"{ENDING}/{INDEX}"):
                help = "if its post was renamed, give the folder the new name; otherwise delete it"
                yield where.warning("orphan-snapshot", "these frozen results have no post", help)
        elif path.endswith("/_index.md"):
            yield where.warning(
                "skipped-file",
                "a folder's list page is not built",
                "delete it, or rename it to index.md",
            )
        elif kind in FORMATS and (kind != "py" or has_cells(workspace.root / path)):
            formats = json.dumps([*workspace.settings.formats, kind])
            help = f"to publish it, put this line in {folders.SETTINGS}: formats = {formats}"
            yield where.warning("skipped-file", f"a .{kind} file is not built as a post", help)
        elif kind in _OTHER_PROSE:
            help = (
                "convert it to Markdown; to publish it as it is, link to it or move it to static/"
            )
            yield where.warning(
                "skipped-file", f"pinpress can't make a post of a .{kind} file", help
            )


def before_publishing(workspace: Workspace, entries: Iterable[Outline]) -> Iterator[Problem]:
    """What would be published, and is probably not meant."""
    host = urlsplit(workspace.settings.url).hostname or ""
    if not host or host.endswith(".example"):
        state = f"is still {workspace.settings.url}" if host else "is not set"
        message = f"the site's `url` {state}, so the feed, the sitemap and links' cards won't work"
        yield Location(folders.SETTINGS).warning(
            "no-url", message, "set the real address there, or pass --url"
        )
    # It is tomorrow already somewhere.
    latest = datetime.now(UTC) + timedelta(hours=14)
    for info, ignore in ((entry.info, entry.ignore) for entry in entries):
        if info.date and info.date > latest and not (info.draft or "future-date" in ignore):
            message = f"its date, {info.date.date()}, is still to come, and it is published anyway"
            yield (
                workspace.read(info.source)
                .document.fields.at("date")
                .warning(
                    "future-date", message, "correct the date, or set `draft: true` until then"
                )
            )
