"""Renders one post, with its figures, its scripts' pages and its zip."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from pinpress.files import digest
from pinpress.model.accounts import Verdict
from pinpress.model.problems import Problem, SiteError
from pinpress.model.runs import Frozen, Run, Sources
from pinpress.site import folders
from pinpress.site.content.post_types import Post
from pinpress.site.content.withholding import (
    listed_outputs,
    private_cells,
    without_hidden_outputs,
    without_private_code,
    without_private_quotes,
)
from pinpress.site.downloads.files import DownloadFiles, find_download_files
from pinpress.site.downloads.zips import expected_text, pack, readme
from pinpress.site.html import sources
from pinpress.site.html.blocks import Blocks, script_address
from pinpress.site.html.listings import highlight
from pinpress.site.html.markup import Markup
from pinpress.site.html.pictures import as_drawn, as_png
from pinpress.site.layout.rendered import Cover, Download, Listing, RenderedPost
from pinpress.site.layout.templates import Templates
from pinpress.site.workspace import Workspace
from pinpress.store import Memo


def render_post(
    post: Post,
    found: Sources,
    workspace: Workspace,
    verdict: Verdict,
    templates: Templates,
    memo: Memo,
) -> tuple[RenderedPost, list[Problem]]:
    post, found, verdict = _for_readers(post, found, verdict, workspace)
    runs, settings = list(found.runs.values()), workspace.settings
    files, problems = DownloadFiles({}, frozenset(), frozenset()), list[Problem]()
    try:
        files = find_download_files(workspace.root, settings, runs) if runs else files
    except SiteError as error:
        problems += error.problems
    markup = Markup(post, verdict, found, files.withheld, workspace, templates, memo)
    body, blocks = markup.body(), markup.blocks
    receipts = tuple(map(markup.receipts.of_number, verdict.accounts))
    shared = [run for run in runs if _is_shared(run, files)]
    listings = _listings(post, shared, files, markup, memo)
    download = _download(post, shared, files, verdict, blocks, templates, memo) if shared else None
    frozen = next((run.result.frozen for run in runs if run.result.frozen), None)
    wants_card = settings.url and blocks.pictures and not post.info.image
    rendered = RenderedPost(
        body=body,
        title_id=markup.title_id,
        headings=tuple(markup.headings),
        figures=len(blocks.pictures),
        accounts=verdict.accounts,
        files=blocks.files,
        listings=dict(sorted(listings.items())),
        download=download,
        python=max((run.result.python for run in runs), default=""),
        packages=tuple(sorted({package for run in runs for package in run.result.packages})),
        receipts=receipts,
        saved=post.saved is not None and post.document.source.holds_outputs,
        preview=_card(blocks, frozen, memo) if wants_card else "",
        links=tuple(markup.addresses.in_outputs),
        cover=blocks.cover or Cover(),
        computed=datetime.fromisoformat(frozen.computed) if frozen else None,
    )
    return rendered, problems + markup.problems


def _for_readers(
    post: Post, found: Sources, verdict: Verdict, workspace: Workspace
) -> tuple[Post, Sources, Verdict]:
    """No later step sees the code of a private cell, so none can publish it."""
    document = post.document
    if post.data:
        from pinpress.site.downloads.notebook_copies import published_copy

        path = (document.source.included or document).source.path
        post = replace(post, data=published_copy(workspace.root, path, post.data, document))
    runs = {name: without_private_code(run, document) for name, run in found.runs.items()}
    return post, found._replace(runs=runs), without_private_quotes(verdict, document, runs)


def _is_shared(run: Run, files: DownloadFiles) -> bool:
    """A post's `run` fences are in no file that could be private."""
    return run.script.path not in files.withheld or bool(
        run.script.document and not run.script.notebook
    )


def _listings(
    post: Post, runs: Sequence[Run], files: DownloadFiles, markup: Markup, memo: Memo
) -> dict[str, Listing]:
    """Of each script and helper, whose raw files it also publishes."""
    listings: dict[str, Listing] = {}
    for run in runs:
        script, helpers = run.script, _helpers(run, files)
        for helper in set(helpers) - listings.keys():
            markup.blocks.files[helper] = files.packed[helper]
            text = files.packed[helper].decode("utf-8-sig", "replace").replace("\r\n", "\n")
            listings[helper] = Listing(highlight(text, "python", memo))
        address = script_address(script, post)
        markup.blocks.files[address] = post.data if script.notebook else script.source.encode()
        tables = (call for call in post.document.calls if call.name == "table")
        shown = {str(call.target) for call in tables if call.script == script.label}
        mentions = tuple(markup.receipts.mentions[script.label])
        seen = Run(script, without_hidden_outputs(*run, post.document))
        listings[address] = Listing(
            highlight(script.source, post.document.language if script.notebook else "python", memo),
            sources.printed(seen),
            helpers,
            listed_outputs(
                sources.outputs(run), sources.outputs(seen), {m.anchor for m in mentions}
            ),
            tuple(sources.variable_table(run, n) for n in sorted(shown & {*run.result.tables})),
            mentions,
        )
    return listings


def _helpers(run: Run, files: DownloadFiles) -> tuple[str, ...]:
    read = {found.name for found in run.result.inputs if found.kind == "file"} - {run.script.path}
    modules = (p for p in files.packed if p.endswith(".py") and folders.within(p, folders.CODE))
    return tuple(path for path in modules if path in read)


def _download(
    post: Post,
    runs: Sequence[Run],
    files: DownloadFiles,
    verdict: Verdict,
    blocks: Blocks,
    templates: Templates,
    memo: Memo,
) -> Download:
    missing = tuple(sorted(files.withheld))
    runs = [Run(run.script, without_hidden_outputs(*run, post.document)) for run in runs]
    guide = readme(post, runs, verdict.accounts, missing)
    # Each result's digest stands for the content of the files that it read.
    shown = (digest(r.result.digest, r.script.source, expected_text(*r)) for r in runs)
    key = ("zip", guide, digest(post.data), *shown)
    data = memo.get(key, lambda: pack(post, runs, files, guide))
    archive = blocks.publish(f"{posixpath.basename(post.info.folder)}.zip", data)
    scripts = tuple(script_address(run.script, post) for run in runs)
    private = bool(missing) and not files.elsewhere
    missing += (templates.say("private_cells"),) if private_cells(post.document) else ()
    return Download(archive, scripts, missing, private, post.document.notebook)


def _card(blocks: Blocks, frozen: Frozen | None, memo: Memo) -> str:
    """The picture for a link's card."""
    first = blocks.pictures[0]
    if not first.endswith(".svg"):
        return first
    svg = as_drawn(blocks.files[first])
    kept = frozen.cards.get(digest(svg)) if frozen else None
    png = kept or memo.get(("png", digest(svg)), lambda: as_png(svg))
    return blocks.publish("figure-1.png", png) if png else ""
