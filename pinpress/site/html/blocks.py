"""Renders the blocks that go through templates: code, output, figures and tables."""

import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from html import escape
from typing import Any

from pinpress import limits
from pinpress.documents.pandoc import columns_for
from pinpress.files import digest
from pinpress.model.nodes import Call, FenceNode
from pinpress.model.problems import Location, Problem, SiteError, did_you_mean
from pinpress.model.runs import OWN_CODE, Figure, Run, Script
from pinpress.site.content.post_types import Post
from pinpress.site.html.diagrams import diagram, left_out, words_in
from pinpress.site.html.escaped import Html
from pinpress.site.html.inline import InlineValues
from pinpress.site.html.listings import excerpt, highlight
from pinpress.site.html.pictures import Picture, for_phones, svg_picture
from pinpress.site.html.references import References
from pinpress.site.html.tables import grid
from pinpress.site.html.urls import printable, url
from pinpress.site.layout.rendered import Cover
from pinpress.site.layout.templates import Templates
from pinpress.store import Memo

_COLUMN = 760  # pixels; a wider figure may reach into the margin


def script_address(script: Script, post: Post) -> str:
    """Of the raw file; its highlighted page adds `.html`."""
    return (
        f"{post.info.folder}/{posixpath.basename(script.path)}" if script.document else script.path
    )


