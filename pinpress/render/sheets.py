"""Renders one post, with its figures, its scripts' pages and its zip."""

import posixpath
from collections.abc import Mapping

from pinpress.model.accounts import Verdict
from pinpress.model.posts import Post
from pinpress.model.problems import Problem
from pinpress.model.runs import Run, Supplies
from pinpress.model.sheets import Download, Sheet
from pinpress.render.blocks import Blocks, script_address
from pinpress.render.downloads import pack
from pinpress.render.listings import highlight
from pinpress.render.markup import Markup
from pinpress.render.templates import Templates
from pinpress.store import Memo


def render_sheet(
    post: Post,
    runs: Mapping[str, Run],
    supplies: Supplies,
    verdict: Verdict,
    templates: Templates,
    memo: Memo,
) -> tuple[Sheet, list[Problem]]:
    withheld = supplies.private | supplies.elsewhere
    blocks = Blocks(post, runs, withheld, templates, memo)
    markup = Markup(post, verdict, blocks)
    body = markup.body()
    files, listings, download = blocks.files, {}, None
    if shared := [
        run for run in runs.values() if run.script.post or run.script.path not in withheld
    ]:
        for script, _ in shared:
            address = script_address(script, post)
            files[address] = script.source.encode()
            listings[address] = highlight(script.source, "python", memo)
        folder = posixpath.dirname(post.card.address)
        archive = f"{folder}/{posixpath.basename(folder)}.zip"
        # Each result's digest stands for the content of the files that it read.
        key = (post.card.title, *sorted(withheld), *(run.result.digest for run in shared))
        files[archive] = memo.get(("zip", *key), lambda: pack(post.card.title, shared, supplies))
        download = Download(
            archive,
            tuple(listings),
            tuple(sorted(withheld)),
            bool(withheld) and not supplies.elsewhere,
        )
    sheet = Sheet(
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
        memo=memo.used,
    )
    return sheet, markup.problems
