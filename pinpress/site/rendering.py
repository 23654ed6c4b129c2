"""Renders one post, with its figures, its scripts' pages and its zip."""

import posixpath
from collections.abc import Mapping
from datetime import datetime

from pinpress.files import digest
from pinpress.model.accounts import Verdict
from pinpress.model.problems import Problem, SiteError
from pinpress.model.runs import Run
from pinpress.site import folders
from pinpress.site.download_files import DownloadFiles, find_download_files
from pinpress.site.html import sources
from pinpress.site.html.blocks import Blocks, script_address
from pinpress.site.html.listings import highlight
from pinpress.site.html.markup import Markup
from pinpress.site.html.pictures import as_png
from pinpress.site.post_types import Post
from pinpress.site.rendered import Cover, Download, Listing, RenderedPost
from pinpress.site.templates import Templates
from pinpress.site.workspace import Workspace
from pinpress.site.zips import pack, readme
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
    markup = Markup(post, verdict, runs, withheld, workspace, templates, memo)
    body, files = markup.body(), markup.blocks.files
    receipts = tuple(map(markup.receipts.of_number, verdict.accounts))
    listings: dict[str, Listing] = {}
    download = None
    if shared := [
        r
        for r in runs.values()
        if r.script.path not in withheld or (r.script.document and not r.script.notebook)
    ]:
        scripts = tuple(script_address(run.script, post) for run in shared)
        for address, run in zip(scripts, shared, strict=True):
            helpers = _helpers(run, download_files)
            for helper in set(helpers) - listings.keys():
                files[helper] = download_files.packed[helper]
                listings[helper] = Listing(
                    highlight(
                        files[helper].decode("utf-8-sig", "replace").replace("\r\n", "\n"),
                        "python",
                        memo,
                    )
                )
            files[address] = post.data if run.script.notebook else run.script.source.encode()
            language = post.document.language if run.script.notebook else "python"
            tables = (c for c in post.document.calls if c.name == "table")
            shown = {str(call.target) for call in tables if call.script == run.script.label}
            listings[address] = Listing(
                highlight(run.script.source, language, memo),
                sources.printed(run),
                helpers,
                sources.outputs(run),
                tuple(sources.variable_table(run, n) for n in sorted(shown & {*run.result.tables})),
                tuple(markup.receipts.mentions[run.script.label]),
            )
        archive = f"{post.info.folder}/{posixpath.basename(post.info.folder)}.zip"
        guide = readme(post, shared, verdict.accounts, sorted(withheld))
        # Each result's digest stands for the content of the files that it read.
        key = (guide, digest(post.data), *(run.result.digest for run in shared))
        files[archive] = memo.get(("zip", *key), lambda: pack(post, shared, download_files, guide))
        private = bool(withheld) and not download_files.elsewhere
        download = Download(
            archive, scripts, tuple(sorted(withheld)), private, post.document.notebook
        )
    frozen = next((run.result.frozen for run in runs.values() if run.result.frozen), None)
    wants_preview = workspace.settings.url and markup.blocks.pictures and not post.info.image
    rendered = RenderedPost(
        body=body,
        title_id=markup.title_id,
        headings=tuple(markup.headings),
        figures=len(markup.blocks.pictures),
        accounts=verdict.accounts,
        files=files,
        listings=dict(sorted(listings.items())),
        download=download,
        python=next((run.result.python for run in runs.values() if run.result.python), ""),
        packages=tuple(
            sorted({package for run in runs.values() for package in run.result.packages})
        ),
        receipts=receipts,
        saved=post.saved is not None and post.document.source.holds_outputs,
        preview=_preview(markup.blocks, memo) if wants_preview else "",
        links=tuple(markup.addresses.in_outputs),
        cover=markup.blocks.cover or Cover(),
        computed=datetime.fromisoformat(frozen.computed) if frozen else None,
    )
    return rendered, problems + markup.problems


def _helpers(run: Run, download_files: DownloadFiles) -> tuple[str, ...]:
    read = {found.name for found in run.result.inputs if found.kind == "file"} - {run.script.path}
    return tuple(
        p
        for p in download_files.packed
        if p in read and p.endswith(".py") and folders.within(p, folders.CODE)
    )


def _preview(blocks: Blocks, memo: Memo) -> str:
    first = blocks.pictures[0]
    if not first.endswith(".svg"):
        return first
    png = memo.get(("png", digest(blocks.files[first])), lambda: as_png(blocks.files[first]))
    return blocks.publish("figure-1.png", png) if png else ""
