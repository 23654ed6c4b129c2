"""Numbers a post's footnotes as they are cited, and sets each at the end and in the margin."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote

from pinpress.model.nodes import FootnoteNode, Node
from pinpress.site.html.aids import margin_mark, with_margin, without_margin
from pinpress.site.html.escaped import Html
from pinpress.site.html.urls import HERE, fragment


class Footnotes:
    def __init__(self) -> None:
        self._waiting: dict[str, list[Node]] = {}
        self._numbers: dict[str, int] = {}

    def define(self, node: FootnoteNode) -> None:
        self._waiting.setdefault(node.name, []).extend(node.children)

    def mark(self, name: str) -> str:
        first, number = name not in self._numbers, self._number(name)
        id, margin = (
            (f' id="fnref:{quote(name)}"', margin_mark("note", number)) if first else ("", "")
        )
        link = f'<a{id} href="{HERE}{fragment("fn:" + quote(name))}" role="doc-noteref">'
        return f'<sup class="cite">{link}{number}</a></sup>{margin}'

    def finished(
        self, html: str, render: Callable[[Iterable[Node]], str]
    ) -> tuple[str, list[dict[str, Any]]]:
        """The text, and the notes in the order of citation. One never cited still shows, last."""
        notes, texts = [], {}
        while self._waiting:
            name = next(n for n in (*self._numbers, *self._waiting) if n in self._waiting)
            back = HERE + fragment(f"fnref:{quote(name)}") if name in self._numbers else ""
            text = without_margin(render(self._waiting.pop(name)))
            number = self._number(name)
            texts[str(number)] = f"<b>{number}</b> {text}"
            notes.append(
                {"id": f"fn:{quote(name)}", "number": number, "html": Html(text), "back": back}
            )
        return with_margin(html, "note", texts), notes

    def _number(self, name: str) -> int:
        return self._numbers.setdefault(name, len(self._numbers) + 1)
