"""Renders a notebook's cell, or a `run` fence, with all that it showed."""

from collections.abc import Iterator, Mapping
from functools import partial
from html import escape
from itertools import chain, count, groupby
from typing import NamedTuple

from pinpress.documents.inline import OPENING
from pinpress.documents.pandoc import LAYOUT
from pinpress.model.documents import Cell
from pinpress.model.nodes import CellNode
from pinpress.model.outputs import Output
from pinpress.model.problems import Location
from pinpress.model.runs import OWN_CODE
from pinpress.site.content.post_types import Post
from pinpress.site.html.blocks import Blocks
from pinpress.site.html.escaped import Html
from pinpress.site.html.listings import highlight
from pinpress.site.html.pictures import Picture, svg_picture
from pinpress.site.html.results import Chart, Results, last_line
from pinpress.site.html.urls import printable
from pinpress.store import Memo


class Caption(NamedTuple):
    html: str = ""
    text: str = ""


class Cells:
    def __init__(self, post: Post, blocks: Blocks, results: Results, memo: Memo) -> None:
        self._document = post.document
        self._blocks = blocks
        self._results = results
        self._memo = memo
        self._run = blocks.runs.get(OWN_CODE)

    def inline(self, node: CellNode) -> str:
        if outputs := self._outputs(node):
            return self._results.in_line(node, outputs[-1])
        return f"<code>{escape(printable(OPENING + node.text))}</code>"

    def note_missing_values(self) -> None:
        """A notebook saves the outputs of its cells, and not those of its inline expressions."""
        for node in self._document.inline if self._run and self._run.result.saved else ():
            help = "run the cells, or write the value"
            self._results.drop(node, "the value of an inline expression", help)

    def block(self, node: CellNode, captions: Mapping[str, list[Caption]]) -> str:
        cell = self._document.cells[node.cell]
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

    def _fence(self, node: CellNode, cell: Cell, captions: Mapping[str, list[Caption]]) -> str:
        if self._run is None:
            return self._blocks.fence(node) if cell.options["echo"] else ""
        script = self._run.script
        parts = [self._blocks.code(script, node.text, 0, "")] if cell.options["echo"] else []
        parts += self._parts(node, cell, captions)
        for figure in self._blocks.uncalled_figures(self._run, node.cell):
            alt = figure.names[0] if figure.names else ""
            parts.append(
                self._blocks.figure(script, svg_picture(figure.svg), self._at(node), alt, "")
            )
        return self._blocks.render("run", parts=list(map(Html, parts))) if parts else ""

    def _outputs(self, node: CellNode) -> list[Output]:
        """With each stream's pieces joined."""
        cells = self._run.result.cells[node.cell :][:1] if self._run else ()
        outputs: list[Output] = []
        for kind, group in groupby(chain(*cells), lambda output: output.kind):
            streamed, alike = kind in ("stdout", "stderr"), list(group)
            outputs += [Output.printed("".join(o.text for o in alike), kind)] if streamed else alike
        return outputs

    def _arranged(
        self, node: CellNode, cell: Cell, captions: Mapping[str, list[Caption]]
    ) -> list[str]:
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
        self, node: CellNode, label: str, captions: Mapping[str, list[Caption]], subs: list[Caption]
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

    def _all_shown(self, node: CellNode) -> Iterator[str | Picture]:
        quiet = self._document.cells[node.cell].options.get("warning") is False
        for output in self._outputs(node):
            if not (output.is_plot_handle or (quiet and output.kind == "stderr")):
                yield self._shown(node, output)

    def _parts(
        self, node: CellNode, cell: Cell, captions: Mapping[str, list[Caption]]
    ) -> list[str]:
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
            elif isinstance(shown, Chart) and (
                (caption := next(waiting["fig-cap"], Caption())).html or label.startswith("fig-")
            ):
                own, label = (label, "") if label.startswith("fig-") else ("", label)
                shown = self._blocks.captioned("figure", partial(str, shown), caption.html, own)
            elif "<table" in shown and (
                (caption := next(waiting["tbl-cap"], Caption())).html or label.startswith("tbl-")
            ):
                own, label = (label, "") if label.startswith("tbl-") else ("", label)
                shown = self._blocks.captioned("table", partial(str, shown), caption.html, own)
            parts += [str(shown)] if shown else []
        return parts

    def _shown(self, node: CellNode, output: Output) -> str | Picture:
        options = self._document.cells[node.cell].options
        if output.kind == "stdout" and options.get("output") == "asis":
            return self._results.markdown(node, output.text)
        return self._results.shown(node, output)

    def _at(self, node: CellNode) -> Location:
        return last_line(self._document, node)
