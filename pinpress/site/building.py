"""Runs a site through the stages, as far as the caller wants."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pinpress.checker.caching import open_store
from pinpress.files import StrPath
from pinpress.model.accounts import KINDS
from pinpress.model.problems import SiteError, each_once
from pinpress.model.results import Result
from pinpress.run.runner import Runner
from pinpress.site.artifacts import Artifact
from pinpress.site.assembly import Assembly, load_templates
from pinpress.site.incremental import Posts
from pinpress.site.publishing import publish
from pinpress.site.workspace import Workspace, open_site


def run_site(
    site: StrPath,
    runner: Runner,
    *,
    names: Sequence[StrPath] = (),
    publishing: bool = False,
    downloads: bool = False,
    numbers: bool = True,
    url: str | None = None,
) -> Result:
    """Listing `numbers` loads every post's rendered, which a quick rebuild has no other need of."""
    try:
        with open_site(site, runner, url) as workspace:
            posts, assembly = _prepare(workspace, workspace.select(names), drafts=False)
            notes: list[str] = []
            if downloads:
                from pinpress.site.proving import prove_downloads

                notes = prove_downloads(workspace, posts)
            written: tuple[str, ...] = ()
            if publishing and not workspace.problems and not any(posts.problems.values()):
                written = publish(workspace.root, workspace.settings, assembly.artifacts.values())
            return _result(workspace, posts, numbers, written, notes)
    except SiteError as error:
        return Result(each_once(error.problems))


class Preview(NamedTuple):
    result: Result
    files: Mapping[str, Artifact]
    unwatched: tuple[str, ...] = ()  # what the build itself writes, and must not set off another
    url: str = ""


def preview(site: StrPath, runner: Runner, before: Mapping[str, Artifact]) -> Preview:
    """The site with its drafts, in memory, rendered as far as its problems allow."""
    try:
        with open_site(site, runner) as workspace:
            posts, assembly = _prepare(workspace, [], drafts=True)
            files = {
                path: before[path]
                if path in before and before[path].digest == artifact.digest
                else Artifact.of(path, artifact.load())
                for path, artifact in assembly.artifacts.items()
            }
            result = _result(workspace, posts, False, (), [])
            unwatched = (
                workspace.settings.output,
                *(path for run in posts.runs.results for path in run.writes),
            )
            return Preview(
                result,
                files if result.ok else {**before, **files},
                unwatched,
                workspace.settings.url,
            )
    except SiteError as error:
        return Preview(Result(each_once(error.problems)), before)


def _prepare(workspace: Workspace, chosen: list[str], *, drafts: bool) -> tuple[Posts, Assembly]:
    templates = load_templates(workspace)
    posts = Posts(workspace, templates)
    posts.process(set(chosen), drafts=drafts)
    assembly = Assembly(workspace, posts, templates)
    assembly.assemble(whole=not chosen)
    if not chosen and not posts.unreadable:
        wanted = (
            (path, entry.needs)
            for path, entry in (posts.entries | posts.drafts).items()
            if any(entry.needs)
        )
        scripts = (
            script.id
            for path, needs in wanted
            for script in workspace.scripts.of(path, needs)[0].values()
        )
        open_store(workspace.root, "runs").keep_only(scripts)
        templates.drop_unused()
    return posts, assembly


def _result(
    workspace: Workspace, posts: Posts, numbers: bool, written: tuple[str, ...], notes: list[str]
) -> Result:
    checked = [path for path in posts.problems if path in posts.entries]
    counts = [posts.entries[path].totals for path in checked]
    shared = each_once(workspace.problems)
    return Result(
        problems=each_once(
            [*shared, *(problem for found in posts.problems.values() for problem in found)]
        ),
        numbers=tuple(
            account for path in sorted(checked) for account in posts.rendered(path).accounts
        )
        if numbers
        else (),
        totals={kind: sum(count[n] for count in counts) for n, kind in enumerate(KINDS)},
        posts={
            path: each_once([*shared, *found]) if found else shared
            for path, found in sorted(posts.problems.items())
        },
        ran=posts.runs.ran,
        cached=posts.runs.cached,
        written=written,
        notes=tuple(notes),
    )
