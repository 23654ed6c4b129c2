"""Runs a site through the stages, as far as the caller wants."""

from collections.abc import Sequence
from dataclasses import replace

from pinpress.files import StrPath
from pinpress.gathering.caching import open_store
from pinpress.model.accounts import KINDS
from pinpress.model.problems import SiteError, each_once, errors, unless_ignored
from pinpress.model.results import Result
from pinpress.run.runner import Runner
from pinpress.site import folders
from pinpress.site.incremental import Posts
from pinpress.site.output.advice import before_publishing, leftovers, surprises
from pinpress.site.output.assembly import Assembly, load_templates
from pinpress.site.output.publishing import publish
from pinpress.site.output.secrets import mask_secrets, refuse_secrets
from pinpress.site.parallel import on_the_side
from pinpress.site.workspace import Workspace, open_site

_MANY_POSTS = 10  # fewer leave too little to do while the templates compile


def run_site(
    site: StrPath,
    runner: Runner,
    *,
    names: Sequence[StrPath] = (),
    publishing: bool = False,
    downloads: bool = False,
    install: bool = False,
    numbers: bool = True,
    url: str | None = None,
    strict: bool = False,
) -> Result:
    """Listing `numbers` loads every rendered post, which a quick rebuild has no other need of."""
    try:
        with open_site(site, runner, url) as workspace:
            posts, assembly = prepare(workspace, workspace.select(names), drafts=False)
            if not names:
                workspace.problems += before_publishing(workspace, posts.entries.values())
            if runner.fresh and workspace.frozen and not publishing:
                from pinpress.site.freezing.rerunning import rerun_frozen

                rerun_frozen(workspace, posts)
            notes: list[str] = []
            if downloads or install:
                from pinpress.site.downloads.proving import prove_downloads

                notes = prove_downloads(workspace, posts, installing=install)
            result = replace(result_of(workspace, posts, numbers, strict), notes=tuple(notes))
            if publishing and result.ok:
                written = publish(workspace.root, workspace.settings, assembly.artifacts.values())
                result = replace(result, written=written)
            return result
    except SiteError as error:
        return Result(each_once(error.problems))


def prepare(workspace: Workspace, chosen: list[str], *, drafts: bool) -> tuple[Posts, Assembly]:
    templates = load_templates(workspace)
    posts = Posts(workspace, templates)
    is_worth_it = len(workspace.posts) >= _MANY_POSTS and not templates.are_compiled
    with on_the_side(templates.compile_the_usual if is_worth_it else None, workspace.runner.jobs):
        posts.process(set(chosen), drafts=drafts)
    assembly = Assembly(workspace, posts, templates)
    assembly.assemble(whole=not chosen)
    refuse_secrets(workspace, posts, assembly, whole=not chosen)
    if not chosen:
        entries = (posts.entries | posts.drafts).values()
        used = {link.asset for entry in entries for link in entry.links}
        used.update(file for entry in entries for file in entry.included)
        used.update(found.name for run in posts.runs.results for found in run.inputs)
        workspace.problems += leftovers(workspace, used)
        workspace.problems += surprises(workspace, entries)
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


def result_of(workspace: Workspace, posts: Posts, numbers: bool, strict: bool) -> Result:
    mask_secrets(workspace, posts)
    checked = sorted(path for path in posts.problems if path in posts.entries)
    counts = [posts.entries[path].totals for path in checked]
    shared = errors(each_once(workspace.problems))
    found = [
        *workspace.problems,
        *(problem for found in posts.problems.values() for problem in found),
    ]
    return Result.of(
        unless_ignored(found, workspace.settings.ignore),
        strict=strict,
        numbers=tuple(n for path in checked for n in posts.rendered(path).accounts)
        if numbers
        else (),
        totals={kind: sum(count[n] for count in counts) for n, kind in enumerate(KINDS)},
        posts={
            path: each_once([*shared, *errors(found)]) if found else shared
            for path, found in sorted(posts.problems.items())
        },
        pages=sum(map(folders.is_page, posts.problems)),
        ran=posts.runs.ran,
        cached=posts.runs.cached,
    )
