"""Makes subjects of a site's posts: each with all that it is checked against."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pinpress.documents.reading import document_bytes
from pinpress.gathering.sources import Runs, run_scripts
from pinpress.model.documents import Document, Needs
from pinpress.model.problems import Problem, SiteError, shell_word
from pinpress.site.content.post_types import Post
from pinpress.site.workspace import Workspace

if TYPE_CHECKING:
    from pinpress.gathering.subjects import Subject


def run_posts(
    workspace: Workspace,
    needs: Mapping[str, Needs],
    *,
    thawed: bool = False,
    meanwhile: Callable[[], None] | None = None,
) -> Runs:
    """A frozen post has its results read, unless it is to run as if `thawed`."""
    named = {path: workspace.scripts.of(path, wanted) for path, wanted in needs.items()}
    frozen = {}
    for path in () if thawed else sorted(workspace.frozen.intersection(named)):
        from pinpress.site.freezing.loading import frozen_sources

        frozen[path] = frozen_sources(workspace.root, workspace.settings, path, named.pop(path))
    runs = run_scripts(workspace.runner, workspace.project, named, meanwhile)
    results = (run.result for sources in frozen.values() for run in sources.runs.values())
    return runs._replace(sources={**runs.sources, **frozen}, results=(*runs.results, *results))


def arguments_for(post: Post) -> str:
    """Commands reach a draft only by its name."""
    return shell_word(post.info.source) if post.info.draft else ""


def post_subjects(
    workspace: Workspace, named: Collection[str], *, all_posts: bool, thawed: bool = False
) -> tuple[list["Subject"], dict[str, tuple[Problem, ...]]]:
    """The named posts, and with `all_posts` all but the drafts. Then those that can't be read."""
    from pinpress.gathering.subjects import Subject

    posts, unreadable = {}, {}
    for path in dict.fromkeys(workspace.posts if all_posts else named):
        data = b""
        try:
            data = document_bytes(workspace.root, path)
            post = workspace.read(path, data)
            if path in named or not post.info.draft:
                problems = (*post.document.problems, *post.problems)
                posts[path] = data, replace(post.document, problems=problems), post
        except SiteError as error:
            if path in named or not looks_like_draft(path, data):
                unreadable[path] = error.problems
    needs = {path: document.needs for path, (_, document, _) in posts.items()}
    runs = run_posts(workspace, needs, thawed=thawed)
    subjects = [
        Subject(
            workspace.root,
            data,
            document,
            post.with_saved(runs.sources[path]),
            None,
            arguments_for(post),
            partial(_document, workspace, path),
        )
        for path, (data, document, post) in posts.items()
    ]
    return subjects, unreadable


def _document(workspace: Workspace, path: str, data: bytes) -> Document:
    post = workspace.read(path, data)
    return replace(post.document, problems=(*post.document.problems, *post.problems))


def drafts_left_out(
    workspace: Workspace, subjects: Collection["Subject"], unreadable: Collection[str]
) -> list[str]:
    reached = {*(subject.path for subject in subjects), *unreadable}
    return [path for path in workspace.posts if path not in reached]


def looks_like_draft(path: str, data: bytes) -> bool:
    """For a post too broken to read: a draft must not fail the build even so."""
    marked = re.search(
        rb"(?im)^[\s\"]*(draft\"?\s*[:=]\s*(true|yes)|status:\s*draft|published:\s*false)\b",
        data[:4000],
    )
    return bool(marked) or "/_drafts/" in path
