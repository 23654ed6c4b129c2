"""Warns of the files among the posts that the site passes over."""

import json
from collections.abc import Collection, Iterator

from pinpress.documents.reading import FORMATS, format_of, has_cells
from pinpress.model.accounts import snapshot_path
from pinpress.model.problems import Location, Problem
from pinpress.site import folders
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
        if kind == "pins" and path not in pinned and path not in unbuilt:
            help = "if its post was renamed, give it the new name too; otherwise delete it"
            yield where.warning("orphan-snapshot", "this snapshot has no post", help)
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