class Blocks:
    def __init__(
        self,
        post: Post,
        runs: Mapping[str, Run],
        withheld: Collection[str],
        templates: Templates,
        references: References,
        memo: Memo,
    ) -> None:
        self._post = post
        self.runs = {run.script.label: run for run in runs.values()}
        self.values = InlineValues(self.runs.get(OWN_CODE))
        self._withheld = withheld
        self._templates = templates
        self._references = references
        self._memo = memo
        self.files: dict[str, bytes] = {}
        self.pictures: list[str] = []  # their addresses
        self.cover: Cover | None = None  # its first picture
        self.problems: list[Problem] = []

    def render(self, block: str, /, **context: Any) -> str:
        return self._templates.render(f"blocks/{block}.html", post=self._post.info, **context)

    def call(self, call: Call, alt: str, caption: str, caption_text: str) -> str:
        if call.script not in self.runs:
            return ""  # the script is missing or has failed, which is reported already
        script, result = run = self.runs[call.script]
        if call.name == "code":
            if script.path in self._withheld:
                raise call.where.refuse(
                    f"{script.path} is private, so its code can't be shown",
                    "take it off `private` in site.toml, or drop the call",
                )
            code, line = excerpt(script.source, call)
            return self.code(script, code, line if call.target else 0, str(call.target or ""))
        if call.name == "output":
            return self.output(script, result.stdout)
        if call.name == "figure":
            return self.figure(
                script,
                svg_picture(_pick_figure(call, run).svg),
                call.where,
                alt or caption_text,
                caption,
                call.label,
            )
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
            "table",
            head=head,
            rows=rows,
            caption=Html(caption),
            script=self.links(script),
            id=call.label,
            number=self._references.number("table", call.label) if call.label else 0,
        )

    def uncalled_figures(self, run: Run, cell: int) -> list[Figure]:
        """A figure that a call shows, with its alt text and caption, is not shown at its fence."""
        calls = (c for c in self._post.document.calls if (c.name, c.script) == ("figure", OWN_CODE))
        called = {id(figure) for call in calls for figure in _matching(call, run)}
        return [
            f for f in run.result.figures if f.cell == cell and not (f.animated or id(f) in called)
        ]

    def fence(self, fence: FenceNode) -> str:
        language = fence.language
        code = (
            escape(printable(fence.text.removesuffix("\n")))
            if fence.is_prose
            else highlight(fence.text, language, self._memo)
        )
        return (
            f'<pre class="{"diagram" if fence.is_prose else "listing"}"'
            f' tabindex="0"><code>{code}</code></pre>\n'
        )

    def links(self, script: Script, line: int = 0) -> dict[str, str]:
        if script.path in self._withheld:
            return {"name": script.label, "page": "", "raw": ""}
        address = script_address(script, self._post)
        name = posixpath.basename(address) if script.document else script.label
        return {
            "name": name,
            "page": url(address + ".html", f"L{line}" if line else ""),
            "raw": url(address),
        }

    def code(self, script: Script, code: str, line: int, name: str) -> str:
        return self.render(
            "code",
            code=Html(highlight(code, "python", self._memo)),
            name=name,
            script=self.links(script, line),
        )

    def output(self, script: Script, text: str) -> str:
        return self.render("output", text=printable(text.strip("\n")), script=self.links(script))

    def figure(
        self,
        script: Script,
        picture: Picture,
        where: Location,
        alt: str,
        caption: str,
        label: str = "",
        *,
        numbered: bool = True,
    ) -> str:
        anchor = f"figure-{len(self.pictures) + 1}"
        address = self.publish(f"{anchor}.{picture.ending}", picture.data)
        self.pictures.append(address)
        if len(picture.data) > limits.LARGE_FIGURE_BYTES:
            message = (
                f"this figure takes {len(picture.data) / limits.MB:.1f} MB, and makes the page slow"
            )
            help = "draw fewer points, or make it smaller"
            self.problems.append(where.warning("large-figure", message, help))
        alt = alt or self._templates.say("drawn_by", name=self.links(script)["name"])
        context = self._plate(picture, address, alt) | {"script": self.links(script)}
        own_id = f"{anchor}-image" if anchor in self._post.anchors else anchor
        if numbered and (letter := self._references.letter(label)):
            body = self.render("picture", **context, id=own_id, number=0, caption="")
            return self._part(letter, body, caption, label)
        return self.render(
            "figure" if numbered else "picture",
            **context,
            number=self._references.number("figure", label) if numbered else 0,
            id=label or own_id,
            caption=Html(caption),
        )

    def diagram(self, fence: FenceNode) -> str:
        text = self.values.within(fence, fence.text)
        where = self._post.document.source.at(fence.start)
        try:
            picture = diagram(text, where, self._memo)
        except SiteError as error:
            self.problems += error.problems
            return self.fence(fence)
        self.problems += left_out(text, where)
        address = self.publish(f"diagram-{digest(picture.data)[:8]}.svg", picture.data)
        alt = self.values.plain(fence) or f"{self._templates.say('diagram')}: {words_in(picture)}"
        return self.render("diagram", **self._plate(picture, address, alt))

    def _plate(self, picture: Picture, address: str, alt: str) -> dict[str, Any]:
        plot = picture.is_a_plot
        self.cover = self.cover or Cover(address, plot)
        size = {"width": picture.width, "height": picture.height, "wide": picture.width > _COLUMN}
        return {"src": url(address), "alt": printable(alt), "plot": plot, **size}

    def captioned(self, kind: str, body: Callable[[], str], caption: str, label: str) -> str:
        """A figure or table of the author's own. Only one with a label has a number."""
        if kind == "figure" and (letter := self._references.letter(label)):
            with self._references.parts_of(0):
                return self._part(letter, body(), caption, label)
        number = self._references.number(kind, label) if label else 0
        with self._references.parts_of(number if kind == "figure" else 0):
            html = Html(body())
        return self.render(
            "captioned", kind=kind, body=html, caption=Html(caption), id=label, number=number
        )

    def _part(self, letter: str, body: str, caption: str, label: str) -> str:
        return self.render(
            "subfigure", letter=letter, body=Html(body), caption=Html(caption), id=label
        )

    def side_by_side(self, parts: Sequence[str], layout: Mapping[str, object]) -> str:
        shown = [Html(part) for part in parts if part.strip()]
        count = columns_for(layout, len(shown))
        return self.render("columns", parts=shown, count=count) if count > 1 else "".join(parts)

    def publish(self, name: str, data: bytes) -> str:
        address = f"{self._post.info.folder}/{name}"
        self.files[address] = for_phones(data) if name.endswith(".svg") else data
        return address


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
