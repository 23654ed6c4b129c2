"""Links to a post's labelled figures, tables, equations and sections, wherever they stand."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from html import escape

from pinpress.model.documents import Source
from pinpress.model.nodes import Node
from pinpress.model.problems import Problem, did_you_mean
from pinpress.patterns import regex
from pinpress.site.html.urls import HERE, fragment, printable

_PENDING = regex("\x02(\\d+)\x02")
_PART = regex(r"-\d+$")


class References:
    """`promised` are the labels of results that a failed or running script has not given."""

    def __init__(self, source: Source, say: Callable[..., str], promised: tuple[str, ...]) -> None:
        self._promised = promised
        self._source = source
        self._say = say
        self._labels: dict[str, tuple[str, str]] = {}
        self._links: list[tuple[str, str, Node]] = []
        self._left_out: dict[str, tuple[str, str]] = {}
        self._counts = Counter[str]()
        self._whole = 0
        self.problems: list[Problem] = []

    def number(self, kind: str, label: str = "") -> int:
        """That of the next figure or table."""
        self._counts[kind] += 1
        self.define(label, kind, str(self._counts[kind]))
        return self._counts[kind]

    @contextmanager
    def parts_of(self, number: int) -> Iterator[None]:
        """Within it, figures are lettered parts of that one."""
        outer, self._whole = (self._whole, self._counts["part"]), number
        self._counts["part"] = 0
        try:
            yield
        finally:
            self._whole, self._counts["part"] = outer

    def letter(self, label: str) -> str:
        """That of the next part. Empty outside a figure."""
        if not self._whole:
            return ""
        letter = chr(ord("a") + self._counts["part"] % 26)
        self._counts["part"] += 1
        self.define(label, "figure", f"{self._whole} ({letter})")
        return letter

    def define(self, label: str, kind: str, number: str) -> None:
        self._labels.setdefault(label, (kind, number))

    def left_out(self, label: str, what: str, help: str) -> None:
        """An output that would have had this label can't be shown."""
        self._left_out.setdefault(label, (what, help))

    def link(self, label: str, style: str, node: Node) -> str:
        """A mark that `resolved` replaces, since the label may be still to come."""
        self._links.append((label, style, node))
        return f"\x02{len(self._links) - 1}\x02"

    def resolved(self, html: str) -> str:
        return (
            _PENDING.sub(lambda mark: self._html(*self._links[int(mark[1])]), html)
            if self._links
            else html
        )

    def _html(self, label: str, style: str, node: Node) -> str:
        known = [name for name in self._labels if name]
        if label not in self._labels and label.startswith(self._promised):
            return escape(printable(label))
        # The parts of `fig-x` are `fig-x-1` and so on.
        cause = self._left_out.get(label) or self._left_out.get(_PART.sub("", label))
        if label not in self._labels and cause:
            message = f"`{label}` leads nowhere, because {cause[0]} is left out"
            where = self._source.at(node.start, node.end)
            self.problems.append(where.problem("broken-link", message, cause[1]))
            return escape(printable(node.text))
        if label not in self._labels:
            where = self._source.at(node.start, node.end)
            help = did_you_mean(label, known, "label a figure, table, equation or heading with it")
            problem = where.problem("broken-link", f"nothing has the label `{label}`", help)
            # Markdown with no labels at all may only be speaking of them.
            labelled = any(kind != "section" for kind, _ in map(self._labels.__getitem__, known))
            if self._source.path.endswith(".md") and not (
                labelled or any(k.startswith("sec-") for k in known)
            ):
                problem = replace(problem, code="unsupported", warning=True)
            self.problems.append(problem)
            return escape(printable(label if node.kind == "math" else node.text))
        kind, text = self._labels[label]
        if style == "eqref":
            text = f"({text})"
        elif style == "named" and kind != "section":
            text = self._say(kind, number=text).replace(" ", "\xa0")
        return f'<a href="{HERE}{fragment(label)}">{escape(text)}</a>'
