"""Renders one post, with its figures, its scripts' pages and its zip."""

import posixpath
from collections.abc import Mapping

from pinpress.model.accounts import Verdict
from pinpress.model.problems import Problem, SiteError
from pinpress.model.runs import Run
from pinpress.site.download_files import DownloadFiles, find_download_files
from pinpress.site.html.blocks import Blocks, script_address
from pinpress.site.html.listings import highlight
from pinpress.site.html.markup import Markup
from pinpress.site.post_types import Post
from pinpress.site.rendered import Download, RenderedPost
from pinpress.site.templates import Templates
from pinpress.site.workspace import Workspace
from pinpress.site.zips import pack
from pinpress.store import Memo


def render_post(
    post: Post,
    runs: Mapping[str, Run],
    workspace: Workspace,
    verdict: Verdict,
    templates: Templates,
    memo: Memo,
) -> tuple[RenderedPost, list[Problem]]:
    download_files, problems = DownloadFiles({}, frozenset(), frozenset()), list[Problem]()
    try:
        if runs:
            download_files = find_download_files(workspace.root, workspace.settings, runs.values())
    except SiteError as error:
        problems += error.problems
    withheld = download_files.private | download_files.elsewhere
    blocks = Blocks(post, runs, withheld, templates, memo)
    markup = Markup(post, verdict, blocks)
    body = markup.body()
    files, listings, download = blocks.files, {}, None
    if shared := [
        run for run in runs.values() if run.script.document or run.script.path not in withheld
    ]:
        for script, _ in shared:
            address = script_address(script, post)
            files[address] = script.source.encode()
            listings[address] = highlight(script.source, "python", memo)
        folder = posixpath.dirname(post.info.address)
        archive = f"{folder}/{posixpath.basename(folder)}.zip"
        # Each result's digest stands for the content of the files that it read.
        key = (post.info.title, *sorted(withheld), *(run.result.digest for run in shared))
        files[archive] = memo.get(
            ("zip", *key), lambda: pack(post.info.title, shared, download_files)
        )
        download = Download(
            archive,
            tuple(listings),
            tuple(sorted(withheld)),
            bool(withheld) and not download_files.elsewhere,
        )
    rendered = RenderedPost(
        body=body,
        title_id=markup.title_id,
        headings=tuple(markup.headings),
        figures=blocks.figures,
        accounts=verdict.accounts,
        files=files,
        listings=listings,
        download=download,
        python=next((run.result.python for run in runs.values()), ""),
        packages=tuple(
            sorted({package for run in runs.values() for package in run.result.packages})
        ),
    )
    return rendered, problems + markup.problems
