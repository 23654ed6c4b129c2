"""Renders one output of a cell, in its best form that a page can hold."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from html import escape, unescape
from typing import TYPE_CHECKING

from pinpress.model.documents import Document
from pinpress.model.nodes import CellNode
from pinpress.model.outputs import Output, is_stand_in
from pinpress.model.problems import Location, Problem
from pinpress.model.runs import OWN_CODE
from pinpress.site.html.blocks import Blocks
from pinpress.site.html.charts import NoStill, still, with_scripts
from pinpress.site.html.pictures import Picture, picture_in, svg_picture
from pinpress.site.html.references import References
from pinpress.site.html.sanitising import is_coloured, sanitised, without_scripts
from pinpress.site.html.urls import printable
from pinpress.store import Memo
from pinpress.terminal import as_shown

if TYPE_CHECKING:
    from pinpress.site.html.formulas import Formulas

_LONG = 40  # lines of output, above which it scrolls
# What an editor adds for its own viewers, beside the text.
_FOR_EDITORS = tuple(f"application/vnd.{maker}" for maker in ("google.colab", "microsoft", "code"))


class Chart(str):
    """HTML with scripts, which a caption and a label may make a figure of."""


def last_line(document: Document, cell: CellNode) -> Location:
    return document.source.at(document.cells[cell.cell].lines[-1])


class Results:
    """`address` says where a link in an output leads."""

    def __init__(
        self,
        document: Document,
        blocks: Blocks,
        formulas: Callable[[], "Formulas"],
        address: Callable[[str, Location], str],
        memo: Memo,
        references: References,
    ) -> None:
        self._references = references
        self._document = document
        self._blocks = blocks
        self._formulas = formulas
        self._address = address
        self._memo = memo
        self._run = blocks.runs.get(OWN_CODE)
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

    def shown(self, node: CellNode, output: Output) -> str | Picture:
        if output.kind != "display":
            return self._text(output.text, output.kind)
        if self._document.interactive and output.is_chart:
            self._scripted += 1
            if html := with_scripts(output.forms, f"chart-{self._scripted}"):
                return Chart(f'<div class="result plate scroll">{printable(html)}</div>\n')
        try:
            return self._in_its_form(node, output)
        except ValueError:
            return self.drop(node, "a damaged image", "run the cell again")
        except NoStill as reason:
            return self.drop(node, *reason.args)

    def in_line(self, node: CellNode, output: Output) -> str:
        if output.form == "text":
            return escape(printable(output.text))
        html = self.markdown(node, output.forms["text/markdown"])
        return re.sub(r"</?(?:div|p)\b[^>]*>", "", html).strip()

    def _in_its_form(self, node: CellNode, output: Output) -> str | Picture:
        forms = output.forms
        match output.form:
            case "html":
                return self._html(node, output.html)
            case "latex":
                return self._latex(node, output)
            case "picture":
                return picture_in(forms, output.metadata) or ""
            case "chart":
                return svg_picture(without_scripts(still(forms, self._memo)).encode())
            case "markdown":
                return self.markdown(node, forms["text/markdown"])
            case "json":
                return self._text(output.json, "")
        if lost := [kind for kind in forms if not kind.startswith(("text/plain", *_FOR_EDITORS))]:
            self.drop(node, f"output of the type {min(lost)}", "show it as an image or as text")
        return self._text(output.text, "")

    def _latex(self, node: CellNode, output: Output) -> str | Picture:
        """One formula, or else text with formulas in it."""
        written = output.forms["text/latex"]
        latex = re.sub(r"^\s*(\$+|\\\[)|(\$+|\\\])\s*$", "", written)
        if not re.search(r"(?<!\\)\$|\\\(", latex) and (latex != written or "\\" in latex):
            with suppress(ValueError):  # then another form will do
                return self._formulas().convert(latex, node, display=True)
        others = output._replace(forms={k: v for k, v in output.forms.items() if k != "text/latex"})
        if others.form != "text" or (others.text and not is_stand_in(others.text)):
            return self._in_its_form(node, others)
        return self.markdown(node, re.sub(r"\\\( *| *\\\)", "$", written))

    def _text(self, text: str, kind: str) -> str:
        text = as_shown(text.encode(errors="replace")).strip("\n")
        if not (text.strip() and self._run):
            return ""
        if not self._document.notebook:
            return self._blocks.output(self._run.script, text)
        return self._blocks.render(
            "printed", text=printable(text), kind=kind, long=text.count("\n") > _LONG
        )

    def _html(self, node: CellNode, html: str) -> str:
        clean = sanitised(
            html, lambda written: self._address(written, last_line(self._document, node))
        )
        if not re.sub(r"</?(?:div|span|p|br)\b[^>]*>|\s", "", clean):
            return (
                self.drop(node, "a style sheet", "put it in static/site.css")
                if "<style" in html
                else ""
            )
        classes = [
            "result",
            *(["plate"] if is_coloured(clean) else []),
            *(["long"] if clean.count("<tr") > _LONG else []),
        ]
        return f'<div class="{" ".join(classes)}">{clean}</div>\n'

    def markdown(self, node: CellNode, text: str) -> str:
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

    def drop(self, node: CellNode, what: str, help: str) -> str:
        self._dropped[what, help].append(last_line(self._document, node))
        if label := self._document.cells[node.cell].options.get("label"):
            self._references.left_out(str(label), what, help)
        return ""
