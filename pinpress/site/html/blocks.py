"""Renders what scripts put into a post: the four calls, and `run` fences."""

import posixpath
import re
from collections.abc import Collection, Mapping
from html import escape
from typing import Any

from pinpress import limits
from pinpress.model.documents import Call, Node
from pinpress.model.outputs import printed_text
from pinpress.model.problems import did_you_mean
from pinpress.model.runs import Figure, Run, Script
from pinpress.site.html.listings import excerpt, highlight
from pinpress.site.html.tables import grid
from pinpress.site.html.urls import printable, url
from pinpress.site.post_types import Post
from pinpress.site.templates import Templates
from pinpress.store import Memo


class Html(str):
    """Text that templates must not escape again."""

    def __html__(self) -> str:
        return self


def script_address(script: Script, post: Post) -> str:
    """Of the raw file; its highlighted page adds `.html`."""
    folder = posixpath.dirname(post.info.address)
    return f"{folder}/{posixpath.basename(script.path)}" if script.document else script.path


class Blocks:
    def __init__(
        self,
        post: Post,
        runs: Mapping[str, Run],
        withheld: Collection[str],
        templates: Templates,
        memo: Memo,
    ) -> None:
        self._post = post
        self._runs = {run.script.label: run for run in runs.values()}
        self._withheld = withheld
        self._templates = templates
        self._memo = memo
        self.files: dict[str, bytes] = {}
        self.figures = 0

    def render(self, block: str, /, **context: Any) -> str:
        return self._templates.render(f"blocks/{block}.html", post=self._post.info, **context)

    def call(self, call: Call, alt: str, caption: str, caption_text: str) -> str:
        if call.script not in self._runs:
            return ""  # the script is missing or has failed, which is reported already
        script, result = run = self._runs[call.script]
        if call.name == "code":
            if script.path in self._withheld:
                raise call.where.refuse(
                    f"{script.path} is private, so its code can't be shown",
                    "take it off `private` in site.toml, or drop the call",
                )
            code, line = excerpt(script.source, call)
            return self._code(script, code, line if call.target else 0, str(call.target or ""))
        if call.name == "output":
            return self._output(script, result.stdout)
        if call.name == "figure":
            return self._figure(script, _pick_figure(call, run), alt or caption_text, caption)
        table = result.tables.get(str(call.target))
        if table is None:
            known = call.target in result.variables
            raise call.where.refuse(
                f"`{call.target}` is no DataFrame of at most {limits.TABLE_CELLS:,} cells"
                if known
                else f"{call.script} leaves no variable `{call.target}`",
                did_you_mean(
                    str(call.target), result.tables, "leave a DataFrame in a top-level variable"
                ),
            )
        cells = [[(printable(text), text) for text in row] for row in table.shown(call.digits)]
        head, rows = grid(list(map(printable, table.headings())), cells, [""] * len(table.columns))
        return self.render(
            "table", head=head, rows=rows, caption=Html(caption), script=self._links(script)
        )

    def run_fence(self, fence: Node) -> str:
        hide = not fence.attrs["options"]["echo"]
        if "post" not in self._runs:
            return "" if hide else self.fence(fence)
        script, result = run = self._runs["post"]
        block = fence.attrs["cell"]
        parts = [] if hide else [self._code(script, fence.text, 0, "")]
        printed = "".join(map(printed_text, result.cells[block : block + 1]))
        if printed.strip():
            parts.append(self._output(script, printed))
        # A figure that a call shows, with its alt text and caption, is not shown here as well.
        called = [
            f
            for c in self._post.document.calls
            if (c.name, c.script) == ("figure", "post")
            for f in _matching(c, run)
        ]
        for figure in result.figures:
            if figure.cell == block and not any(figure is other for other in called):
                parts.append(
                    self._figure(script, figure, figure.names[0] if figure.names else "", "")
                )
        return self.render("run", parts=list(map(Html, parts))) if parts else ""

    def fence(self, fence: Node) -> str:
        language = fence.attrs["language"]
        code = (
            escape(printable(fence.text.removesuffix("\n")))
            if fence.attrs["prose"]
            else highlight(fence.text, language, self._memo)
        )
        return (
            f'<pre class="{"diagram" if fence.attrs["prose"] else "listing"}"'
            f' tabindex="0"><code>{code}</code></pre>\n'
        )

    def _links(self, script: Script, line: int = 0) -> dict[str, str]:
        if script.path in self._withheld:
            return {"name": script.label, "page": "", "raw": ""}
        address = script_address(script, self._post)
        name = posixpath.basename(address) if script.document else script.label
        return {
            "name": name,
            "page": url(address + ".html", f"L{line}" if line else ""),
            "raw": url(address),
        }

    def _code(self, script: Script, code: str, line: int, name: str) -> str:
        return self.render(
            "code",
            code=Html(highlight(code, "python", self._memo)),
            name=name,
            script=self._links(script, line),
        )

    def _output(self, script: Script, text: str) -> str:
        return self.render("output", text=printable(text.strip("\n")), script=self._links(script))

    def _figure(self, script: Script, figure: Figure, alt: str, caption: str) -> str:
        self.figures += 1
        anchor = f"figure-{self.figures}"
        address = f"{posixpath.dirname(self._post.info.address)}/{anchor}.svg"
        self.files[address] = figure.svg
        size = re.search(rb'width="([\d.]+)pt" height="([\d.]+)pt"', figure.svg)
        width, height = (
            round(float(points) * 4 / 3) for points in (size.groups() if size else (480, 360))
        )
        return self.render(
            "figure",
            number=self.figures,
            id=anchor + "-image" * (anchor in self._post.anchors),
            src=url(address),
            width=width,
            height=height,
            alt=printable(alt) or f"A plot drawn by {self._links(script)['name']}",
            caption=Html(caption),
            script=self._links(script),
        )


def _matching(call: Call, run: Run) -> list[Figure]:
    wanted = 1 if call.target is None else call.target
    return [
        figure
        for n, figure in enumerate(run.result.figures, 1)
        if wanted == n or wanted in figure.names
    ]


def _pick_figure(call: Call, run: Run) -> Figure:
    if found := _matching(call, run):
        return found[-1]
    figures = run.result.figures
    names = [name for figure in figures for name in figure.names]
    help = f"it draws {len(figures)}" + (
        f", named {', '.join(dict.fromkeys(names))}" if names else ""
    )
    raise call.where.refuse(
        f"{call.script} draws no figure {call.target or 1!r}",
        did_you_mean(str(call.target), names, f'{help}; name one with plt.figure("name")'),
    )
