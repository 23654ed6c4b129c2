"""The warnings that are about the site as a whole."""

import json
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from pinpress.documents.reading import FORMATS, format_of, has_cells
from pinpress.gathering.finding import unread_format
from pinpress.model.accounts import snapshot_path
from pinpress.model.problems import Location, Problem, unless_ignored
from pinpress.site import folders
from pinpress.site.config.settings import Settings
from pinpress.site.content.hiding import (
    file_rules_elsewhere,
    first_rule,
    hidden_by_name_elsewhere,
    left_out,
    unread_settings,
)
from pinpress.site.freezing.folder import ENDING, INDEX
from pinpress.site.generators import generator_named
from pinpress.site.generators.hugo_settings import LIST_PAGE
from pinpress.site.generators.rules import File
from pinpress.site.layout.rendered import Outline
from pinpress.site.workspace import Workspace

_OTHER_PROSE = (
    *("rmd", "rst", "mdx", "org", "adoc", "docx", "html", "htm", "txt", "tex", "typ"),
    *("textile", "mdown", "mkd", "mkdn", "mkdown", "marimo"),
)


def leftovers(workspace: Workspace, linked: Collection[str]) -> Iterator[Problem]:
    """`linked` are the files that some post publishes by linking to them."""
    pinned = set(map(snapshot_path, workspace.posts)) if workspace.other_files else set()
    pinned |= {snapshot_path(path) for path in workspace.other_files if format_of(path) in FORMATS}
    for path in sorted(workspace.other_files.difference(linked)):
        if path.endswith(".pins"):
            if not (path in pinned or (workspace.root / path.removesuffix(".pins")).is_file()):
                help = "if its post was renamed, give it the new name too; otherwise delete it"
                yield Location(path).warning("orphan-snapshot", "this snapshot has no post", help)
        elif path.endswith(f"{ENDING}/{INDEX}"):
            help = "if its post was renamed, give the folder the new name; otherwise delete it"
            yield Location(path).warning(
                "orphan-snapshot", "these frozen results have no post", help
            )
        elif f"{ENDING}/" not in path:
            yield from _unbuilt(File(workspace.root, path), workspace.settings)


def _unbuilt(file: File, settings: Settings) -> list[Problem]:
    kind, generator = format_of(file.path), generator_named(settings.generator)
    is_a_format = kind in FORMATS and (kind != "py" or has_cells(file.root / file.path))
    if kind == "py" and not is_a_format:
        kind = unread_format(file.root / file.path)
    if file.name == "_index.md" or (
        settings.generator == "hugo" and LIST_PAGE.fullmatch(file.name)
    ):
        message, help = "a folder's list page is not built", "to keep its text, make a page of it"
    elif not (is_a_format or kind in _OTHER_PROSE):
        return []
    elif (rule := first_rule(generator.file_rules(file.root), file)) and (
        rule.meant or is_a_format
    ):
        return left_out(file.path, generator, rule)
    elif is_a_format:
        formats = json.dumps([*settings.formats, kind])
        message = f"a .{kind} file is not built as a post"
        help = f"to publish it, put this line in {folders.SETTINGS}: formats = {formats}"
    elif kind == "marimo":
        message = "pinpress can't make a post of a marimo notebook"
        help = "convert it with `marimo export ipynb`"
    else:
        message = f"pinpress can't make a post of a .{kind} file"
        help = "convert it to Markdown; to publish it as it is, link to it or move it to static/"
    return [Location(file.path).warning("skipped-file", message, help)]


def surprises(workspace: Workspace, entries: Iterable[Outline]) -> Iterator[Problem]:
    """Posts that are left out, or published, where their author may expect the other."""
    root, key = workspace.root, workspace.settings.generator
    yield from unread_settings(root, generator_named(key))
    rules = {} if key else file_rules_elsewhere(root)
    for entry in entries:
        found = list(entry.omission)
        if not entry.info.draft:
            found += hidden_by_name_elsewhere(File(root, entry.info.source), rules)
        yield from unless_ignored(found, entry.ignore) if found else ()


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
                .fields.at("date")
                .warning(
                    "future-date", message, "correct the date, or set `draft: true` until then"
                )
            )
