"""Renders a notebook's cell, or a `run` fence, with all that it showed."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from html import escape, unescape
from itertools import chain, count, groupby
from typing import NamedTuple

from pinpress.documents.pandoc import LAYOUT
from pinpress.model.documents import Cell, Node
from pinpress.model.outputs import Output
from pinpress.model.problems import Location, Problem
from pinpress.site.html.blocks import Blocks, Html
from pinpress.site.html.charts import NoStill, is_chart, still, with_scripts
from pinpress.site.html.formulas import Formulas
from pinpress.site.html.listings import highlight
from pinpress.site.html.pictures import Picture, picture_in, svg_picture
from pinpress.site.html.sanitising import is_coloured, needs_scripts, sanitised, without_scripts
from pinpress.site.html.urls import printable
from pinpress.site.post_types import Post
from pinpress.store import Memo
from pinpress.terminal import as_shown

_LONG = 40  # lines of output, above which it scrolls


class Caption(NamedTuple):
    html: str = ""
    text: str = ""


class Cells:
    """`address` says where a link in an output leads."""

    def __init__(
        self,
        post: Post,
        blocks: Blocks,
        formulas: Callable[[], Formulas],
        address: Callable[[str, Location], str],
        memo: Memo,
    ) -> None:
        self._document = post.document
        self._blocks = blocks
        self._formulas = formulas
        self._address = address
        self._memo = memo
        self._run = blocks.runs.get("post")
        self._interactive = post.document.fields.switch("interactive")
        self._scripted = 0
        self._dropped: dict[tuple[str, str], list[Location]] = defaultdict(list)

    @property
    def problems(self) -> list[Problem]:
        return [
            places[0].warning(
                "dropped-output",
                f"{what} is left out"
                + (f" ({len(places):,} times, first here)" if places[1:] else ""),
                help,
            )
            for (what, help), places in self._dropped.items()
        ]

    def inline(self, node: Node) -> str:
        if outputs := self._outputs(node):
            return escape(printable(outputs[-1].text))
        if self._run and self._run.result.saved:
            self._drop(
                node, "the value of an inline expression", "run the cells, or write the value"
            )
        return f"<code>{escape(printable(node.text))}</code>"

    def block(self, node: Node, captions: Mapping[str, list[Caption]]) -> str:
        cell = self._document.cells[node.attrs["cell"]]
        if cell.options.get("include") is False:
            return ""
        if not self._document.notebook:
            return self._fence(node, cell, captions)
        label = str(cell.options.get("label") or "")
        hidden = cell.options.get("output") is False
        parts = [] if hidden else self._arranged(node, cell, captions)
        shown = cell.options.get("echo") is not False and cell.code.strip()
        if not (shown or parts):
            return ""
        return self._blocks.render(
            "cell",
            id="" if f'id="{escape(label)}"' in "".join(parts) else label,
            code=Html(highlight(cell.code, self._document.language, self._memo)) if shown else "",
            fold=cell.options.get("code-fold", False),
            summary=str(cell.options.get("code-summary") or ""),
            fold_output=cell.options.get("output-fold", False),
            parts=list(map(Html, parts)),
        )

    def _fence(self, node: Node, cell: Cell, captions: Mapping[str, list[Caption]]) -> str:
        if self._run is None:
            return self._blocks.fence(node) if cell.options["echo"] else ""
        script = self._run.script
        parts = [self._blocks.code(script, node.text, 0, "")] if cell.options["echo"] else []
        parts += self._parts(node, cell, captions)
        for figure in self._blocks.uncalled_figures(self._run, node.attrs["cell"]):
            alt = figure.names[0] if figure.names else ""
            parts.append(
                self._blocks.figure(script, svg_picture(figure.svg), self._at(node), alt, "")
            )
        return self._blocks.render("run", parts=list(map(Html, parts))) if parts else ""

    def _outputs(self, node: Node) -> list[Output]:
        """With each stream's pieces joined."""
        cells = self._run.result.cells[node.attrs["cell"] :][:1] if self._run else ()
        outputs: list[Output] = []
        for kind, group in groupby(chain(*cells), lambda output: output.kind):
            streamed, alike = kind in ("stdout", "stderr"), list(group)
            outputs += [Output.printed("".join(o.text for o in alike), kind)] if streamed else alike
        return outputs

    def _arranged(self, node: Node, cell: Cell, captions: Mapping[str, list[Caption]]) -> list[str]:
        """With sub-captions, or one caption over a layout, its pictures make one figure."""
        label, whole = str(cell.options.get("label") or ""), captions.get("fig-cap", [])
        laid_out = any(key in cell.options for key in LAYOUT)
        if not (cell.options.get("fig-subcap") or (laid_out and len(whole) == 1)):
            parts = self._parts(node, cell, captions)
            return [self._blocks.side_by_side(parts, cell.options)] if laid_out and parts else parts
        subs = captions.get("fig-subcap", [])

        def body() -> str:
            return self._blocks.side_by_side(
                self._pieces(node, label, captions, subs), cell.options
            )

        own = label if label.startswith("fig-") else ""
        return [self._blocks.captioned("figure", body, whole[0].html if whole else "", own)]

    def _pieces(
        self, node: Node, label: str, captions: Mapping[str, list[Caption]], subs: list[Caption]
    ) -> list[str]:
        """As in Quarto, the first part of `fig-x` has the label `fig-x-1`."""
        waiting, alts, order, pieces = iter(subs), iter(captions.get("fig-alt", ())), count(1), []
        for shown in self._all_shown(node):
            if isinstance(shown, Picture) and self._run:
                sub, alt = next(waiting, Caption()), next(alts, Caption())
                own = f"{label}-{next(order)}" if subs and label.startswith("fig-") else ""
                shown = self._blocks.figure(
                    self._run.script,
                    shown,
                    self._at(node),
                    alt.text or sub.text,
                    sub.html,
                    own,
                    numbered=bool(subs),
                )
            pieces.append(str(shown))
        return pieces

    def _all_shown(self, node: Node) -> Iterator[str | Picture]:
        quiet = self._document.cells[node.attrs["cell"]].options.get("warning") is False
        for output in self._outputs(node):
            if not (output.is_plot_handle or (quiet and output.kind == "stderr")):
                yield self._shown(node, output)

    def _parts(self, node: Node, cell: Cell, captions: Mapping[str, list[Caption]]) -> list[str]:
        label, parts = str(cell.options.get("label") or ""), []
        waiting = {role: iter(captions.get(role, ())) for role in ("fig-cap", "fig-alt", "tbl-cap")}
        for shown in self._all_shown(node):
            if isinstance(shown, Picture) and self._run:
                caption, alt = (next(waiting[role], Caption()) for role in ("fig-cap", "fig-alt"))
                own, label = (label, "") if label.startswith("fig-") else ("", label)
                numbered = bool(own or caption.html) or not self._document.notebook
                shown = self._blocks.figure(
                    self._run.script,
                    shown,
                    self._at(node),
                    alt.text or caption.text,
                    caption.html,
                    own,
                    numbered=numbered,
                )
            elif "<table" in shown and (
                (caption := next(waiting["tbl-cap"], Caption())).html or label.startswith("tbl-")
            ):
                own, label = (label, "") if label.startswith("tbl-") else ("", label)
                shown = self._blocks.captioned("table", partial(str, shown), caption.html, own)
            parts += [str(shown)] if shown else []
        return parts

    def _shown(self, node: Node, output: Output) -> str | Picture:
        """Its best form that a page can hold."""
        forms = output.forms
        if output.kind != "display":
            return self._text(output.text, output.kind)
        if self._interactive and is_chart(forms):
            self._scripted += 1
            if html := with_scripts(forms, f"chart-{self._scripted}"):
                return f'<div class="result plate scroll">{printable(html)}</div>\n'
        html = forms.get("text/html", "")
        if html and not needs_scripts(html) and "<table" in html:
            return self._html(node, html)
        with suppress(ValueError):  # then another form will do
            if "text/latex" in forms and not html:
                latex = re.sub(r"^\s*(\$+|\\\[)|(\$+|\\\])\s*$", "", forms["text/latex"])
                return self._formulas().convert(latex, node, display=True)
        try:
            if picture := picture_in(forms, output.metadata):
                return picture
            if html and not needs_scripts(html):
                return self._html(node, html)
            if is_chart(forms) and "text/markdown" not in forms:
                return svg_picture(without_scripts(still(forms, self._memo)).encode())
        except ValueError:
            return self._drop(node, "a damaged image", "run the cell again")
        except NoStill as reason:
            return self._drop(node, *reason.args)
        if "text/markdown" in forms:
            return self._markdown(node, forms["text/markdown"])
        if "application/json" in forms:
            return self._text(
                json.dumps(forms["application/json"], indent=2, ensure_ascii=False), ""
            )
        if forms and (set(forms) - {"text/plain", "text/latex"}):
            self._drop(
                node,
                f"output of the type {min(set(forms) - {'text/plain'})}",
                "show it as an image or as text",
            )
        return self._text(output.text or forms.get("text/latex", ""), "")

    def _text(self, text: str, kind: str) -> str:
        text = as_shown(text.encode(errors="replace")).strip("\n")
        if not (text.strip() and self._run):
            return ""
        if not self._document.notebook:
            return self._blocks.output(self._run.script, text)
        return self._blocks.render(
            "printed", text=printable(text), kind=kind, long=text.count("\n") > _LONG
        )

    def _html(self, node: Node, html: str) -> str:
        clean = sanitised(html, lambda written: self._address(written, self._at(node)))
        if not re.sub(r"</?(?:div|span|p|br)\b[^>]*>|\s", "", clean):
            return (
                self._drop(node, "a style sheet", "put it in static/site.css")
                if "<style" in html
                else ""
            )
        classes = [
            "result",
            *(["plate"] if is_coloured(clean) else []),
            *(["long"] if clean.count("<tr") > _LONG else []),
        ]
        return f'<div class="{" ".join(classes)}">{clean}</div>\n'

    def _markdown(self, node: Node, text: str) -> str:
        import pyromark

        def formula(found: re.Match[str]) -> str:
            with suppress(ValueError):
                return self._formulas().convert(
                    unescape(found[2]), node, display=found[1] == "display"
                )
            return f"<code>{found[2]}</code>"

        options = pyromark.Options
        html = self._html(
            node,
            pyromark.html(
                text,
                options=options.ENABLE_TABLES | options.ENABLE_STRIKETHROUGH | options.ENABLE_MATH,
            ),
        )
        return re.sub(r'(?s)<span class="math-(inline|display)">(.*?)</span>', formula, html)

    def _at(self, node: Node) -> Location:
        return self._document.source.at(self._document.cells[node.attrs["cell"]].lines[-1])

    def _drop(self, node: Node, what: str, help: str) -> str:
        self._dropped[what, help].append(self._at(node))
        return ""
