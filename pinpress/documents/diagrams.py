"""Reads the options that Quarto gives a `mermaid` fence in `%%|` lines."""

import re

from pinpress.documents.markdown import parse_phrase
from pinpress.model.documents import Source
from pinpress.model.nodes import CaptionedNode, FenceNode, Node
from pinpress.patterns import regex

_OPTION = regex(r"""^%%\| *([\w-]+): *(["']?)(.*?)\2 *$""", re.M)


def read_diagram(source: Source, fence: FenceNode) -> None:
    """One with a caption or a label becomes a figure around the fence."""
    options = {found[1]: found.span(3) for found in _OPTION.finditer(fence.text)}
    offsets = [offset for line in fence.children for offset in line.offsets]

    def phrase(key: str) -> Node:
        span = slice(*options.get(key, (0, 0)))
        return parse_phrase(source, fence.text[span], offsets[span], markup=key == "fig-cap")

    label, drawn = phrase("label").plain(), FenceNode("diagram", fence.start, fence.end, fence.text)
    drawn.language = "mermaid"
    drawn.children = [phrase("fig-alt")]
    if label or "fig-cap" in options:
        figure = fence.become(CaptionedNode, "captioned")
        figure.label, figure.children = label, [drawn, phrase("fig-cap")]
    else:
        fence.kind, fence.children = "diagram", drawn.children
